import json
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests

from situated.bln import build

SITUATED = [sys.executable, "-c", "from situated.cli.main import main; main()"]


class Service:
    """A real `situated serve` process, and a client of it."""

    def __init__(self, process, path):
        self.process, self.path = process, path
        self.url = json.loads(process.stdout.readline())["url"]

    def send(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, timeout=60, **options)

    def get(self, path, **options):
        return self.send("GET", path, **options)

    def post(self, path, **body):
        return self.send("POST", path, json=body)


@contextmanager
def _serving(path, *options):
    pytest.importorskip("fastapi")
    source = ["-n", str(path)] if path else []
    command = [*SITUATED, "serve", "--port", "0", "--json", *source, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield Service(process, path)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def home():
    return build(["frying pan", "saucepan", "sock", "knife"], "house")


@pytest.fixture(scope="session")
def service(home, tmp_path_factory):
    """For tests that leave the network as it is."""
    path = tmp_path_factory.mktemp("service") / "home.bln"
    home.save(path)
    with _serving(path) as running:
        yield running


@pytest.fixture(scope="session")
def locked():
    """A service with a token and no file."""
    token = "a-token-for-the-tests"
    with _serving(None, "--token", token, "--allow-host", "Robot.test") as running:
        running.token = token
        yield running
