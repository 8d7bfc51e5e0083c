"""The command that mends a plan."""

import os
import signal
import sys
from typing import TYPE_CHECKING, Any

import click

from . import options
from .options import Source
from .output import print_json, print_rows, warn

if TYPE_CHECKING:
    from ..scenarios.repair import Repair


@click.command()
@click.argument("domain")
@click.argument("problem")
@click.option("--plan", metavar="FILE", help="The plan that failed, one step a line.")
@click.option("--missing", metavar="OBJECT", help="An object, or a kind of object.")
@click.option(
    "--observed", metavar="FACTS", multiple=True, help="Such as HasProperty(cup_1,Dirty)."
)
@options.names("--searched", "Further places of the problem where it was not found.")
@click.option("--look-elsewhere", is_flag=True, help="Plan to look for it, even against the odds.")
@click.option("--require", metavar="FACT", multiple=True, help="Of a substitute. Repeatable.")
@click.option("--min-probability", default=0.5, show_default=True, help="For a substitute.")
@click.option(
    "--planner", metavar="NAME", help="An engine of unified-planning, or a fast-downward.py."
)
@click.option(
    "--time-limit", metavar="SECONDS", default=30.0, show_default=True, help="For the planner."
)
@click.option("--write", "folder", metavar="DIR", help="Write the repaired PDDL and plan there.")
@options.source
@options.as_json
def repair(
    domain: str,
    problem: str,
    plan: str | None,
    missing: str | None,
    searched: list[str] | None,
    folder: str | None,
    source: Source,
    as_json: bool,
    **settings: Any,
) -> None:
    """Mend a PDDL plan when something that it needs is missing, or not fit for its job."""
    from ..bln import build
    from ..scenarios import repair as repairs

    # Exit by an exception, so that the planner is stopped and its files are removed.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, previous))
    if folder is not None:
        for name in repairs.FILE_NAMES:
            options.check_distinct(os.path.join(folder, name), [domain, problem, plan, source.path])
    mended = repairs.repair(
        domain,
        problem,
        missing,
        plan,
        network=None if source.path is None else source.network(build),
        searched=searched or (),
        environment=source.environment,
        pack=source.pack,
        profile=source.profile or "default",
        **settings,
    )
    if missing is not None and not mended.missing:
        warn(f"the problem has no object '{missing}', so none was taken out of it")
    if folder is not None:
        mended.write(folder)
    if as_json:
        print_json(mended.as_json())
    else:
        _print(mended)


def _print(mended: "Repair") -> None:
    click.echo("\n".join(mended.plan) or "The goal holds already.")
    click.echo()
    rows = [
        {
            "assumption": assumption.statement,
            "probability": "" if assumption.kind == "condition" else assumption.probability,
            "confirm": "yes" if assumption.confirm else "no",
            "adds": [
                *([f"{assumption.object} - {assumption.type}"] if assumption.type else []),
                *assumption.facts,
            ],
        }
        for assumption in mended.assumptions
    ]
    if rows:
        print_rows(rows)
    else:
        click.echo("Nothing is assumed.")
    if mended.places:
        click.echo()
        print_rows([{"place to look": p.name, "probability": p.probability} for p in mended.places])


COMMANDS = (repair,)
