"""The commands that make and describe knowledge packs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .output import print_json, print_rows, print_summary, warn
from .overwrite import check_output, force_option

if TYPE_CHECKING:
    from ..knowledge import Pack
    from ..knowledge.sources.reports import Progress
    from ..knowledge.sources.web_api import WebApi


@click.group()
def data() -> None:
    """Build, fetch and describe knowledge packs."""


_contact = click.option(
    "--contact",
    metavar="ADDRESS",
    envvar="SITUATED_CONTACT",
    help="Your e-mail or web address, for the User-Agent. Wikimedia requires one.",
)


def _where_to_build(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option(
        "--scheduler", metavar="ADDRESS", help="Build on this Dask cluster: tcp://host:8786."
    )(command)
    return click.option(
        "--workers", type=click.IntRange(1), help="Local processes. [default: one for each core]"
    )(command)


@data.command()
@click.option(
    "--catalogue",
    metavar="FILE",
    multiple=True,
    help="A table of your own things, uses, places or materials.",
)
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
@options.names("--api-seeds", "Also ask ConceptNet's web API about these words.")
@click.option("--api-seeds-file", metavar="FILE", help="The same, from a file of seed words.")
@click.option("--api-url", metavar="URL", help="The API's address. [default: api.conceptnet.io]")
@click.option(
    "--api-interval",
    metavar="SECONDS",
    type=click.FloatRange(0, 3600),
    help="The time between requests. [default: 1]",
)
@_contact
@_where_to_build
@options.as_json
def build(
    catalogue: list[str],
    conceptnet: list[str],
    wikipedia: list[str],
    output: str,
    pack: str | None,
    replace_facts: bool,
    api_seeds: list[str] | None,
    api_seeds_file: str | None,
    api_url: str | None,
    api_interval: float | None,
    contact: str | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Build a pack from your own tables, facts and articles.

    Rows and facts are added to the starter pack's. Articles replace its index of Wikipedia.
    """
    from ..knowledge import Pack
    from ..knowledge.compile.build import build_pack

    uses_api = api_seeds is not None or api_seeds_file is not None
    if not uses_api and (api_url, api_interval) != (None, None):
        raise click.UsageError("the API is asked only about seeds: give --api-seeds")
    if replace_facts and not (conceptnet or uses_api):
        raise click.UsageError("--replace-facts needs other facts: give --conceptnet FILE")
    base = Pack.open(pack)
    with _building(workers, scheduler) as running:
        facts: list[Any] = [*conceptnet]
        if uses_api:
            seeds = options.seed_words(api_seeds or [], api_seeds_file)
            api = _web_api(api_url, api_interval, contact)
            facts.append(api.facts_of(seeds, base.wordnet, running["progress"]))
        built = build_pack(
            output,
            facts,
            wikipedia,
            catalogue=catalogue,
            base=base,
            replace_facts=replace_facts,
            **running,
        )
    _print_built(built, as_json)


def _web_api(url: str | None, interval: float | None, contact: str | None) -> "WebApi":
    from platformdirs import user_cache_path

    from ..knowledge.sources.web import Web
    from ..knowledge.sources.web_api import API_URL, SECONDS_PER_REQUEST, WebApi

    url = API_URL if url is None else url
    interval = SECONDS_PER_REQUEST if interval is None else interval
    return WebApi(user_cache_path("situated") / "api", url, interval, Web(contact))


@data.command()
@click.option(
    "--wiki",
    type=click.Choice(["simplewiki", "enwiki"]),
    default="simplewiki",
    help="Simple English Wikipedia (the default), or all 25 GB of the English one.",
)
@click.option("-o", "--output", metavar="DIR", help="The new pack. [default: in your data folder]")
@click.option("--downloads", metavar="DIR", help="Where dumps are kept. [default: in your cache]")
@click.option("--conceptnet-url", metavar="URL", help="A mirror of the assertions dump.")
@click.option("--conceptnet-checksum", metavar="SHA256", help="If it is not release 5.7.0.")
@click.option("--wikipedia-url", metavar="URL", help="The list of checksums of another dump.")
@_contact
@_where_to_build
@options.as_json
def fetch(
    wiki: str,
    output: str | None,
    downloads: str | None,
    conceptnet_url: str | None,
    conceptnet_checksum: str | None,
    wikipedia_url: str | None,
    contact: str | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Download ConceptNet 5.7 and Wikipedia, and build a pack. Run it again to resume."""
    from platformdirs import user_cache_path, user_data_path

    from ..knowledge.compile.build import build_pack
    from ..knowledge.compile.manifest import check_destination
    from ..knowledge.sources import downloads as dumps
    from ..knowledge.sources.web import Web

    folder = Path(output) if output else user_data_path("situated") / "packs" / wiki
    cache = Path(downloads) if downloads else user_cache_path("situated") / "downloads"
    check_destination(folder)
    web = Web(contact)
    assertions = dumps.Download(
        conceptnet_url or dumps.CONCEPTNET_URL, conceptnet_checksum or dumps.CONCEPTNET_SHA256
    )
    with _building(workers, scheduler) as running:
        parts = dumps.wikipedia_dumps(
            wikipedia_url or dumps.WIKIPEDIA_CHECKSUMS.format(wiki=wiki), web
        )
        facts, *articles = (
            dumps.download(wanted, cache, web, running["progress"])
            for wanted in (assertions, *parts)
        )
        built = build_pack(folder, [facts], articles, **running)
    _print_built(built, as_json)
    click.echo(f"Use it with --pack {folder}. The dumps in {cache} can be deleted.", err=True)


@data.command()
@options.file_to_change
@click.option("--pack", metavar="DIR", help="The pack to move to. [default: the starter pack]")
@click.option("-o", "--output", metavar="FILE", help="Save here. [default: change the file]")
@force_option
@options.as_json
def move(path: str, pack: str | None, output: str | None, force: bool, as_json: bool) -> None:
    """Rebuild a saved network from another pack, with its senses and its observations."""
    from .. import bln

    # The old pack is not needed, and may be gone.
    if output is None or options.is_same_file(output, path):
        network = bln.update(path, lambda old: old.with_pack(pack))
    else:
        check_output(output, force, is_network=True)
        network = bln.load(path).with_pack(pack)
        network.save(output)
    print_summary({"file": output or path, **network.summary()}, as_json)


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
    from ..knowledge.compile.summary import describe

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
