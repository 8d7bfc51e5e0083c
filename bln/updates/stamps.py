"""An observation's track and its time, read alike from Python, logs and HTTP."""

import re
from contextlib import suppress
from datetime import datetime
from numbers import Real

from ...common.errors import InputError

Time = str | float | datetime

# What programs write for an object that is not tracked. As a track, it would merge all of those.
_NO_TRACK = ("", "-", "-1", "na", "n/a", "#n/a", "nan", "none", "null")
# A column of whole numbers that has gaps is often saved as 17.0. But 017 is not 17.
_WHOLE = re.compile(r"(-?\d+)[.,]0")
_SECONDS = re.compile(r"\d+([.,]\d+)?([eE]\+?\d+)?")
_FRACTION = re.compile(r"(?<=:\d\d)[.,](\d+)")
_YEAR_3000 = 32_503_680_000


def is_no_track(value: object) -> bool:
    return str(value).strip().lower() in _NO_TRACK


def track_of(value: object) -> str | None:
    """The id as text, so that 17 and "17" are one track."""
    if value is None:
        return None
    if not isinstance(value, str | int | Real) or isinstance(value, bool):
        raise InputError(f"the track must be text or a number, not {type(value).__name__}")
    # Half of a surrogate pair, which JSON allows, could not be stored.
    text = str(value).strip().encode(errors="backslashreplace").decode()
    text = whole[1] if (whole := _WHOLE.fullmatch(text)) else text
    return None if is_no_track(text) else text


def seconds_of(time: object) -> float:
    """Seconds since 1970. A time without a zone is local."""
    with suppress(ValueError, OverflowError, OSError):
        moment = _read(time.strip()) if isinstance(time, str) else time
        seconds = moment.timestamp() if isinstance(moment, datetime) else moment
        is_number = isinstance(seconds, Real) and not isinstance(seconds, bool)
        if is_number and 0 <= (number := float(seconds)) < _YEAR_3000:  # type: ignore[arg-type]
            return number
    raise InputError(
        f"{time!r:.80} is no time: write it as 2027-01-04T09:30:00Z, or as seconds (not "
        "milliseconds) since 1970"
    )


def _read(text: str) -> float | datetime:
    if _SECONDS.fullmatch(text):
        return float(text.replace(",", "."))
    # Python 3.10 takes neither a Z nor any number of decimals.
    text = _FRACTION.sub(lambda digits: f".{digits[1]:0<6.6}", text)
    return datetime.fromisoformat(re.sub(r"[Zz]$", "+00:00", text))
