"""Downloads and the web API, against a local server."""

import bz2
import gzip
import hashlib
import json
import random
import re
import time
from dataclasses import replace

import pytest

from situated.common.errors import InputError
from situated.knowledge import Pack
from situated.knowledge.sources.downloads import (
    WIKIPEDIA_CHECKSUMS,
    Download,
    download,
    wikipedia_dumps,
)
from situated.knowledge.sources.reports import silently
from situated.knowledge.sources.web import DownloadError, Web, requires_contact
from situated.knowledge.sources.web_api import WebApi

IMPATIENT = Web(attempts=3, first_wait=0.001)
CONTENT = random.Random(0).randbytes(300_000)
UNKNOWN = {"edges": [], "error": {"status": 404, "details": "not a node in ConceptNet"}}


def in_turn(*answers):
    """Gives each answer once, and the last one ever after."""
    queue = list(answers)
    return lambda request: (queue.pop(0) if len(queue) > 1 else queue[0])(request)


def replying(*arguments, **options):
    return lambda request: request.reply(*arguments, **options)


def in_ranges(cut_at=None):
    def answer(request):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        status = 416 if start >= len(CONTENT) else 206 if start else 200
        request.reply(CONTENT[start:], status, cut_at=cut_at)

    return answer


@pytest.fixture
def fetch(server, tmp_path):
    wanted = Download(f"{server.url}/dump.gz", hashlib.sha256(CONTENT).hexdigest())
    return lambda: download(wanted, tmp_path, IMPATIENT, silently)


def test_a_download_continues_where_it_broke_off_and_is_not_repeated(server, fetch):
    server.answer = in_ranges(cut_at=70_000)
    assert fetch().read_bytes() == fetch().read_bytes() == CONTENT
    ranges = [headers["Range"] for _, headers in server.requests]
    assert ranges == [None, *(f"bytes={70_000 * part}-" for part in (1, 2, 3, 4))]
    assert re.fullmatch(r"situated/\S+ \(.+\) requests/\S+", server.requests[0][1]["User-Agent"])


@pytest.mark.parametrize("later", [in_ranges(), replying(CONTENT)], ids=["ranges", "no ranges"])
def test_a_failed_download_is_finished_by_the_next_run(server, fetch, tmp_path, later):
    server.answer = in_turn(in_ranges(cut_at=100_000), replying(b"", 503))
    with pytest.raises(DownloadError, match=r"dump\.gz after 3 attempts: HTTP 503"):
        fetch()
    assert not list(tmp_path.rglob("dump.gz"))
    server.answer = later
    assert fetch().read_bytes() == CONTENT
    assert server.requests[-1][1]["Range"] == "bytes=100000-"


def test_a_wrong_file_is_discarded(server, fetch, tmp_path):
    server.answer = replying(b"<html>Please log in</html>")
    with pytest.raises(DownloadError, match=r"dump\.gz does not match its checksum"):
        fetch()
    assert not list(tmp_path.rglob("dump.gz*"))


def test_the_parts_of_a_monthly_export(server):
    names = ["enwiki-2026-11-01-p1p9.xml.bz2", "enwiki-2026-11-01-p10p99.xml.bz2"]
    listed = [*names, "../outside.xml.bz2"]
    server.answer = replying("".join(f"{'a' * 64}  {name}\n" for name in listed).encode())
    found = wikipedia_dumps(f"{server.url}/bzip2/SHA256SUMS", IMPATIENT)
    assert found == [Download(f"{server.url}/bzip2/{name}", "a" * 64) for name in names]


def test_a_contact_cannot_add_a_header(server):
    with pytest.raises(InputError, match="one line"):
        Web("me\r\nX-Other: 1").get(server.url)


def test_fetch_builds_a_pack_in_the_data_folder(run, server, samples, tmp_path):
    facts = gzip.compress(samples.assertion("UsedFor", "/c/en/zorb", "/c/en/frying", 2).encode())
    dump = b"".join(map(bz2.compress, samples.dump([samples.page("Zorb", "It is a quux.")])))
    name = "simplewiki-20261101-pages-articles-multistream.xml.bz2"
    listed = f"{'0' * 40}  simplewiki-20261101-pages-meta-current.xml.bz2\n"
    files = {
        "/facts.csv.gz": facts,
        "/simplewiki/latest/sums.txt": f"{listed}{hashlib.sha1(dump).hexdigest()}  {name}".encode(),
        f"/simplewiki/20261101/{name}": dump,
    }
    server.answer = lambda request: request.reply(files[request.path])
    result = run(
        *("data", "fetch", "--json", "--workers", 1, "--contact", "lab@example.org"),
        *("--conceptnet-url", f"{server.url}/facts.csv.gz"),
        *("--conceptnet-checksum", hashlib.sha256(facts).hexdigest()),
        *("--wikipedia-url", f"{server.url}/simplewiki/latest/sums.txt"),
    )
    pack = Pack.open(tmp_path / "data" / "situated" / "packs" / "simplewiki")
    assert json.loads(result.stdout)["fingerprint"] == pack.fingerprint
    assert list(map(str, pack.facts.about("zorb"))) == ["zorb UsedFor fry"]
    assert pack.relatedness("zorb", "quux") == pytest.approx(1)
    assert all("(lab@example.org)" in headers["User-Agent"] for _, headers in server.requests)


def page(*ends, following=None):
    edges = [
        {"rel": {"@id": "/r/UsedFor"}, "start": {"@id": "/c/en/zorb/n"}, "end": {"@id": end}}
        | {"weight": 2.0}
        for end in ends
    ]
    return replying({"edges": edges, **({"view": {"nextPage": following}} if following else {})})


@pytest.fixture
def api(server, tmp_path):
    return WebApi(tmp_path / "api", server.url, 0.0, IMPATIENT)


def ask(api, *seeds):
    source = api.facts_of(seeds, Pack.open().wordnet, silently)
    ends = [edges.terms[end] for edges in source.batches for end in edges.rows["end"]]
    return ends, source.report.tally


def test_every_page_is_read_at_the_given_rate(server, api):
    server.answer = in_turn(
        page("/c/en/fry", "/c/fr/frire", following="/c/en/frying_pan?offset=2&limit=2"),
        page("/c/en/cook"),
        replying(UNKNOWN),
    )
    start = time.monotonic()
    ends, tally = ask(replace(api, interval=0.1), "FryingPans", "frying_pan.n.01", "a/b?c")
    assert time.monotonic() - start >= 2 * 0.1
    assert ends == ["fry", "cook"]
    assert tally.skipped == {"other languages": 1, "unknown seed b_c": 1}
    assert [path for path, _ in server.requests] == [
        "/c/en/frying_pan?limit=1000",
        "/c/en/frying_pan?offset=2&limit=2",
        "/c/en/b_c?limit=1000",
    ]


def test_it_waits_as_long_as_the_server_asks(server, api):
    server.answer = in_turn(replying(b"", 429, [("Retry-After", 1)]), page("/c/en/fry"))
    start = time.monotonic()
    assert ask(api, "zorb")[0] == ["fry"]
    assert time.monotonic() - start >= 1


FAILURES = {
    "HTTP 502": replying(b"Bad Gateway", 502),
    "HTTP 404": replying(b"<html>Not found</html>", 404),
    "error 500": replying({"edges": [], "error": {"status": 500}}),
    "error 400": replying({"edges": [], "error": {"status": 400}}),
    "not a page": replying(b"<html>Maintenance</html>"),
    "come back": replying(b"", 429, [("Retry-After", 86_400)]),
    "connection failed": replying({"edges": []}, cut_at=5),
    "no answer": lambda request: time.sleep(0.5),
    "never end": page("/c/en/fry", following="/c/en/quux?offset=1"),
    "error 404": in_turn(page("/c/en/fry", following="/c/en/quux?offset=1"), replying(UNKNOWN)),
}


@pytest.mark.parametrize("complaint", FAILURES)
def test_a_failure_is_never_kept_as_no_facts(server, api, complaint):
    server.answer = page("/c/en/fry")
    next(api.facts_of(["zorb"], Pack.open().wordnet, silently).batches)
    server.answer = FAILURES[complaint]
    hasty = replace(IMPATIENT, timeout=0.1) if complaint == "no answer" else IMPATIENT
    with pytest.raises(DownloadError, match=complaint):
        ask(replace(api, web=hasty), "zorb", "quux")
    server.answer = page("/c/en/boil")
    assert ask(api, "zorb", "quux")[0] == ["fry", "boil"]  # The first seed is not asked again.
    assert not list(api.folder.iterdir())


def test_real_responses(server, api, shared_data):
    paths = [shared_data / "conceptnet" / f"api-{name}.json" for name in ("paged", "one-page")]
    server.answer = in_turn(*(replying(path.read_bytes()) for path in paths))
    edges = [edge for path in paths for edge in json.loads(path.read_bytes())["edges"]]
    english = [e for e in edges if e["start"].get("language") == e["end"].get("language") == "en"]
    ends, tally = ask(api, "acceptable")
    assert (len(ends), tally.malformed) == (len(english), 0)


def test_a_build_from_the_api(run, server, tmp_path):
    server.answer = page("/c/en/frying")
    source = ("--api-seeds", "zorb", "--api-url", server.url)
    assert run("data", "build", *source, "--replace-facts", "-o", tmp_path / "pack").exit_code == 0
    assert list(map(str, Pack.open(tmp_path / "pack").facts.about("zorb"))) == ["zorb UsedFor fry"]


def test_the_api_is_asked_without_a_leading_to(server, api):
    server.answer = page("/c/en/fry")
    ask(api, "to zorb the quux", "zorb to quux", "to")
    terms = [path.removeprefix("/c/en/").partition("?")[0] for path, _ in server.requests]
    assert terms == ["zorb_quux", "zorb_to_quux", "to"]


def test_only_wikimedia_requires_a_contact():
    assert requires_contact(WIKIPEDIA_CHECKSUMS.format(wiki="simplewiki"))
    assert not requires_contact("https://mirror.example/dumps.wikimedia.org")
    assert not requires_contact("https://notwikimedia.org/")


@pytest.mark.parametrize("contact", [(), ("--contact", " ")])
def test_nothing_is_downloaded_until_a_contact_is_given(run, server, monkeypatch, contact):
    monkeypatch.delenv("SITUATED_CONTACT", raising=False)
    monkeypatch.setattr("situated.knowledge.sources.web._WIKIMEDIA_DOMAINS", (".127.0.0.1",))
    urls = ("--conceptnet-url", f"{server.url}/facts.gz", "--wikipedia-url", f"{server.url}/sums")
    result = run("data", "fetch", "--workers", 1, *urls, *contact)
    assert (result.exit_code, server.requests) == (1, [])
    assert "--contact" in result.output
