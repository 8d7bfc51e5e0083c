"""Reading users' text files, and writing files so that a crash leaves the old one whole."""

import os
import stat
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import FileError, InputError
from .limits import MAX_TEXT_FILE_BYTES, check_limit

PathLike = str | os.PathLike[str]

_held_locks: set[tuple[int, int, Path]] = set()


def as_path(path: PathLike) -> Path:
    """A caller's path, checked: `open` would take a number for a file descriptor, and close it."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f"expected the path of a file or folder, not {path!r:.80}")
    return Path(name)


def read_text(path: PathLike) -> str:
    """The text of a UTF-8 file, with or without a byte order mark."""
    try:
        check_limit(f"bytes in {path}", as_path(path).stat().st_size, MAX_TEXT_FILE_BYTES)
        with open(path, encoding="utf-8-sig") as stream:
            text = stream.read(MAX_TEXT_FILE_BYTES + 1)  # A pipe has no size, and may have no end.
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise FileError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    check_limit(f"characters in {path}", len(text), MAX_TEXT_FILE_BYTES)
    if "\0" in text:
        raise FileError(f"{path} holds null bytes, so it is not text: save it as UTF-8")
    return text


def check_regular_file(path: PathLike) -> None:
    """Refuse to put a file in the place of a folder, a pipe, a socket or a device."""
    if os.path.exists(as_path(path)) and not os.path.isfile(path):
        kind = "a directory" if os.path.isdir(path) else "a pipe, a socket or a device"
        raise FileError(f"cannot write {path}: it is {kind}, and not a regular file")


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` all at once, or not at all. Its owner stays."""
    check_regular_file(path)
    target = Path(os.path.realpath(as_path(path)))
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with open(draft, "xb") as stream:
            if target.exists():
                draft.chmod(0o600)
            yield stream
            stream.flush()
            if target.exists():
                _copy_access(status := target.stat(), stream.fileno(), stat.S_IMODE(status.st_mode))
            os.fsync(stream.fileno())
        os.replace(draft, target)
        if os.name == "posix":  # The new name must outlast a power cut too.
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def exclusive_access(path: PathLike) -> Iterator[None]:
    """Hold off other processes that ask for the same file. The lock dies with its process."""
    from filelock import FileLock  # Slow to import, and most commands change nothing.

    target = Path(os.path.realpath(as_path(path)))
    lock_path = target.with_name(f".{target.name}.lock")
    if (holder := (os.getpid(), threading.get_ident(), target)) in _held_locks:
        yield
        return
    try:
        status = target.stat()
        mode = status.st_mode & 0o666 | 0o600
        _create_lock(lock_path, status, mode)
        lock = FileLock(lock_path, mode=mode).acquire(poll_interval=0.005)
    except OSError as error:
        raise FileError(f"cannot update {path}: {error.strerror} ({error.filename})") from error
    with lock:
        _held_locks.add(holder)
        try:
            yield
        finally:
            _held_locks.remove(holder)


def _create_lock(path: Path, like: os.stat_result, mode: int) -> None:
    """A lock that root kept for itself would shut the file's owner out for good."""
    if os.name == "posix":
        lock = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, mode)
        try:
            if os.fstat(lock).st_nlink == 1:  # A second name could be anybody's file.
                _copy_access(like, lock, mode)
        finally:
            os.close(lock)


def _copy_access(source: os.stat_result, descriptor: int, mode: int) -> None:
    """Give a file another's group and owner, and a mode, as far as this user may."""
    if os.name == "posix":
        for user, group in ((-1, source.st_gid), (source.st_uid, -1)):
            with suppress(OSError):
                os.fchown(descriptor, user, group)
        with suppress(OSError):
            os.fchmod(descriptor, mode)
