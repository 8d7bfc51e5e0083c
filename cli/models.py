"""The commands for users' own models and rules."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from . import documents, options
from .options import Source
from .output import print_json, print_rows, print_summary, printable, warn
from .overwrite import check_output, force_option

if TYPE_CHECKING:
    from ..bln import Network
    from ..bln.probcog import Problem

_fragments = click.option(
    "--fragments", metavar="FILE", help="XMLBIF or PMML. [default: the declarations' own]"
)
_output = click.option("-o", "--output", metavar="FILE", required=True, help="Where to write.")
_looks_like_query = re.compile(r"\s*[Pp]\s*\(").match


def _model_files(command: Callable[..., None]) -> Callable[..., None]:
    """The options that `_read` takes."""
    for option in (
        options.names("--closed-world", "Predicates that are false unless the evidence says so."),
        click.option("--given", metavar="FACTS", multiple=True, help="More evidence: 'f(A)=B'."),
        click.option("--evidence", metavar="FILE", help="A .blogdb file."),
        click.option("--constraints", metavar="FILE", help="A .blnl file. [default: as declared]"),
        _fragments,
    ):
        command = option(command)
    return command


def _read(path: str, given: list[str], closed_world: list[str] | None, **files: Any) -> "Problem":
    from ..bln.probcog import read_problem

    problem = read_problem(path, closed_world=closed_world or (), **files)
    for facts in given:
        problem = problem.with_evidence(facts)
    return problem


@click.command()
@click.argument("declarations")
@_model_files
@options.names("--only", "The functions, or a plain network's variables, to report.")
@click.option("-q", "--query", metavar="QUERY", help="Answer 'P(a(X), b(X) | c(X))' instead.")
@options.inference
@options.as_json
def infer(
    declarations: str, only: list[str] | None, query: str | None, as_json: bool, **settings: Any
) -> None:
    """Find the marginals of a ProbCog model (.blnd, .blog), or of a BIF or XMLBIF network."""
    if only is not None and query is not None:
        raise click.UsageError("give --only or --query, and not both")
    inference = {name: settings.pop(name) for name in ("method", "samples", "seed")}
    problem = _read(declarations, **settings)
    if query is not None:
        answer = problem.query(query, **inference)
        rows = [{"atom": query, **answer.estimates[0]._asdict()}]
        document = {"answers": rows, "method": answer.method, "samples": answer.samples}
    else:
        document = (found := problem.marginals(only, **inference))._asdict()
        rows = [{"atom": atom, "marginal": row} for atom, row in found.marginals.items()]
    if as_json:
        print_json(document)
    elif rows:
        print_rows(rows)
    else:
        click.echo("there are no atoms: name some entities in the evidence")


@click.command()
@click.argument("declarations")
@click.argument("databases", nargs=-1, required=True, metavar="DATABASE...")
@_fragments
@click.option(
    "--smoothing", type=float, default=1.0, show_default=True, help="Added to every count."
)
@_output
@force_option
@options.as_json
def learn(
    declarations: str,
    databases: list[str],
    fragments: str | None,
    smoothing: float,
    output: str,
    force: bool,
    as_json: bool,
) -> None:
    """Learn a ProbCog model's tables by counting over .blogdb files."""
    from ..bln.probcog import learn_from_files

    found = learn_from_files(declarations, databases, fragments=fragments, smoothing=smoothing)
    check_output(output, force, [declarations, found.structure.network.source, *databases])
    found.save(output)
    notes = {
        "ignored": "not declared, and so ignored",
        "unlisted": "in no database, and so false or unknown throughout",
        "combined": "merged by a combining rule, so that counting only approximates their tables",
    }
    for key, note in notes.items():
        if names := getattr(found, key):
            warn(f"{note}: {', '.join(names)}")
    counted = documents.records(found.counted)
    if as_json:
        print_json({"fragments": counted, **{key: getattr(found, key) for key in notes}})
    elif counted:
        print_rows(counted)


@click.command()
@click.argument("subject", required=False, metavar="[DECLARATIONS | QUERY]")
@_model_files
@_output
@force_option
@options.source
@options.as_json
def export(
    subject: str | None, output: str, force: bool, source: Source, as_json: bool, **files: Any
) -> None:
    """Write a ground network as XMLBIF: a model's, a query's, or with -n a whole saved one."""
    from ..bln import network_for_query

    if subject is None and source.path is None:
        raise click.UsageError("give a model's declarations, a query, or -n FILE")
    if subject is None or _looks_like_query(subject):
        if any(files.values()):
            raise click.UsageError("the options for a model's files need its declarations")
        check_output(output, force, [source.path])
        exported = source.network(network_for_query, subject).export(output, subject)
    else:
        if any(source):
            raise click.UsageError("-n, --environment, --pack and --profile are not for models")
        problem = _read(subject, **files)
        check_output(output, force, problem.files)
        exported = problem.export(output)
    summary = exported._asdict()
    if not as_json and exported.evidence:
        summary["evidence"] = f"{len(exported.evidence)} observed variables, which --json lists"
    print_summary(summary, as_json)


@click.command()
@click.option("--add", metavar="RULE", multiple=True, help="A rule to add. Repeatable.")
@click.option("--remove", metavar="RULE", multiple=True, help="A rule to remove. Repeatable.")
@options.file_to_change
@options.pack
@options.as_json
def rules(add: list[str], remove: list[str], path: str, pack: str | None, as_json: bool) -> None:
    """List a saved network's constraints, facts and fragments, or add and remove some.

    \b
    A constraint:  "HasProperty(x,Sharp) => !AtLocation(x,Toy_box)"
    A fact:        "!UsedFor(knife_2,Cut)"
    A fragment:    "P(AtLocation(x,Garage) | IsA(x,Mug)) = 0.9"
    """
    from ..bln import load, update

    def change(network: "Network") -> "Network":
        network = network.without_rules(remove) if remove else network
        return network.with_rules(add) if add else network

    held = (update(path, change, pack) if add or remove else load(path, pack)).rules
    if as_json:
        print_json({"rules": held})
    else:
        click.echo(printable("\n".join(held)) or "no rules")


COMMANDS = (rules, infer, learn, export)
