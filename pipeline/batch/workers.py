"""Runs jobs: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pipeline.batch.cluster import GONE, connected
from pipeline.batch.job import Job, Outcome, run
from yellowman.errors import UserError

_BYTES_A_PROCESS = 12_000_000  # Less than this is converted before another process has started.
_FILE_OVERHEAD = 300_000  # What any file costs, in the same terms.


@dataclass(frozen=True)
class Workers:
    processes: int | None = None
    """By default as many as the work repays, up to one a usable core."""
    scheduler: str | None = None
    """The address of a Dask cluster to use instead."""

    def run(self, jobs: Iterable[Job], sizes: list[int]) -> Iterator[tuple[Job, Outcome]]:
        """As they finish. `sizes` are the bytes of the takes that `jobs` may yield."""
        if self.scheduler:
            with connected(self.scheduler) as (submit, threads):
                yield from _pipelined(submit, iter(jobs), 2 * threads)
        elif (count := self.process_count(sizes)) > 1:
            with closing(_Processes()) as processes:
                yield from _pipelined(processes.submit, iter(jobs), count)
        else:
            yield from ((job, run(job)) for job in jobs)

    def process_count(self, sizes: list[int]) -> int:
        repaid = 1 + (sum(sizes) + _FILE_OVERHEAD * len(sizes)) // _BYTES_A_PROCESS
        count = min(self.processes or repaid, len(sizes))
        if self.processes or count == 1:
            return count
        # It heeds this process's affinity and a container's quota, which os.cpu_count does not.
        from loky import cpu_count  # type: ignore[import-untyped]

        return min(count, cpu_count())


class _Processes:
    """A pool for each process, so that one which dies takes only its own job with it."""

    def __init__(self) -> None:
        self._latest: dict[ProcessPoolExecutor, Future[Outcome]] = {}

    def submit(self, job: Job) -> Future[Outcome]:
        """To an idle process, or else to a new one."""
        for pool in [pool for pool, future in self._latest.items() if future.done()]:
            try:
                self._latest[pool] = pool.submit(run, job)
                return self._latest[pool]
            except BrokenExecutor:
                del self._latest[pool]
        # A child inherits this, and so leaves Ctrl-C to us even while it is starting.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _serve_parent)
            self._latest[pool] = pool.submit(run, job)
        finally:
            signal.signal(signal.SIGINT, handler)
        return self._latest[pool]

    def close(self) -> None:
        for pool in self._latest:
            pool.shutdown(wait=False, cancel_futures=True)


def _serve_parent() -> None:
    """Do not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass it on.

    def watch(parent: Any) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, args=[multiprocessing.parent_process()], daemon=True).start()


def _pipelined(
    submit: Callable[[Job], Future[Outcome]], jobs: Iterator[Job], most: int
) -> Iterator[tuple[Job, Outcome]]:
    """Only `most` takes run at once, and the next start before the last are handed over."""
    running = {submit(job): job for job in islice(jobs, most)}
    while running:
        done = wait(running, return_when=FIRST_COMPLETED).done
        finished = [(running.pop(future), _outcome(future)) for future in done]
        running |= {submit(job): job for job in islice(jobs, len(done))}
        yield from finished


def _outcome(future: Future[Outcome]) -> Outcome:
    if future.cancelled():
        raise UserError(GONE)
    if error := future.exception():
        cause = f"its worker died ({type(error).__name__}), perhaps for lack of memory."
        return Outcome(error=UserError(f"{cause} Run the command again, or split the take."))
    return future.result()
