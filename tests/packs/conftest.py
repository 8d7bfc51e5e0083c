"""Miniature sources in their real formats, and a local web server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from click.testing import CliRunner

from situated.cli.main import main


class Samples:
    @staticmethod
    def assertion(relation, start, end, weight=1.0):
        details = json.dumps({"dataset": "/d/conceptnet/4/en", "sources": [], "weight": weight})
        return f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{details}\n"

    @staticmethod
    def page(title, text, namespace=0, extra=""):
        body = "<text />" if text is None else f'<text xml:space="preserve">{escape(text)}</text>'
        return (
            f"  <page>\n    <title>{title}</title>\n    <ns>{namespace}</ns>{extra}\n"
            f"    <revision>{body}</revision>\n  </page>\n"
        )

    @staticmethod
    def dump(pages, schema="0.11", language="en"):
        """The header, the pages and the footer, which a multistream dump packs apart."""
        header = (
            f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{schema}/" '
            f'xml:lang="{language}">\n'
            "  <siteinfo><base>https://simple.wikipedia.org/wiki/Main_Page</base></siteinfo>\n"
        )
        return [part.encode() for part in (header, *pages, "</mediawiki>\n")]


@pytest.fixture(scope="session")
def samples():
    return Samples


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def shared_data():
    folder = Path(__file__).parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the third-party data")
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `situated`, with the user's folders inside the test's own."""
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "data" / name)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        self.server.answer(self)

    def reply(self, body, status=200, headers=(), cut_at=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (("Content-Length", len(body)), *headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Set `answer` to a function of the request. `requests` lists their paths and headers."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
