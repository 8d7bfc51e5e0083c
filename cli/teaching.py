"""The commands that make and change a saved network."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from . import options
from .output import print_summary
from .overwrite import check_output, force_option

if TYPE_CHECKING:
    from ..bln import Network


@click.command()
@click.argument("words", nargs=-1, metavar="WORD...")
@options.seeds_file
@click.option("-o", "--output", metavar="FILE", required=True, help="Where to save the network.")
@force_option
@options.environment
@options.pack
@options.profile
@options.as_json
def build(
    words: list[str],
    seeds_file: str | None,
    output: str,
    force: bool,
    environment: str | None,
    pack: str | None,
    profile: str | None,
    as_json: bool,
) -> None:
    """Build a network from seed words, and save it."""
    from .. import bln

    words = options.seed_words(words, seeds_file)
    check_output(output, force, [seeds_file], is_network=True)
    network = bln.build(words, environment, pack=pack, profile=profile or "default")
    network.save(output)
    print_summary(network.summary(), as_json)


@click.command()
@click.argument("facts", nargs=-1)
@click.option("--track", metavar="ID", help="Repeated sightings with one id count once.")
@click.option("--log", "logs", metavar="FILE", multiple=True, help="A file of observations.")
@options.file_to_change
@options.pack
@options.as_json
def observe(
    facts: list[str], track: str | None, logs: list[str], path: str, pack: str | None, as_json: bool
) -> None:
    """Count observations such as "IsA(x,Mug), AtLocation(x,Garage)"."""
    from ..bln import Observation, read_observations

    if not facts and not logs:
        raise click.UsageError("give some facts, or --log FILE")
    observations = [Observation(text, track) for text in facts]
    observations += [observation for log in logs for observation in read_observations(log)]
    _change(path, lambda network: network.observe_all(observations), pack, as_json)


@click.command()
@options.names("--add", "Seed words to add.")
@options.names("--remove", "Seed words to remove. What was observed of them is kept.")
@options.file_to_change
@options.pack
@options.as_json
def seeds(
    add: list[str] | None, remove: list[str] | None, path: str, pack: str | None, as_json: bool
) -> None:
    """Add seeds to a saved network, or remove some, and keep what it has learnt."""
    if not add and not remove:
        raise click.UsageError("give --add or --remove")

    def change(network: "Network") -> "Network":
        network = network.with_seeds(add or ())
        return network.without_seeds(remove) if remove else network

    _change(path, change, pack, as_json)


@click.command()
@click.argument("what", type=click.Choice(["place", "object"], case_sensitive=False))
@click.argument("identifier", metavar="ID")
@click.argument("kind")
@click.option("--within", metavar="PLACE", help="For a place: the room or named place around it.")
@options.file_to_change
@options.pack
@options.as_json
def name(
    what: str,
    identifier: str,
    kind: str,
    within: str | None,
    path: str,
    pack: str | None,
    as_json: bool,
) -> None:
    """Name a real place or object: name place cabinet_1 cabinet --within kitchen."""
    if what == "place":
        _change(path, lambda network: network.with_place(identifier, kind, within), pack, as_json)
    elif within is None:
        _change(path, lambda network: network.with_object(identifier, kind), pack, as_json)
    else:
        raise click.UsageError("--within is for places: observe where an object is")


def _change(
    path: str, change: Callable[["Network"], "Network"], pack: str | None, as_json: bool
) -> None:
    from ..bln import update

    print_summary(update(path, change, pack).summary(), as_json)


COMMANDS = (build, observe, seeds, name)
