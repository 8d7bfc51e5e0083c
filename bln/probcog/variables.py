"""What XMLBIF, PMML and BIF files have in common: variables with tables."""

import gzip
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...common.errors import FileError, InputError
from ...common.files import PathLike, as_path, read_text
from ...common.limits import MAX_TEXT_FILE_BYTES, check_limit
from ..template import ModelError

Floats = NDArray[np.float64]

# Files round their numbers, as in 0.33 0.33 0.33. A row that is further from 1 is a slip.
_ROW_SUM_TOLERANCE = 0.0101

_OBSERVED = re.compile(r"(?i)observed(?:\s*[=:]\s*|\s+|$)(.*)")


@dataclass(frozen=True, eq=False)
class Variable:
    """One node of a file. `parents` are places in the file's list, since names may repeat.

    In `numbers` the variable's own state varies fastest, and then its last parent's.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[int, ...]
    numbers: Floats
    line: int
    is_decision: bool = False
    observed: str | None = None


def shape_of(variable: Variable, variables: Sequence[Variable]) -> tuple[int, ...]:
    return *(len(variables[at].states) for at in variable.parents), len(variable.states)


def table_of(variable: Variable, variables: Sequence[Variable]) -> Floats:
    """One axis for each parent and a last for the variable. Each row sums to 1, or is all zero."""
    shape, numbers = shape_of(variable, variables), variable.numbers
    if len(numbers) != math.prod(shape):
        raise ModelError(
            f"the table of {variable.name} has {len(numbers):,} numbers, "
            f"and its states and parents need {math.prod(shape):,}"
        )
    if not (numbers >= 0).all():
        raise ModelError(f"the table of {variable.name} needs numbers from 0 to 1")
    sums = numbers.reshape(shape).sum(axis=-1, keepdims=True)
    if (wrong := np.argwhere((sums != 0) & (abs(sums - 1) > _ROW_SUM_TOLERANCE))).size:
        parents = [variables[at] for at in variable.parents]
        given = [f"{p.name}={p.states[at]}" for p, at in zip(parents, wrong[0], strict=False)]
        raise ModelError(
            f"the probabilities of {variable.name} sum to {sums[tuple(wrong[0])]:g}, not 1"
            + (f", where {', '.join(given)}" if given else "")
        )
    return numbers.reshape(shape) / np.where(sums == 0, 1, sums)


def child_fastest(numbers: Floats, states: int) -> Floats:
    """A table of BIF or XMLBIF 0.2, where the child's state varies slowest, in `Variable`'s order.

    One of the wrong size is left for `table_of` to report.
    """
    fits = states and not len(numbers) % states
    return numbers.reshape(states, -1).T.ravel() if fits else numbers


def observed_state(properties: Iterable[str]) -> str | None:
    """The state in a property such as `observed yes` (JavaBayes) or `observed = yes`."""
    matches = (_OBSERVED.fullmatch(text.strip().strip('"')) for text in properties)
    return next((match[1].strip().strip('"') for match in matches if match), None)


def unknown_format(source: str) -> FileError:
    return FileError(
        f"{source} is not a model in a format that is read: BIF, XMLBIF, or ProbCog's "
        "declarations with fragments in XMLBIF or PMML. Convert NET, XDSL and the like to BIF"
    )


def read_numbers(text: str) -> Floats:
    try:
        return np.array(text.replace(",", " ").split(), dtype=np.float64)
    except ValueError as error:
        raise ModelError(f"a table holds something that is no number: {error}") from None


def read_network_text(path: PathLike) -> str:
    """The text of a file that may be gzipped, as published networks often are."""
    if as_path(path).suffix.lower() != ".gz":
        return read_text(path)
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig") as stream:
            text = stream.read(MAX_TEXT_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise FileError(f"cannot read {path} as gzipped UTF-8 text: {error}") from error
    check_limit(f"characters in {path}", len(text), MAX_TEXT_FILE_BYTES)
    return text


@contextmanager
def located(source: PathLike, line: int | None = None) -> Iterator[None]:
    """Begin the message of any error in the input with its file, and its line if that is known."""
    try:
        yield
    except InputError as error:
        error.args = (f"{source}{f', line {line}' if line else ''}: {error}",)
        raise
