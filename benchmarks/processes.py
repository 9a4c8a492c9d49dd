"""Measures a whole process, from its start to its exit."""

import contextlib
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.02


@dataclass(frozen=True)
class Usage:
    wall: float
    """Seconds."""
    cpu: float
    """Seconds, with those of its workers."""
    megabytes: float
    """The sampled peak of resident memory, summed over the process and its workers."""
    output: str
    """What it printed, on both streams."""


def measure(
    arguments: Sequence[str | os.PathLike[str]], environment: Mapping[str, str] | None = None
) -> Usage:
    """Runs a process with `environment` added to ours. Raises if its status is not zero."""
    reaped = _reaped_cpu()
    start = time.perf_counter()
    process = subprocess.Popen(
        arguments,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    root = psutil.Process(process.pid)
    cpu: dict[int, float] = {}
    peak = 0
    with ThreadPoolExecutor(1) as waiter:
        ending = waiter.submit(lambda: (process.communicate()[0], time.perf_counter()))
        while wait([ending], SAMPLE_SECONDS).not_done:
            # Any of them may end between being listed and being read.
            with contextlib.suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                cpu.update({each.pid: sum(each.cpu_times()[:2]) for each in family})
    output, end = ending.result()
    if process.returncode:
        command = " ".join(map(str, arguments))
        raise RuntimeError(f"{command} ended with status {process.returncode}:\n{output}")
    # The system's own count is exact, but Windows keeps none.
    return Usage(end - start, max(_reaped_cpu() - reaped, sum(cpu.values())), peak / 1e6, output)


def _reaped_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system
