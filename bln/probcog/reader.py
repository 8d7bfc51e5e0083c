"""From a user's files to a `Problem`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ...common.errors import InputError
from ...common.files import PathLike, read_text
from ..template import Model, parse_database, parse_formulas
from .bif import parse_bif
from .declarations import Declarations, parse_declarations
from .fragments import FragmentNetwork, Slice
from .plain import plain_model
from .problems import Problem
from .variables import located, read_network_text, unknown_format
from .xml_networks import XmlNetwork

_COMMENTS = re.compile(r"(?:\s+|//.*|/\*[\s\S]*?\*/)*")
_DECLARATION = re.compile(r"(?im)(?:^|;|\*/)[ \t]*(?:random|logical|guaranteed|fragments)\s+\w")


class Structure(NamedTuple):
    """A model without its constraints, and the file and the slices that its fragments are from."""

    model: Model
    network: XmlNetwork
    slices: list[Slice]


def read_problem(
    path: PathLike,
    *,
    fragments: PathLike | None = None,
    constraints: PathLike | None = None,
    evidence: PathLike | None = None,
    closed_world: Iterable[str] = (),
) -> Problem:
    """Read ProbCog's declarations, or a plain network in BIF or XMLBIF.

    `fragments` and `constraints` take the place of the files that the declarations name.
    """
    text, source = read_network_text(path), str(path)
    start = text[_COMMENTS.match(text).end() :]  # type: ignore[union-attr]
    if start.startswith("<") or re.match(r"(?i)network\b|variable\b", start):
        if fragments is not None:
            raise InputError(f"{path} is a whole network: it takes no file of fragments")
        is_xml = start.startswith("<")
        variables = XmlNetwork(text, source).variables if is_xml else parse_bif(text, source)
        model, atoms = plain_model(variables, source)
        problem = Problem(model, named=atoms, files=(source,))
    elif not _DECLARATION.search(start):
        raise unknown_format(source)
    else:
        declarations = parse_declarations(text, source)
        model, network, _ = read_structure(declarations, path, fragments, with_tables=True)
        if constraints is None:
            constraints = _named_file(declarations, "constraints", path)
        unused = declarations.types - declarations.entity_types
        problem = Problem(model, unused_types=frozenset(unused), files=(source, network.source))

    problem = problem.with_closed_world(closed_world)
    if constraints is not None:
        formulas = parse_formulas(read_text(constraints), str(constraints), bracketed=True)
        with located(constraints):
            problem = problem.with_constraints(formulas).read_from(constraints)
    if evidence is not None:
        database = parse_database(read_text(evidence), str(evidence))
        with located(evidence):
            problem = problem.with_evidence(database).read_from(evidence)
    return problem


def read_structure(
    declarations: Declarations, path: PathLike, fragments: PathLike | None, with_tables: bool
) -> Structure:
    fragments = _named_file(declarations, "fragments", path) if fragments is None else fragments
    if fragments is None:
        raise InputError(f"{path} names no file of fragments: give one with --fragments")
    network = XmlNetwork(read_network_text(fragments), str(fragments))
    nodes = FragmentNetwork(declarations, network.variables, network.source)
    slices = list(nodes.slices(with_tables))
    in_use = declarations.entity_types
    with located(path):
        model = Model(
            nodes.functions.values(),
            entities={t: names for t, names in declarations.guaranteed.items() if t in in_use},
            supertypes=declarations.supertypes,
            combining_rules=nodes.combining_rules,
            closed_world=nodes.closed_world,
            uniform_default=declarations.uniform_default,
        )
    with located(fragments):
        model = Model(fragments=[piece.statement for piece in slices], base=model)
    return Structure(model, network, slices)


def _named_file(declarations: Declarations, keyword: str, path: PathLike) -> Path | None:
    name = declarations.files.get(keyword)
    return None if name is None else Path(path).parent / name
