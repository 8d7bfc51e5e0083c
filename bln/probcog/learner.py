"""Learning the tables of a ProbCog model from `.blogdb` files."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...common.arguments import tuple_of
from ...common.errors import InputError
from ...common.files import PathLike, read_text
from ...inference import Table
from ..template import Database, Fragment, Literal, Model, World, learn, parse_database
from .declarations import parse_declarations
from .names import value_named
from .reader import Structure, read_structure
from .variables import Floats, located, shape_of


class Counted(NamedTuple):
    """One node of the file: how many instances were counted, and how many rows none fell in."""

    fragment: str
    examples: int
    rows: int
    unseen_rows: int


class Training(NamedTuple):
    """What `learn_from_files` found.

    `ignored` has the databases' functions that the model does not declare, and `unlisted` the
    model's that no database gives. For those in `combined`, the frequencies are no exact estimate,
    since a combining rule stands between each fragment and its child.
    """

    model: Model
    counted: list[Counted]
    ignored: list[str]
    unlisted: list[str]
    combined: list[str]
    structure: Structure
    tables: dict[int, Floats]

    def save(self, path: PathLike) -> None:
        """Write the file of fragments again, in its own format, with the learnt tables."""
        self.structure.network.write(path, self.tables)


def learn_from_files(
    declarations: PathLike,
    databases: Sequence[PathLike],
    *,
    fragments: PathLike | None = None,
    smoothing: float = 1.0,
) -> Training:
    """The fragments give the structure. Their tables are not read, and may be empty."""
    declared = parse_declarations(read_text(declarations), str(declarations))
    structure = read_structure(declared, declarations, fragments, with_tables=False)
    model, network, slices = structure
    listed: set[str] = set()
    learnt = learn(model, _worlds(model, databases, listed), smoothing)

    tables: dict[int, Floats] = {}
    totals: dict[int, list[np.ndarray]] = {}
    used: dict[str, None] = {}
    for piece, fragment, counts in zip(slices, learnt.model.fragments, learnt.counts, strict=True):
        if (
            isinstance(fragment, Fragment)
            and isinstance(fragment.cpf, Table)
            and counts is not None
        ):
            if piece.place not in tables:
                shape = shape_of(network.variables[piece.place], network.variables)
                tables[piece.place] = np.full(shape, 1 / shape[-1])
            sizes = [axis.size for axis in piece.cells]
            tables[piece.place][piece.cells] = fragment.cpf.probabilities.reshape(sizes)
            totals.setdefault(piece.place, []).append(counts.sum(axis=-1).ravel())
            used.update((atom.function, None) for atom in (fragment.child, *fragment.parents))
    counted = [
        Counted(network.variables[place].name, int(rows.sum()), len(rows), int((rows == 0).sum()))
        for place, parts in totals.items()
        for rows in [np.concatenate(parts)]
    ]
    defined = {f.child.function for f in model.fragments if not isinstance(f, Fragment)}
    return Training(
        learnt.model,
        counted,
        sorted(listed - model.functions.keys()),
        [name for name in used if name not in listed | defined],
        [name for name in model.combining_rules if name in used and name not in defined],
        structure,
        tables,
    )


def _worlds(model: Model, paths: Sequence[PathLike], listed: set[str]) -> Iterator[World]:
    """One at a time, to save memory. The functions that each names are added to `listed`."""
    functions = model.functions
    types = {name for function in functions.values() for name in function.argument_types}
    types.update(model.entities.supertypes)
    for path in tuple_of(paths, object, "paths"):
        database = parse_database(read_text(path), str(path))
        listed.update(fact.atom.function for fact in database.facts)
        facts = [
            Literal(fact.atom, value_named(fact.value, functions[fact.atom.function].values))
            for fact in database.facts
            if fact.atom.function in functions
        ]
        objects = {name: own for name, own in database.objects.items() if name in types}
        with located(path):
            if not facts:
                raise InputError("no fact is about a function that the model declares")
            world = World.from_database(model, Database(facts, objects))
        yield world
