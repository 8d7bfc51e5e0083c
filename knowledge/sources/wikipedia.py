"""Files of articles: MediaWiki's XML dumps, and WikiExtractor's JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from mwparserfromhell.parser import ParserError

from ...common.errors import FileError
from .archives import Shard, head_of, shards_of
from .articles import Article, Counted, count_words
from .markup import is_disambiguation, prose_of
from .reports import MalformedError, NotWantedError, Progress, Report, Tally, silently
from .workers import Workers

WIKIPEDIA_LICENCE = "CC BY-SA 4.0"

_PAGE_START, _PAGE_END, _DUMP_END = b"<page>", b"</page>", b"</mediawiki>"
_ROOT = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<mediawiki\b[^>]*>")
_LANGUAGE = re.compile(r'xml:lang="([^"]*)"')
_JSON_ARTICLE = re.compile(r'^ *\{.*"text"\s*:', re.MULTILINE)
# Extracts have lost their templates, so a disambiguation page is known by its opening line.
_DISAMBIGUATION_LEAD = re.compile(r"\s*[^\n.]{1,100} (?:may|can) (?:also )?(?:refer to|mean):")


class ArticleSource(NamedTuple):
    """`report` fills as `batches` is read."""

    report: Report
    batches: Iterator[Counted]


def open_articles(path: Path, workers: Workers, progress: Progress) -> ArticleSource:
    """Recognise a file by its content. A folder is WikiExtractor's output, and is one source."""
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
    heads = map(head_of, files)
    if not path.is_dir() and (root := _ROOT.match(head := head_of(path))):
        language = _LANGUAGE.search(root[0])
        if language and not language[1].startswith(("en", "simple")):
            raise FileError(f"{path} is a wiki in '{language[1]}', and packs are in English")
        licence = WIKIPEDIA_LICENCE if "wikipedia.org" in head else "licence not stated"
        report = Report(path.name, "MediaWiki XML", licence)
        shards, read = _whole_dump(path, workers, progress), partial(_count, _pages, _page)
    else:
        for file, head in zip(files, heads, strict=True):
            if not _JSON_ARTICLE.search(head):
                raise FileError(
                    f"{file} is neither a MediaWiki XML dump nor JSON Lines with a title and a "
                    "text on each line, as WikiExtractor writes with --json"
                )
        report = Report(path.resolve().name, "JSON Lines", f"{WIKIPEDIA_LICENCE} if Wikipedia's")
        shards, read = _lines_of(files, workers, progress), partial(_count, _lines, _extract)

    def batches() -> Iterator[Counted]:
        for counted, tally in workers.map(read, shards):
            report.tally.add(tally)
            yield counted
        if not report.tally.kept:
            raise FileError(f"{path} holds no articles: {report.tally.losses()}")

    return ArticleSource(report, batches())


def _whole_dump(path: Path, workers: Workers, progress: Progress) -> Iterator[Shard]:
    for shard in shards_of(path, _PAGE_END, workers, progress):
        yield shard
    # A multistream dump that is cut between two streams is still a sound archive.
    if not shard.content.rstrip().endswith(_DUMP_END):
        raise FileError(f"{path} is cut short: download or copy it again")


def _lines_of(files: list[Path], workers: Workers, progress: Progress) -> Iterator[Shard]:
    for done, file in enumerate(files):
        if len(files) > 1:
            progress("Reading extracted articles", done, len(files))
        yield from shards_of(file, b"\n", workers, silently if len(files) > 1 else progress)


def _count(
    records_of: Callable[[Shard], Iterator[tuple[int, bytes]]],
    read: Callable[[bytes], Article],
    shard: Shard,
) -> tuple[Counted, Tally]:
    tally, articles = Tally(), []
    for line, record in records_of(shard):
        try:
            article = read(record)
            if not any(map(str.isalpha, article.text)):
                raise NotWantedError("empty")
            if article.title.endswith("(disambiguation)"):
                raise NotWantedError("disambiguation")
            articles.append(article)
        except NotWantedError as kind:
            tally.skipped[str(kind)] += 1
        except MalformedError as error:
            tally.reject(f"line {line}", error)
    tally.kept = len(articles)
    return count_words(articles), tally


def _pages(shard: Shard) -> Iterator[tuple[int, bytes]]:
    # Cut out of the root element, a page has no namespace, so every schema reads alike.
    before, *pages = shard.content.split(_PAGE_START)
    line = shard.first_line + before.count(b"\n")
    for page in pages:
        yield line, _PAGE_START + page.partition(_PAGE_END)[0] + _PAGE_END
        line += page.count(b"\n")


def _page(record: bytes) -> Article:
    try:
        page = ElementTree.fromstring(record)
        if page.findtext("ns", "0").strip() != "0":
            raise NotWantedError("other namespaces")
        revisions = [text.text or "" for text in page.iterfind("revision/text")]
        wikitext = revisions[-1] if revisions else ""
        if page.find("redirect") is not None or wikitext.lstrip()[:9].upper() == "#REDIRECT":
            raise NotWantedError("redirects")
        if is_disambiguation(wikitext):
            raise NotWantedError("disambiguation")
        return Article(page.findtext("title", ""), prose_of(wikitext))
    except (ElementTree.ParseError, ParserError, RecursionError) as error:
        raise MalformedError(f"a damaged page ({error})") from error


def _lines(shard: Shard) -> Iterator[tuple[int, bytes]]:
    lines = enumerate(shard.content.split(b"\n"), shard.first_line)
    return ((number, line) for number, line in lines if line.strip())


def _extract(record: bytes) -> Article:
    try:
        fields = json.loads(record)
        article = Article(fields.get("title", ""), fields["text"])
    except (ValueError, KeyError, AttributeError, RecursionError):
        raise MalformedError("not a JSON object with a text") from None
    if not all(isinstance(field, str) for field in article):
        raise MalformedError("the title or the text is not a string")
    if _DISAMBIGUATION_LEAD.match(article.text):
        raise NotWantedError("disambiguation")
    return article
