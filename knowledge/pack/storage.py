"""How a pack's tables lie on disk: plain arrays in .npz files, each read on first use."""

import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo
from zlib import error as ZlibError

import numpy as np

from ...common.errors import FileError
from ...common.files import atomic_write

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Rows:
    """Rows of unequal length, laid end to end: row i is `values[starts[i]:starts[i + 1]]`."""

    starts: np.ndarray
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> list[int]:
        return self.values[self.span(row)].tolist()

    def span(self, row: int) -> slice:
        """Where a row lies in `values`, and in any array parallel to it."""
        return slice(self.starts[row], self.starts[row + 1])

    def gather(self, rows: Sequence[int] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of several rows' values, and for each, which of `rows` it is in."""
        rows = np.asarray(rows, dtype=np.intp)
        lengths = self.starts[rows + 1] - self.starts[rows]
        owners = np.repeat(np.arange(len(rows)), lengths)
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        return np.arange(len(owners)) + shifts[owners], owners


class Part:
    """One file of a pack."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __contains__(self, name: str) -> bool:
        with self._opened() as archive:
            return f"{name}.npy" in archive.namelist()

    def array(self, name: str) -> np.ndarray:
        """A read-only view of the member's bytes: `np.load` would copy them, piece by piece."""
        with self._opened() as archive:
            content = archive.read(f"{name}.npy")
            np.lib.format.read_magic(stream := io.BytesIO(content))
            shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
            values = np.frombuffer(content, dtype, offset=stream.tell())
            return values.reshape(shape, order="F" if by_column else "C")

    @contextmanager
    def _opened(self) -> Iterator[ZipFile]:
        # Opened anew each time, so that threads and forked processes share no file position.
        try:
            with ZipFile(self.path) as archive:
                yield archive
        except (OSError, EOFError, ValueError, KeyError, BadZipFile, ZlibError) as error:
            raise FileError(
                f"{self.path} is missing or damaged: if the pack was rebuilt, open it again, "
                "and otherwise build it again"
            ) from error

    def integers(self, name: str) -> np.ndarray:
        return np.stack(list(self.array(name)), axis=1).view("<i4").ravel()

    def strings(self, name: str) -> list[str]:
        return str(self.array(name).data, "utf-8").split("\n")[:-1]

    def rows(self, name: str) -> Rows:
        starts = np.concatenate([[0], np.cumsum(self.integers(f"{name}_lengths"))])
        return Rows(starts, self.integers(name))


def position(ordered: Sequence[str], name: str) -> int | None:
    """Where `name` stands in a sorted list. Bisection spares building a dict at start-up."""
    at = bisect_left(ordered, name)
    return at if at < len(ordered) and ordered[at] == name else None


def pack_integers(values: Iterable[int] | np.ndarray) -> np.ndarray:
    """Integers as four planes of bytes: the high planes are nearly constant and compress well."""
    array = values if isinstance(values, np.ndarray) else np.fromiter(values, dtype="<i4")
    return np.ascontiguousarray(array.astype("<i4").view(np.uint8).reshape(-1, 4).T)


def pack_strings(strings: Iterable[str]) -> np.ndarray:
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), dtype=np.uint8)


def pack_rows(name: str, rows: Sequence[Sequence[int]]) -> Arrays:
    return {
        name: pack_integers(value for row in rows for value in row),
        f"{name}_lengths": pack_integers(len(row) for row in rows),
    }


def write_part(path: Path, arrays: Arrays) -> None:
    """As `np.savez_compressed`, but vectors, which hardly shrink, are spared the unpacking."""
    with atomic_write(path) as stream, ZipFile(stream, "w") as archive:
        for name, array in arrays.items():
            member = ZipInfo(f"{name}.npy")
            member.compress_type = ZIP_STORED if array.dtype == np.int8 else ZIP_DEFLATED
            with archive.open(member, "w", force_zip64=True) as content:
                np.save(content, array, allow_pickle=False)
