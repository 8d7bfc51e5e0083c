"""The saved network. docs/formats.md describes it."""

import zipfile
import zlib

from ...common.errors import FileError, InputError
from ...common.files import PathLike, as_path
from ...knowledge import Pack
from ..structure.situation import Situation
from . import version_1

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError, InputError),
)


def read(path: PathLike, pack: PathLike | Pack | None) -> Situation:
    path, pack = as_path(path), None if pack is None else Pack.open(pack)
    try:
        with open(path, "rb") as stream:
            return version_1.read(stream, pack)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    except (*_DAMAGE, OSError) as error:
        raise FileError(
            f"{path} is not a Situated network, or it is damaged or cut short"
        ) from error
