"""The commands that ask questions."""

from typing import TYPE_CHECKING, Any

import click

from . import documents, options
from .options import Source
from .output import print_json, print_rows, print_summary, printable, warn

if TYPE_CHECKING:
    from ..bln import Network

# A wildcard's table stops here. JSON has every answer.
_LEAST_SHOWN, _FEWEST_ROWS = 0.1, 5


@click.command()
@click.argument("text", metavar="QUERY")
@options.inference
@click.option("--all", "show_all", is_flag=True, help="List a wildcard's unlikely answers too.")
@options.source
@options.as_json
def query(text: str, source: Source, show_all: bool, as_json: bool, **inference: Any) -> None:
    """Answer a query such as "P(UsedFor(x,Cut) | IsA(x,Knife))"."""
    result = _network_to_answer(text, source).query(text, **inference)
    if as_json:
        print_json(result.as_json())
        return
    hidden = {"name", "stderr"} if result.method == "exact" else {"name"}
    rows = [
        {key: value for key, value in record.items() if key not in hidden}
        for at, record in enumerate(documents.records(result))
        if show_all or at < _FEWEST_ROWS or record["probability"] >= _LEAST_SHOWN
    ]
    _print_or_say(rows, "no concept is known")


@click.command()
@click.argument("missing")
@click.option("--for", "purpose", metavar="USE", help="The purpose. [default: its usual uses]")
@options.names("--among", "What is at hand. [default: the network's, or household, objects]")
@click.option(
    "--require",
    metavar="FACT",
    multiple=True,
    help="'!HasProperty(x,Toxic)', or 'vegan'. Repeatable.",
)
@click.option(
    "--min-probability", type=float, default=0.5, show_default=True, help="To be offered."
)
@options.source
@options.as_json
def substitute(
    missing: str,
    purpose: str | None,
    among: list[str] | None,
    source: Source,
    as_json: bool,
    **limits: Any,
) -> None:
    """Find what would do in place of a missing thing."""
    from ..bln import network_for_substitution

    network = source.network(network_for_substitution, missing, purpose, among)
    offers = network.substitutes(missing, purpose, among, **limits)
    found = documents.records(offers)
    if as_json:
        print_json(found)
    else:
        columns = ["name", "probability", "place", "reasons"]
        columns += ["confirm"] if any(offer.confirm for offer in offers) else []
        _print_or_say([{key: row[key] for key in columns} for row in found], "nothing suitable")
    for rejection in () if offers else offers.turned_down:
        line = f"  not {rejection.name}: {'; '.join(rejection.reasons)}"
        click.echo(printable(line), err=as_json)


@click.command()
@click.argument("name", metavar="THING")
@click.option("--for", "purpose", metavar="USE", required=True, help="What it is to be used for.")
@options.source
@options.as_json
def check(name: str, purpose: str, source: Source, as_json: bool) -> None:
    """Say whether using a thing for a purpose is ok, harmful, or something to confirm."""
    from ..bln import build

    verdict = source.network(build, [name]).check(name, purpose)
    if as_json:
        print_json(verdict._asdict())
    else:
        click.echo(printable("\n  ".join([verdict.verdict, *verdict.reasons])))


@click.command()
@click.argument("name", metavar="THING")
@options.source
@options.as_json
def describe(name: str, source: Source, as_json: bool) -> None:
    """Show a thing's kinds, size, mass, materials, uses, hazards and places."""
    from ..bln import build

    record = source.network(build, [name]).describe(name)._asdict()
    if not as_json:
        record |= {key: record[key] and f"{record[key]:,g}" for key in ("size_cm", "mass_g")}
    print_summary(record, as_json)


@click.command()
@click.argument("text", metavar="QUERY")
@options.source
@options.as_json
def explain(text: str, source: Source, as_json: bool) -> None:
    """Show the fragments, facts and observations behind an answer."""
    explanation = _network_to_answer(text, source).explain(text)
    if as_json:
        print_json(documents.explanation_record(explanation))
    else:
        click.echo(printable(explanation))


@click.command()
@click.argument("file")
@click.argument("condition")
@click.option("--classes", metavar="FILE|coco|coco80", help="Names for a detector's class numbers.")
@options.source
@options.as_json
def scene(file: str, condition: str, classes: str | None, source: Source, as_json: bool) -> None:
    """Ask which detected objects meet a condition such as "UsedFor(x,Cut)"."""
    from ..bln import network_for_scene, read_detections

    detections = read_detections(file, classes)
    seen = source.network(network_for_scene, detections).scene(detections)
    record = documents.scene_record(seen, condition)
    for reason in seen.unknown_labels.values():
        warn(f"a label was left out: {reason}")
    if as_json:
        print_json(record)
    else:
        _print_or_say(record["matches"], "the scene is empty")


@click.command()
@click.argument("words", nargs=-1, metavar="WORD...")
@options.seeds_file
@options.environment
@options.pack
@options.profile
@options.as_json
def senses(
    words: list[str],
    seeds_file: str | None,
    environment: str | None,
    pack: str | None,
    profile: str | None,
    as_json: bool,
) -> None:
    """Choose each word's WordNet sense, in the light of the others."""
    from ..knowledge import choose_senses

    words = options.seed_words(words, seeds_file)
    choices = choose_senses(words, environment, pack=pack, profile=profile or "default")
    (print_json if as_json else print_rows)(documents.sense_records(choices))


def _network_to_answer(text: str, source: Source) -> "Network":
    from ..bln import network_for_query

    return source.network(network_for_query, text)


def _print_or_say(rows: list[documents.Record], if_empty: str) -> None:
    if rows:
        print_rows(rows)
    else:
        click.echo(if_empty)


COMMANDS = (query, describe, substitute, check, explain, scene, senses)
