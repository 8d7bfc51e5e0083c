"""What a fresh process imports, and how it fares without extras or a place to cache kernels."""

import doctest
import os
import subprocess
import sys
import threading
from pathlib import Path

import numba.core.caching
import pytest

from situated.common.errors import MissingExtraError
from situated.inference import GroundNetwork, exact_kernel, gibbs_kernel, sampler_kernels
from situated.inference.runtime import kernel, thread_map

from .networks import coin

SMALL_QUERIES = """
import sys
from situated.inference import *

kind = Node("Kind", tuple(map(str, range(1000))), (), Table([0.001] * 1000))
rows = Table([[0.3, 0.7]] * 1000)
network = GroundNetwork([kind, *(Node(f"a{i}", BOOLEAN, ("Kind",), rows) for i in range(300))])
for i in range(20):
    infer(network, {f"a{i // 2}": "True"})
print(sorted({"numba", "scipy", "networkx", "pgmpy"} & set(sys.modules)))
"""


def test_small_exact_queries_import_nothing_heavy():
    imported = subprocess.check_output([sys.executable, "-c", SMALL_QUERIES], text=True)
    assert imported.strip() == "[]"


def test_kernels_compile_where_no_cache_can_be_written(monkeypatch):
    def refuse(locator):
        raise PermissionError

    def double(number):
        return 2 * number

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)
    assert kernel("i8(i8)")(double)(21) == 42


def test_kernels_release_the_gil():
    for function in (exact_kernel._run_pieces, gibbs_kernel.run_chain, sampler_kernels.run_blocks):
        assert function.targetoptions["nogil"]


def test_every_core_is_used_by_default(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1, 2}, raising=False)
    # Only three threads at once can pass.
    meeting = threading.Barrier(3, timeout=10)
    with thread_map(None) as shared_map:
        assert sorted(shared_map(lambda _: meeting.wait(), range(3))) == [0, 1, 2]


def test_conversion_without_pgmpy_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pgmpy.factors.discrete", None)
    with pytest.raises(MissingExtraError, match="pgmpy"):
        GroundNetwork([coin("a", 0.5)]).to_pgmpy()


def test_the_examples_in_the_documentation():
    page = Path(__file__).parents[2] / "docs" / "inference.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed
