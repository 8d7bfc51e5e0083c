"""The commands about one home: its map, where to look, and where things belong."""

import click

from . import documents, options
from .options import Source
from .output import print_json, print_rows
from .updates import change_file


@click.command()
@click.argument("name", metavar="THING")
@options.names("--searched", "The places where it was not found.")
@options.names("--among", "The only places to search. [default: the map's, or the environment's]")
@click.option("--start", metavar="PLACE", help="Where the robot is, so as to shorten its way.")
@options.source
@options.as_json
def locate(
    name: str,
    searched: list[str] | None,
    among: list[str] | None,
    start: str | None,
    source: Source,
    as_json: bool,
) -> None:
    """List where to look for a thing, in search order."""
    from ..bln import build

    places = source.network(build, [name]).locate(name, searched or (), among, start)
    (print_json if as_json else print_rows)(documents.records(places))


@click.command("map")
@click.argument("file")
@options.file_to_change
@options.pack
@options.as_json
def add_map(file: str, path: str, pack: str | None, as_json: bool) -> None:
    """Name a home's rooms, furniture and containers, from JSON, YAML or a table."""
    change_file(path, lambda network: network.with_map(file), pack, as_json)


@click.command()
@click.argument("thing")
@click.argument("place")
@options.file_to_change
@options.pack
@options.as_json
def prefer(thing: str, place: str, path: str, pack: str | None, as_json: bool) -> None:
    """Say where a thing belongs in this home. Similar things will follow it."""
    change_file(path, lambda network: network.with_preference(thing, place), pack, as_json)


@click.command("put-away")
@click.argument("name", metavar="THING")
@options.names("--among", "The places on offer. [default: the map's, or the environment's]")
@options.source
@options.as_json
def put_away(name: str, among: list[str] | None, source: Source, as_json: bool) -> None:
    """List where a thing belongs, the best place first, and why."""
    from ..bln import build

    places = documents.records(source.network(build, [name]).put_away(name, among))
    if as_json:
        print_json(places)
    elif places:
        print_rows(places)
    else:
        click.echo("no place is known")


COMMANDS = (locate, put_away, add_map, prefer)
