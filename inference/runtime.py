"""Compiling kernels, and running them on several threads."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from .cpfs import Integers


def kernel(
    signature: str, is_helper: bool = False
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compile a function now, to run without the GIL, and cache it on disk where possible.

    A helper may be called only from other kernels.
    """
    from numba import njit

    def compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
        options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
        # Wrappers take much of the time to compile, and a helper of other kernels needs none.
        options["no_cpython_wrapper"] = is_helper
        try:
            return njit(signature, cache=True, **options)(function)
        except (RuntimeError, OSError):
            # Neither the installation nor the user's cache folder can be written.
            return njit(signature, **options)(function)

    return compile_kernel


def integer_rows(rows: Sequence[Sequence[int]], width: int) -> Integers:
    """Records as the two-dimensional array that a kernel reads, even when there are none."""
    return np.array(rows, np.int64).reshape(-1, width)


@contextmanager
def thread_map(threads: int | None) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` that uses `threads` threads, or one for each core that the process may use."""
    if threads is None:
        has_affinity = hasattr(os, "sched_getaffinity")
        threads = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    if threads == 1:
        yield map
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        yield pool.map
