"""The commands that draw and serve a network."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..common.errors import MissingExtraError
from . import documents, options
from .options import Source
from .output import print_json, print_summary
from .overwrite import check_output, force_option

if TYPE_CHECKING:
    from ..bln import Network

_FORMAT_OF_SUFFIX = {".svg": "svg", ".dot": "dot", ".gv": "dot"}


@click.command()
@click.argument("words", nargs=-1, metavar="[WORD... | QUERY]")
@click.option("--query", metavar="QUERY", help="Draw only what bears on this query.")
@click.option("--locate", metavar="THING", help="Draw the map, with where this thing probably is.")
@click.option("--start", metavar="PLACE", help="With --locate: where the robot is.")
@click.option("-o", "--output", metavar="FILE", help="A .svg or .dot file. [default: print it]")
@click.option(
    "--format",
    type=click.Choice(["svg", "dot"], case_sensitive=False),
    help="[default: by the file's name, or svg]",
)
@click.option(
    "--links",
    type=click.IntRange(min=0),
    metavar="N",
    help="Links per kind and relation. [default: up to 3]",
)
@force_option
@options.seeds_file
@options.source
@options.as_json
def draw(
    words: list[str],
    query: str | None,
    locate: str | None,
    start: str | None,
    output: str | None,
    format: str | None,
    links: int | None,
    force: bool,
    seeds_file: str | None,
    source: Source,
    as_json: bool,
) -> None:
    """Draw a network, one query's neighbourhood, or a search on the map."""
    from ..common.files import atomic_write

    if query is None and words and words[-1].replace(" ", "").upper().startswith("P("):
        *words, query = words
    if output is not None:
        check_output(output, force, [source.path, seeds_file])
    format = format or _format_of(output)
    network = _network_to_draw(source, words, seeds_file, query)
    picture = network.draw(query, format, links=links, locate=locate, start=start)
    if output is not None:
        with atomic_write(output) as stream:
            stream.write(picture.encode())
        print_summary({"format": format, "file": output}, as_json)
    elif as_json:
        print_json(documents.picture_record(picture, format))
    else:
        click.echo(picture.encode(), nl=False)  # Both formats are UTF-8, whatever the locale.


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    help="0 takes a free one. [default: 8000]",
)
@click.option("--host", default="127.0.0.1", help="The address to listen on. [default: loopback]")
@click.option(
    "--token",
    envvar="SITUATED_TOKEN",
    show_envvar=True,
    help="A secret that every request must bear. Required beyond loopback.",
)
@options.names("--allow-host", "Other names by which clients reach this machine.")
@options.source
@options.as_json
def serve(source: Source, as_json: bool, **settings: Any) -> None:
    """Answer over HTTP, and serve the explorer page."""
    try:
        from .service.server import run
    except ModuleNotFoundError as error:
        raise MissingExtraError("situated serve", "serve") from error

    def announce(url: str) -> None:
        # One line, since a program that starts the service waits for it.
        line = f"Serving on {url} (the explorer), with the reference at {url}/docs. Ctrl+C stops."
        click.echo(json.dumps({"url": url}) if as_json else line)

    run(source, announce, **settings)


def _format_of(output: str | None) -> str:
    if output is None:
        return "svg"
    if (format := _FORMAT_OF_SUFFIX.get(Path(output).suffix.lower())) is None:
        raise click.UsageError(
            f"{output} does not end in .svg or .dot: rename it, or give --format"
        )
    return format


def _network_to_draw(
    source: Source, words: list[str], seeds_file: str | None, query: str | None
) -> "Network":
    from ..bln import build, network_for_query

    if words or seeds_file:
        if source.path is not None:
            raise click.UsageError("give seed words or -n FILE, not both")
        return source.network(build, options.seed_words(words, seeds_file))
    if source.path is None and query is None:
        raise click.UsageError("give some seed words, a query, or -n FILE")
    return source.network(network_for_query, query)


COMMANDS = (draw, serve)
