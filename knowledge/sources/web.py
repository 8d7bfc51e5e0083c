"""HTTP with a User-Agent, time-outs, and retries that respect Retry-After."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import urlsplit

import requests
import urllib3

from ...common.errors import InputError, SituatedError

Result = TypeVar("Result")

_LONGEST_WAIT_SECONDS = 300
_CHUNK_BYTES = 65_536
_WIKIMEDIA_DOMAINS = (".wikimedia.org", ".wikipedia.org")


class DownloadError(SituatedError):
    """A server that cannot be reached, or that does not give what was asked for."""


class TransientError(Exception):
    """A failure that another attempt may not have. `wait` is what the server asked for."""

    def __init__(self, reason: str, wait: float = 0.0) -> None:
        super().__init__(reason)
        self.wait = wait


def is_transient(status: object) -> bool:
    return status in (408, 429, 500, 502, 503, 504)


def requires_contact(url: str) -> bool:
    return f".{urlsplit(url).hostname}".rstrip(".").endswith(_WIKIMEDIA_DOMAINS)


@dataclass(frozen=True)
class Web:
    """`contact` is an e-mail or web address, which Wikimedia requires of every client."""

    contact: str | None = None
    timeout: float = 30.0
    attempts: int = 5
    first_wait: float = 1.0

    @cached_property
    def _session(self) -> requests.Session:
        contact = self.contact or "commonsense reasoning for robots"
        if not (contact.isascii() and contact.isprintable()):
            raise InputError(f"a contact must be one line of ASCII, not {contact!r}")
        session = requests.Session()
        agent = f"situated/{version('situated')} ({contact}) requests/{requests.__version__}"
        session.headers["User-Agent"] = agent
        return session

    def get(self, url: str, headers: dict[str, str] | None = None) -> requests.Response:
        """One attempt, for use inside `retry`. The body is not read yet."""
        if requires_contact(url) and not (self.contact or "").strip():
            raise InputError(
                "Wikimedia requires a contact in the User-Agent of every download: "
                "give your e-mail or web address with --contact, or set SITUATED_CONTACT"
            )
        response = self._session.get(url, headers=headers, timeout=self.timeout, stream=True)
        if is_transient(response.status_code):
            response.close()
            wait = urllib3.Retry().get_retry_after(response.raw) or 0.0
            raise TransientError(f"HTTP {response.status_code}", wait)
        return response

    def body(self, response: requests.Response, most_bytes: int) -> bytes:
        content = bytearray()
        for chunk in response.iter_content(_CHUNK_BYTES):
            content += chunk
            if len(content) > most_bytes:
                raise DownloadError(f"{response.url} sent more than {most_bytes:,} bytes")
        return bytes(content)

    def retry(self, url: str, attempt: Callable[[], Result]) -> Result:
        """Repeat `attempt` after each transient failure, with exponential backoff.

        urllib3's `Retry` stops once the headers have arrived. It would miss a streamed body that
        breaks off, and the errors that ConceptNet's API reports inside a 200 response.
        """
        for failures in range(1, self.attempts + 1):
            try:
                return attempt()
            except TransientError as error:
                reason, wait = str(error), error.wait
            except (requests.Timeout, urllib3.exceptions.TimeoutError):
                reason, wait = f"no answer in {self.timeout:g} s", 0.0
            except (ValueError, requests.exceptions.SSLError) as error:  # A bad address, too.
                raise DownloadError(f"cannot fetch {url}: {error}") from error
            except (requests.RequestException, urllib3.exceptions.HTTPError):
                reason, wait = "the connection failed or stalled", 0.0
            if wait > _LONGEST_WAIT_SECONDS:
                raise DownloadError(f"{url} asks us to come back in {wait:,.0f} s ({reason})")
            if failures < self.attempts:
                time.sleep(max(wait, self.first_wait * 2 ** (failures - 1)))
        raise DownloadError(f"gave up on {url} after {self.attempts} attempts: {reason}")


def check_status(response: requests.Response) -> None:
    if not response.ok:
        raise DownloadError(f"{response.url} answered HTTP {response.status_code}")
