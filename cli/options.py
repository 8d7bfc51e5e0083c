"""The options that several commands share."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

if TYPE_CHECKING:
    from ..bln import Network

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
pack = click.option("--pack", metavar="DIR", help="A knowledge pack. [default: the starter pack]")
profile = click.option(
    "--profile",
    type=click.Choice(["default", "paper"], case_sensitive=False),
    help="The method: ours, or the paper's baseline.",
)
environment = click.option("--environment", metavar="PLACE", help="Where the robot is: kitchen.")
seeds_file = click.option("--seeds", "seeds_file", metavar="FILE", help="A file of seed words.")
file_to_change = click.option(
    "-n", "--network", "path", metavar="FILE", required=True, help="The saved network to change."
)


def _splitting_at_commas(_: object, __: object, values: Sequence[str]) -> list[str] | None:
    names = [name.strip() for value in values for name in value.split(",") if name.strip()]
    return names if values else None


def names(flag: str, description: str) -> Callable[[Any], Any]:
    """An option that takes `A,B,C`, and may be repeated. It is None when not given."""
    return click.option(
        flag, metavar="A,B,C", multiple=True, callback=_splitting_at_commas, help=description
    )


def inference(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `situated.inference.infer`, under its own names."""
    for option in (
        click.option("--seed", type=int, default=0, help="The sampler's random seed."),
        click.option("--samples", type=int, help="Draw exactly this many. [default: until ±0.02]"),
        click.option(
            "--method",
            type=click.Choice(["auto", "exact", "lw", "gibbs"], case_sensitive=False),
            default="auto",
            help="Exact, likelihood weighting or Gibbs. [default: exact where that is cheap]",
        ),
    ):
        command = option(command)
    return command


class Source(NamedTuple):
    """Where a command's network comes from: a file, or the words that the command was given."""

    path: str | None
    environment: str | None
    pack: str | None
    profile: str | None

    def network(self, build: Callable[..., "Network"], *arguments: Any) -> "Network":
        if self.path is None:
            knowledge = {"pack": self.pack, "profile": self.profile or "default"}
            return build(*arguments, environment=self.environment, **knowledge)
        from ..bln import load

        network = load(self.path, self.pack)
        if self.profile not in (None, network.profile):
            raise click.UsageError(f"{self.path} has the profile {network.profile}")
        if self.environment is not None:
            raise click.UsageError("a saved network has its own environment: drop --environment")
        return network


def source(command: Callable[..., None]) -> Callable[..., None]:
    """Gather `-n`, `--environment`, `--pack` and `--profile` into the argument `source`."""

    @click.option(
        "-n", "--network", "path", metavar="FILE", help="A saved network. [default: build one]"
    )
    @environment
    @pack
    @profile
    @wraps(command)
    def with_source(**options: Any) -> None:
        command(source=Source(*(options.pop(name) for name in Source._fields)), **options)

    return with_source


def is_same_file(first: str, second: str) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)


def check_distinct(output: str, inputs: Iterable[str | None]) -> None:
    """Refuse to write a result over one of the files that it comes from."""
    if any(path and is_same_file(output, path) for path in inputs):
        raise click.UsageError(f"{output} is an input too: write the result to another file")


def seed_words(words: Sequence[str], path: str | None) -> list[str]:
    from ..bln import read_seeds

    listed = _splitting_at_commas(None, None, words) or []
    if not listed and path is None:
        raise click.UsageError("give some seed words, or --seeds FILE")
    return listed + (read_seeds(path) if path else [])
