"""Timing and reporting, shared by the benchmarks."""

import os
import platform
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path


def seconds_per_call(
    work: Callable[[], object],
    at_least: float = 0.3,
    clock: Callable[[], float] = time.process_time,
) -> float:
    """The mean time of `work`, called for `at_least` seconds and at least once.

    The default clock is CPU time, which other processes disturb least.
    """
    calls, batch, start = 0, 1, clock()
    while True:
        for _ in range(batch):
            work()
        calls += batch
        elapsed = clock() - start
        if elapsed >= at_least:
            return elapsed / calls
        batch = 1 + calls // 4


def duration(seconds: float) -> str:
    for unit, scale in (("us", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def ratio(value: float) -> str:
    return f"{value:,.0f}x" if value >= 10 else f"{value:.2g}x"


def mean_ratio(values: Iterable[float]) -> str:
    return ratio(statistics.geometric_mean(values))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def hardware() -> str:
    processor = _system_value("/proc/cpuinfo", "model name") or platform.machine()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def peak_megabytes() -> float:
    """The most memory that this process has held, on Linux.

    `ru_maxrss` would not do: a child process inherits its parent's figure.
    """
    kibibytes = _system_value("/proc/self/status", "VmHWM") or "nan"
    return float(kibibytes.split()[0]) * 1024 / 1e6


def _system_value(path: str, key: str) -> str | None:
    lines = Path(path).read_text().splitlines() if Path(path).exists() else []
    return next((line.split(":")[1].strip() for line in lines if line.startswith(key)), None)
