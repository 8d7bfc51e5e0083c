"""A large file, compressed or not, as a stream of shards that hold whole records."""

import bz2
import codecs
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ...common.errors import FileError
from ...common.limits import check_limit
from .reports import Progress
from .workers import Workers

SHARD_BYTES = 2_000_000
MAX_RECORD_BYTES = 50_000_000

_HEAD_BYTES = 65_536
_GZIP, _BZIP2 = b"\x1f\x8b", re.compile(rb"BZh[1-9]1AY&SY")
# A multistream dump starts a stream every 100 pages. A file without one this early has none.
_LONGEST_STREAM = 8_000_000
_PACKED_BYTES = 500_000


class Shard(NamedTuple):
    first_line: int
    content: bytes


def head_of(path: Path) -> str:
    """The first lines of a file, by which its format is known."""
    with _reading(path) as raw:
        head = _unpacked(raw).read(_HEAD_BYTES)
    if b"\0" in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise FileError(f"{path} is not UTF-8 text, plain or compressed with gzip or bzip2")
    if not head.strip():
        raise FileError(f"{path} is empty")
    return re.sub(r"\r\n?", "\n", head.decode("utf-8-sig", "replace"))


def shards_of(path: Path, record_end: bytes, workers: Workers, report: Progress) -> Iterator[Shard]:
    """Every shard but the last, which holds what is left over, stops at a `record_end`."""
    line, rest = 1, b""
    for block in _blocks(path, workers, report):
        rest = rest + block if rest or line > 1 else block.removeprefix(codecs.BOM_UTF8)
        if (found := rest.rfind(record_end)) >= 0:
            cut = found + len(record_end)
            yield Shard(line, rest[:cut])
            line, rest = line + rest.count(b"\n", 0, cut), rest[cut:]
        check_limit(f"bytes in one row or page of {path}", len(rest), MAX_RECORD_BYTES)
    yield Shard(line, rest)


def _blocks(path: Path, workers: Workers, report: Progress) -> Iterator[bytes]:
    with _reading(path) as raw:
        size = path.stat().st_size
        start = raw.read(_LONGEST_STREAM)
        raw.seek(0)
        if _BZIP2.match(start) and _BZIP2.search(start, 1):
            # Unpacking bzip2 is a quarter of the work, and separate streams can be shared out.
            blocks = workers.map(_unpack_streams, _whole_streams(raw, path))
        else:
            stream = _unpacked(raw)
            blocks = iter(lambda: stream.read(SHARD_BYTES), b"")
        for block in blocks:
            report(f"Reading {path.name}", raw.tell(), size)
            yield block


def _whole_streams(raw: BinaryIO, path: Path) -> Iterable[bytes]:
    rest = b""
    while block := raw.read(_PACKED_BYTES):
        rest += block
        cut = max((stream.start() for stream in _BZIP2.finditer(rest)), default=0)
        if cut:
            yield rest[:cut]
        rest = rest[cut:]
        check_limit(f"bytes in one stream of the multistream {path}", len(rest), MAX_RECORD_BYTES)
    yield rest


def _unpack_streams(packed: bytes) -> bytes:
    """`bz2.decompress` would take a damaged stream for padding, and drop all that follows."""
    parts = []
    while packed:
        decompressor = bz2.BZ2Decompressor()
        parts.append(decompressor.decompress(packed))
        if not decompressor.eof:
            raise EOFError
        packed = decompressor.unused_data
    return b"".join(parts)


def _unpacked(raw: BinaryIO) -> BinaryIO | gzip.GzipFile | bz2.BZ2File:
    magic = raw.read(3)
    raw.seek(0)
    if magic.startswith(_GZIP):
        return gzip.GzipFile(fileobj=raw)
    return bz2.BZ2File(raw) if magic == b"BZh" else raw


@contextmanager
def _reading(path: Path) -> Iterator[BinaryIO]:
    try:
        with open(path, "rb") as raw:
            yield raw
    except EOFError as error:
        raise FileError(f"{path} is cut short: download or copy it again") from error
    except (OSError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or f"the archive is damaged ({error})"
        raise FileError(f"cannot read {path}: {reason}") from error
