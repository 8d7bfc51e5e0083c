"""The `situated` command."""

import atexit
import errno
import gc
import sys
from contextlib import suppress
from typing import Any

import click

from ..common.errors import SituatedError
from . import affordances, data, evaluation, home, models, pictures, questions, repair, updates
from .output import printable

# How writing to standard output fails. Click itself ends quietly when a pipe is closed.
_OUTPUT_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EIO)


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        if sys.stdout is None:
            sys.exit("Error: cannot write the output: standard output is closed")
        try:
            return super().main(*arguments, **options)
        except OSError as error:
            if error.errno not in _OUTPUT_FAILURES:
                raise
            with suppress(OSError):
                sys.stdout.close()  # Or Python would try the same write again as it exits.
            sys.exit(f"Error: cannot write the output: {error.strerror}")

    def invoke(self, ctx: click.Context) -> Any:
        # A build makes many small objects and no cycles, so collecting often is a tenth wasted.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)  # The collection at exit would be another tenth.
        try:
            return super().invoke(ctx)
        except SituatedError as error:
            raise click.ClickException(printable(str(error))) from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of use, not of the alphabet.


@click.group(
    cls=_Commands,
    commands=[
        command
        for module in (
            questions,
            home,
            repair,
            affordances,
            updates,
            pictures,
            models,
            evaluation,
            data,
        )
        for command in module.COMMANDS
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="situated")
def main() -> None:
    """Commonsense reasoning for robots: what a thing is for, where it is, and what else would do.

    \b
    Try:  situated query "P(AtLocation(x,*) | IsA(x,Sock))"
    """
