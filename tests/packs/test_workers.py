"""One process, local processes and a Dask cluster build the same pack."""

import bz2
import random
import subprocess
import sys
from contextlib import ExitStack

import pytest

from situated.common.errors import MissingExtraError
from situated.knowledge.compile.build import build_pack
from situated.knowledge.sources import archives
from situated.knowledge.sources.workers import cluster_workers, local_workers


@pytest.fixture(scope="module")
def sources(tmp_path_factory, samples):
    folder, draw = tmp_path_factory.mktemp("sources"), random.Random(0)
    words = ["".join(draw.choices("bcdfgklmnprtz", k=6)) for _ in range(500)]
    pages = [samples.page(word, " ".join(draw.choices(words, k=60))) for word in words[:120]]
    (folder / "dump.bz2").write_bytes(b"".join(map(bz2.compress, samples.dump(pages))))
    rows = (samples.assertion("IsA", f"/c/en/{word}", "/c/en/tool") for word in words)
    (folder / "facts.csv").write_text("".join(rows))
    return [folder / "facts.csv"], [folder / "dump.bz2"]


@pytest.fixture(scope="module")
def in_one_shard(sources, tmp_path_factory):
    return build_pack(tmp_path_factory.mktemp("pack"), *sources)


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(archives, "SHARD_BYTES", 10_000)
    monkeypatch.setattr(archives, "_PACKED_BYTES", 2_000)


def test_local_processes(sources, in_one_shard, small_shards, tmp_path):
    with local_workers(2) as workers:
        pack = build_pack(tmp_path / "pack", *sources, workers=workers)
    assert (pack.fingerprint, pack.inputs) == (in_one_shard.fingerprint, in_one_shard.inputs)


def test_a_cluster_that_loses_a_worker(sources, in_one_shard, small_shards, tmp_path):
    distributed = pytest.importorskip("distributed")
    dask = pytest.importorskip("dask")
    with ExitStack() as stack:
        # Dask would try for 30 s to reach the dead worker.
        stack.enter_context(dask.config.set({"distributed.comm.timeouts.connect": "3s"}))
        cluster = stack.enter_context(
            distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
        )
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        victim, survivor = (stack.enter_context(subprocess.Popen(command)) for _ in range(2))
        stack.callback(victim.kill)
        stack.callback(survivor.kill)
        cluster.wait_for_workers(2, timeout=120)

        def kill_halfway(step, done, total):
            if step == "Reading dump.bz2" and done > total / 2:
                victim.kill()

        with cluster_workers(cluster.scheduler_address) as workers:
            assert workers.count == 2
            pack = build_pack(tmp_path / "pack", *sources, workers=workers, progress=kill_halfway)
        assert victim.poll() is not None
        assert survivor.poll() is None
    assert (pack.fingerprint, pack.inputs) == (in_one_shard.fingerprint, in_one_shard.inputs)


def test_a_cluster_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtraError, match="dask"), cluster_workers("unused"):
        pass
