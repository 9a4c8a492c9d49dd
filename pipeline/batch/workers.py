"""Runs jobs: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

from pipeline.batch.job import Job, Outcome, run
from pipeline.convert import Options
from pipeline.targets import Target
from yellowman.errors import UserError

_BYTES_A_PROCESS = 12_000_000  # Less than this is converted before another process has started.
_FILE_OVERHEAD = 250_000  # What any file costs, in the same terms.
_CONNECT_SECONDS = 10


class Workers:
    def __init__(
        self, target: Target, options: Options, processes: int | None, scheduler: str | None
    ) -> None:
        self.target, self.options = target, options
        self._processes, self._scheduler = processes, scheduler
        if target.gltf:
            target.gltf.armature.document.gather()
        self.settings = pickle.dumps((target, options))

    def run(self, jobs: Iterable[Job], sizes: list[int]) -> Iterator[tuple[Job, Outcome]]:
        """As they finish. `sizes` are the bytes of the takes that `jobs` may yield."""
        work = sum(sizes) + _FILE_OVERHEAD * len(sizes)
        processes = self._processes or min(os.cpu_count() or 1, 1 + work // _BYTES_A_PROCESS)
        processes = min(processes, len(sizes), 61)  # Windows allows no more.
        if self._scheduler:
            with _cluster(self._scheduler) as (executor, threads):
                yield from _pipelined(executor, jobs, 2 * threads)
        elif processes > 1:
            context = multiprocessing.get_context("spawn")
            with ProcessPoolExecutor(processes, context, _serve_parent) as executor:
                yield from _pipelined(executor, jobs, 2 * processes)
        else:
            yield from ((job, run(job)) for job in jobs)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch(parent: Any) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, args=[multiprocessing.parent_process()], daemon=True).start()


def _pipelined(executor: Executor, jobs: Iterable[Job], most: int) -> Iterator[tuple[Job, Outcome]]:
    """Only `most` takes are in memory at once."""
    running: dict[Future[Outcome], Job] = {}

    def finished() -> Iterator[tuple[Job, Outcome]]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job = running.pop(future)
            if error := future.exception():
                raise UserError(
                    f"a worker failed ({error!r}). It may be out of memory, or on a cluster lack"
                    " this version of Yellow Man. Run the command again to go on from here.",
                    job.take,
                )
            yield job, future.result()

    try:
        for job in jobs:
            running[executor.submit(run, job)] = job
            if len(running) >= most:
                yield from finished()
        while running:
            yield from finished()
    finally:
        for future in running:
            future.cancel()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError('--scheduler needs Dask: pip install -e ".[dask]"') from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, _CONNECT_SECONDS)
        except TimeoutError as error:
            raise UserError(f"the Dask scheduler at {address} has no workers.") from error
        yield client.get_executor(pure=False), sum(client.nthreads().values())
