"""The commands that make and change a saved network."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from . import options
from .documents import Change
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
@click.option("--track", metavar="ID", help="What one id soon repeats of one thing counts once.")
@click.option("--time", metavar="WHEN", help="As 2027-01-04T09:30:00Z. By default, now.")
@click.option("--log", "logs", metavar="FILE", multiple=True, help="A file of observations.")
@options.file_to_change
@options.pack
@options.as_json
def observe(
    facts: list[str],
    track: str | None,
    time: str | None,
    logs: list[str],
    path: str,
    pack: str | None,
    as_json: bool,
) -> None:
    """Count observations such as "IsA(x,Mug), AtLocation(x,Garage)"."""
    from ..bln import Observation, read_observations, update

    if not facts and not logs:
        raise click.UsageError("give some facts, or --log FILE")
    observations = [Observation(text, track) for text in facts]
    observations += [observation for log in logs for observation in read_observations(log)]
    if time is not None:
        observations = [o._replace(time=time) if o.time is None else o for o in observations]
    change = Change(lambda network: network.observe_all(observations))
    print_summary(change.observed_record(update(path, change, pack)), as_json)


@click.command()
@click.option("--track", metavar="ID", help="Every observation under this id.")
@click.option("--name", metavar="NAME", help="A named object or place, or a thing's preferences.")
@click.option("--last", metavar="N", type=int, help="The latest N observations and preferences.")
@options.file_to_change
@options.pack
@options.as_json
def forget(
    track: str | None,
    name: str | None,
    last: int | None,
    path: str,
    pack: str | None,
    as_json: bool,
) -> None:
    """Take back observations, a name or preferences, as if they had never been told."""
    from ..bln import update

    if [track, name, last].count(None) != 2:
        raise click.UsageError("give exactly one of --track, --name and --last")
    change = Change(lambda network: network.forget(track=track, name=name, last=last))
    print_summary(change.forgotten_record(update(path, change, pack)), as_json)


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

    change_file(path, change, pack, as_json)


@click.command()
@click.argument("what", type=click.Choice(["place", "object"], case_sensitive=False))
@click.argument("identifier", metavar="ID")
@click.argument("kind")
@click.option("--within", metavar="PLACE", help="For a place: the room or named place around it.")
@click.option("--position", metavar="X,Y[,Z]", help="For a place: where it is, in metres.")
@options.file_to_change
@options.pack
@options.as_json
def name(
    what: str,
    identifier: str,
    kind: str,
    within: str | None,
    position: str | None,
    path: str,
    pack: str | None,
    as_json: bool,
) -> None:
    """Name a real place or object: name place cabinet_1 cabinet --within kitchen.

    To move a place, name it again with another holder or position.
    """
    if what == "place":
        change_file(
            path,
            lambda network: network.with_place(identifier, kind, within, position),
            pack,
            as_json,
        )
    elif within is None and position is None:
        change_file(path, lambda network: network.with_object(identifier, kind), pack, as_json)
    else:
        raise click.UsageError("--within and --position are for places: observe where an object is")


@click.command()
@click.argument("identifier", metavar="ID")
@click.argument("new_identifier", metavar="NEW_ID")
@options.file_to_change
@options.pack
@options.as_json
def rename(
    identifier: str, new_identifier: str, path: str, pack: str | None, as_json: bool
) -> None:
    """Give a named place another id, and keep all that is known of it."""
    change_file(path, lambda old: old.with_place_renamed(identifier, new_identifier), pack, as_json)


def change_file(
    path: str, change: Callable[["Network"], "Network"], pack: str | None, as_json: bool
) -> None:
    from ..bln import update

    print_summary(update(path, change, pack).summary(), as_json)


COMMANDS = (build, observe, seeds, name, rename, forget)
