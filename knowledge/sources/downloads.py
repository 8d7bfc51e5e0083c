"""Finding ConceptNet's and Wikipedia's dumps, and downloading them resumably."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from urllib3.exceptions import HTTPError

from ...common.errors import FileError, InputError
from ...common.files import exclusive_access
from .reports import Progress
from .web import DownloadError, Web, check_status

CONCEPTNET_URL = (
    "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz"
)
CONCEPTNET_SHA256 = "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e"
WIKIPEDIA_CHECKSUMS = "https://dumps.wikimedia.org/{wiki}/latest/{wiki}-latest-sha1sums.txt"

_ALGORITHM_OF_LENGTH = {40: "sha1", 64: "sha256"}
_CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_LISTED_DUMP = re.compile(rf"^({_CHECKSUM.pattern}) +\*?(?:\./)?(\w[\w.-]*\.xml\.bz2)\s*$", re.M)
_WHOLE_DUMP = re.compile(r"\w+-(\d{8})-pages-articles-multistream\.xml\.bz2")
_DATED_DUMP = re.compile(r"\w+-\d{8}-")
_LIST_BYTES = 10_000_000
_CHUNK_BYTES = 65_536


class Download(NamedTuple):
    """`checksum` is a SHA-1 or a SHA-256, in hexadecimal."""

    url: str
    checksum: str


def wikipedia_dumps(checksums_url: str, web: Web) -> list[Download]:
    """The articles' files in one of Wikimedia's lists of checksums, of the old or the new sort."""

    def read() -> str:
        with web.get(checksums_url) as response:
            check_status(response)
            return web.body(response, _LIST_BYTES).decode(errors="replace")

    listed = _LISTED_DUMP.findall(web.retry(checksums_url, read))
    for checksum, name in listed:
        if whole := _WHOLE_DUMP.fullmatch(name):
            # "latest" moves on, perhaps in the middle of a download, and a dated folder does not.
            folder = checksums_url.replace("/latest/", f"/{whole[1]}/")
            return [Download(urljoin(folder, name), checksum)]
    # The monthly exports list nothing but their parts.
    parts = [(checksum, name) for checksum, name in listed if not _DATED_DUMP.match(name)]
    if not parts:
        raise DownloadError(f"{checksums_url} lists no finished dump of articles")
    return [Download(urljoin(checksums_url, name), checksum) for checksum, name in parts]


def download(wanted: Download, folder: Path, web: Web, progress: Progress) -> Path:
    """The checked file. One that is there already is kept, and a partial one is continued."""
    checksum = wanted.checksum.lower()
    if not _CHECKSUM.fullmatch(checksum):
        raise InputError(f"'{wanted.checksum}' is not a SHA-256 or a SHA-1 checksum")
    name = re.sub(r"[^\w.-]|^\.", "_", urlsplit(wanted.url).path.rpartition("/")[2]) or "download"
    path = folder / checksum[:16] / name
    partial = path.with_name(f"{name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with exclusive_access(path.parent):
            if path.exists() and _matches(path, checksum, progress):
                return path
            partial.touch()
            while not web.retry(wanted.url, lambda: _more(wanted, partial, web, progress)):
                pass
            if not _matches(partial, checksum, progress):
                partial.unlink()
                raise DownloadError(f"{wanted.url} does not match its checksum, and was discarded")
            return partial.replace(path)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error


def _more(wanted: Download, partial: Path, web: Web, progress: Progress) -> bool:
    """Add to the file, and say whether it is complete. A break after progress is no failure."""
    had = partial.stat().st_size
    headers = {"Accept-Encoding": "identity", **({"Range": f"bytes={had}-"} if had else {})}
    with web.get(wanted.url, headers) as response:
        if response.status_code == 416:  # There is nothing after what we have.
            return True
        check_status(response)
        start = had if response.status_code == 206 else 0
        length = response.headers.get("Content-Length", "")
        total = start + int(length) if length.isdigit() else None
        with open(partial, "ab" if start else "wb") as stream:
            try:
                for chunk in response.raw.stream(_CHUNK_BYTES, decode_content=False):
                    stream.write(chunk)
                    progress(f"Downloading {partial.stem}", stream.tell(), total)
            except HTTPError:
                if stream.tell() <= had:
                    raise
                return False
    return True


def _matches(path: Path, checksum: str, progress: Progress) -> bool:
    digest, size = hashlib.new(_ALGORITHM_OF_LENGTH[len(checksum)]), path.stat().st_size
    with open(path, "rb") as stream:
        while chunk := stream.read(16 * _CHUNK_BYTES):
            digest.update(chunk)
            progress(f"Checking {path.name.removesuffix('.part')}", stream.tell(), size)
    return digest.hexdigest() == checksum
