"""Where the map steps of a build run: in this process, on local cores, or on a Dask cluster."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from ...common.errors import InputError, MissingExtraError, SituatedError
from ...common.limits import check_limit

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_PROCESSES = 256
_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60


class WorkerError(SituatedError):
    """The processes or the cluster that a build runs on failed, through no fault of its input."""


@dataclass(frozen=True)
class Workers:
    """With no executor, the work is done in this process."""

    executor: Executor | None = None
    count: int = 1

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in the order of `items`, which are drawn only a little ahead of the workers."""
        if self.executor is None:
            yield from map(function, items)
            return
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(self.executor.submit(function, item))
            if len(pending) > 2 * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def local_workers(count: int | None = None) -> Iterator[Workers]:
    """`count` processes, or one for each core."""
    count = count or min(os.cpu_count() or 1, MAX_PROCESSES)
    check_limit("worker processes", count, MAX_PROCESSES)
    if count == 1:
        yield Workers()
        return
    # A fork would copy the locks that the progress bar's thread holds.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield Workers(pool, count)
    except BrokenExecutor as error:
        raise WorkerError("a worker process died, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it even if it is killed."""

    def exit_after(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(
        target=exit_after, args=[multiprocessing.parent_process()], daemon=True
    ).start()


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler. It gives a lost worker's shards to the others."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError as error:
        raise MissingExtraError("Building on a cluster", "dask") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    # The last two are how Dask reports a machine on which Situated is not installed.
    failures = (
        *(KilledWorker, CancelledError, ClosedClientError, OSError, asyncio.TimeoutError),
        *(ImportError, RuntimeError),
    )
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except failures as error:
            raise WorkerError(f"the Dask cluster at {address} failed: {error}") from error
