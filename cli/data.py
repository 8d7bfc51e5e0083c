"""The commands that make and describe knowledge packs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from . import options
from .output import print_json, print_rows, print_summary, warn

if TYPE_CHECKING:
    from ..knowledge import Pack
    from ..knowledge.sources.reports import Progress


@click.group()
def data() -> None:
    """Build, fetch and describe knowledge packs."""


def _where_to_build(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option(
        "--scheduler", metavar="ADDRESS", help="Build on this Dask cluster: tcp://host:8786."
    )(command)
    return click.option(
        "--workers", type=click.IntRange(1), help="Local processes. [default: one for each core]"
    )(command)


@data.command()
@click.option(
    "--conceptnet",
    metavar="FILE",
    multiple=True,
    help="ConceptNet's assertions dump, or an edge list: relation, start, end, weight.",
)
@click.option(
    "--wikipedia",
    metavar="FILE",
    multiple=True,
    help="A MediaWiki XML dump, or WikiExtractor's JSON Lines.",
)
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder of the new pack.")
@click.option("--pack", metavar="DIR", help="The pack to build on. [default: the starter pack]")
@click.option("--replace-facts", is_flag=True, help="Leave out that pack's own facts.")
@_where_to_build
@options.as_json
def build(
    conceptnet: list[str],
    wikipedia: list[str],
    output: str,
    pack: str | None,
    replace_facts: bool,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Build a pack from files of facts and of articles.

    Facts are added to the starter pack's. Articles replace its index of Wikipedia.
    """
    from ..knowledge.compile.building import build_pack

    if replace_facts and not conceptnet:
        raise click.UsageError("--replace-facts needs other facts: give --conceptnet FILE")
    with _building(workers, scheduler) as running:
        built = build_pack(
            output, conceptnet, wikipedia, base=pack, replace_facts=replace_facts, **running
        )
    _print_built(built, as_json)


@data.command()
@click.argument("folder", metavar="[DIR]", required=False)
@options.pack
@options.as_json
def info(folder: str | None, pack: str | None, as_json: bool) -> None:
    """Show a pack's sources, counts and licences, and check that it is whole."""
    from ..knowledge import Pack

    if folder and pack:
        raise click.UsageError("name the pack once, with or without --pack")
    _print_pack(Pack.open(folder or pack), as_json)


@contextmanager
def _building(workers: int | None, scheduler: str | None) -> Iterator[dict[str, Any]]:
    """The arguments of `build_pack` that say where it runs and who watches."""
    from ..knowledge.sources.workers import cluster_workers, local_workers

    if workers and scheduler:
        raise click.UsageError("--workers counts local processes: drop it or --scheduler")
    pool = cluster_workers(scheduler) if scheduler else local_workers(workers)
    with pool as running, _progress_bars() as progress:
        yield {"workers": running, "progress": progress}


@contextmanager
def _progress_bars() -> Iterator["Progress"]:
    """A bar for each step on a terminal, and a line for each in a log."""
    from rich import console, markup, progress

    from .output import printable

    screen = console.Console(stderr=True)
    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(console=screen, transient=True, disable=not screen.is_terminal) as bars:

        def show(step: str, done: int, total: int | None) -> None:
            if step not in tasks:
                for finished in tasks.values():
                    bars.update(finished, completed=1, total=1)
                tasks[step] = bars.add_task(markup.escape(printable(step)), total=total)
                if not screen.is_terminal:
                    click.echo(printable(step), err=True)
            bars.update(tasks[step], completed=done)

        yield show


def _print_built(pack: "Pack", as_json: bool) -> None:
    for source in pack.inputs:
        if count := source["malformed"]:
            examples = "; ".join(source["malformed_examples"])
            warn(f"{source['name']}: {count:,} malformed and left out ({examples})")
    _print_pack(pack, as_json)


def _print_pack(pack: "Pack", as_json: bool) -> None:
    from ..knowledge.compile.describing import describe

    about = describe(pack)
    if as_json:
        print_json(about)
        return
    summary = {key: about[key] for key in ("name", "folder", "fingerprint")}
    counts = {name: f"{count:,}" for name, count in about["counts"].items()}
    print_summary({**summary, "size": f"{about['bytes'] / 1e6:,.1f} MB", **counts}, as_json)
    click.echo()
    credits = about["sources"].items()
    print_rows([{"part": part, "source (licence)": s} for part, names in credits for s in names])
    if about["inputs"]:
        click.echo()
        columns = ("name", "kept", "malformed", "skipped")
        print_rows([{column: row[column] for column in columns} for row in about["inputs"]])


COMMANDS = (data,)
