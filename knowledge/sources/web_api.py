"""The facts about some seed words, from ConceptNet's web API."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from ...common.errors import FileError
from ...common.files import atomic_write, read_text
from ...common.limits import MAX_SEEDS, check_limit
from ..lexicon.words import plain_name
from ..pack.spelling import ARTICLES
from ..pack.wordnet import SYNSET_NAME, WordNet
from .conceptnet import FactSource
from .edges import CONCEPTNET_LICENCE, Assertion, EdgeCollector, Edges
from .reports import MalformedError, NotWantedError, Progress, Report
from .web import DownloadError, TransientError, Web, check_status, is_transient

API_URL = "https://api.conceptnet.io"
SECONDS_PER_REQUEST = 1.0  # The strictest limit that is quoted is 3,600 an hour.
MAX_PAGES_PER_SEED = 1000

_PAGE_EDGES, _PAGE_BYTES = 1000, 50_000_000


@dataclass
class WebApi:
    """Finished seeds wait in `folder` until all are done, so a failed run resumes."""

    folder: Path
    url: str = API_URL
    interval: float = SECONDS_PER_REQUEST
    web: Web = field(default_factory=Web)
    _next_request: float = field(default=0.0, init=False)

    def facts_of(self, seeds: Sequence[str], wordnet: WordNet, progress: Progress) -> FactSource:
        check_limit("seed words", len(seeds), MAX_SEEDS)
        terms = list(dict.fromkeys(_term_of(seed, wordnet) for seed in seeds))
        report = Report(urlsplit(self.url).hostname or "", "ConceptNet API", CONCEPTNET_LICENCE)

        def batches() -> Iterator[Edges]:
            for done, term in enumerate(terms):
                progress("Asking ConceptNet", done, len(terms))
                edges = _collected(term, self._answer(term))
                report.tally.add(edges.tally)
                yield edges
            for term in terms:
                self._saved(term).unlink(missing_ok=True)
            if not report.tally.kept:
                raise DownloadError(f"{self.url} has no English facts: {report.tally.losses()}")

        return FactSource(report, batches())

    def _saved(self, term: str) -> Path:
        return self.folder / f"{hashlib.sha256(f'{self.url} {term}'.encode()).hexdigest()}.json"

    def _answer(self, term: str) -> list[Any]:
        """All of a term's edges. Nothing is saved unless every page arrived and there are some."""
        if self._saved(term).exists():
            return json.loads(read_text(self._saved(term)))
        if edges := [edge for page in self._pages(term) for edge in page]:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise FileError(f"cannot write {self.folder}: {error.strerror}") from error
            with atomic_write(self._saved(term)) as stream:
                stream.write(json.dumps(edges).encode())
        return edges

    def _pages(self, term: str) -> Iterator[list[Any]]:
        path, seen = f"/c/en/{quote(term, safe='')}?limit={_PAGE_EDGES}", set[str]()
        while path not in seen and len(seen) < MAX_PAGES_PER_SEED:
            seen.add(path)
            url = self.url.rstrip("/") + path
            edges, following = self.web.retry(url, partial(self._page, url, len(seen) == 1))
            yield edges
            if following is None:
                return
            # Whatever host the link names, the next page is asked of the same one.
            link = urlsplit(following)
            path = f"/{link.path.lstrip('/')}?{link.query}"
        raise DownloadError(f"the pages of '{term}' at {self.url} never end")

    def _page(self, url: str, is_first: bool) -> tuple[list[Any], str | None]:
        """A page's edges, and the link to the next."""
        time.sleep(max(self._next_request - time.monotonic(), 0))
        self._next_request = time.monotonic() + self.interval
        with self.web.get(url, {"Accept": "application/json"}) as response:
            body = self.web.body(response, _PAGE_BYTES)
        try:
            page = json.loads(body)
            if error := page.get("error"):
                status = error.get("status")
                if status == 404 and is_first:  # How the API says that it lacks a term.
                    return [], None
                if is_transient(status):
                    raise TransientError(f"error {status} in the answer")
                raise DownloadError(f"{url} answered with error {status}: {error.get('details')}")
            check_status(response)
            edges, following = page["edges"], page.get("view", {}).get("nextPage")
            if isinstance(edges, list) and isinstance(following, str | None):
                return edges, following
        except (ValueError, KeyError, AttributeError, RecursionError):
            check_status(response)
        raise TransientError("the answer is not a page of ConceptNet's API")


def _term_of(seed: str, wordnet: WordNet) -> str:
    pinned = SYNSET_NAME.fullmatch(seed.strip())
    phrase = plain_name(pinned[1] if pinned else seed)
    # ConceptNet files a term without its articles, and without a leading "to".
    words = (wordnet.lemma(phrase) or phrase).split()
    kept = dropwhile(lambda word: word == "to", (word for word in words if word not in ARTICLES))
    return "_".join(kept) or "_".join(words)


def _collected(term: str, edges: list[Any]) -> Edges:
    collector = EdgeCollector()
    if not edges:
        collector.tally.skipped[f"unknown seed {term}"] += 1
    for edge in edges:
        try:
            relation, start, end = (edge[key]["@id"] for key in ("rel", "start", "end"))
            collector.add(Assertion(relation, start, end, float(edge["weight"])))
        except NotWantedError as kind:
            collector.tally.skipped[str(kind)] += 1
        except MalformedError as error:
            collector.tally.reject(term, error)
        except (KeyError, TypeError, ValueError, AttributeError):
            collector.tally.reject(term, "an edge without a relation, two terms and a weight")
    return collector.edges()
