"""The commands that score against labels."""

import click

from . import options
from .output import print_json, print_rows, print_summary, printable, warn
from .overwrite import check_output, force_option


@click.command("eval")
@click.argument(
    "sources", nargs=-1, metavar="[recipe|laundry|cleaning|traps|facts|substitutions|jobs|FILE]..."
)
@click.option("--csv", "csv_file", metavar="FILE", help="Also write every scored cell here.")
@click.option(
    "--template",
    metavar="FILE",
    help="Do not score: write the scenarios' networks' own facts here, to be labelled.",
)
@click.option("-n", "--network", "path", metavar="FILE", help="With --template: use this network.")
@force_option
@options.pack
@options.profile
@options.as_json
def evaluate(
    sources: list[str],
    csv_file: str | None,
    template: str | None,
    path: str | None,
    force: bool,
    pack: str | None,
    profile: str | None,
    as_json: bool,
) -> None:
    """Score both profiles on the built-in sets, or on files of labels."""
    from .. import scenarios
    from ..knowledge import PROFILES

    if template is not None:
        print_summary(_write_template(template, sources, path, pack, profile or "default"), as_json)
        return
    if path is not None:
        raise click.UsageError("-n goes with --template: scoring builds its own networks")
    if csv_file is not None:
        check_output(csv_file, force, sources)
    profiles = [profile] if profile else PROFILES
    evaluation = scenarios.evaluate(sources or scenarios.BUILT_IN, pack=pack, profiles=profiles)
    for reason in evaluation.unknown_words.values():
        warn(f"scored as 0: {reason}")
    if csv_file is not None:
        evaluation.write_cells(csv_file)
    if as_json:
        print_json(evaluation.as_json())
        return
    for at, table in enumerate(evaluation.tables):
        click.echo("\n" * bool(at) + printable(table.title))
        print_rows(table.rows)


def _write_template(
    template: str, sources: list[str], path: str | None, pack: str | None, profile: str
) -> dict[str, object]:
    from .. import bln, scenarios

    networks = [bln.load(path, pack)] if path else []
    for source in sources or (() if path else scenarios.SCENARIOS):
        scenario = scenarios.read_labels(source)
        if not isinstance(scenario, scenarios.Scenario):
            raise click.UsageError(f"--template needs scenarios, and {source} is not one")
        networks.append(
            bln.build(scenario.senses, scenario.environment, pack=pack, profile=profile)
        )
    return {"template": template, "cells": scenarios.write_labelling_template(networks, template)}


COMMANDS = (evaluate,)
