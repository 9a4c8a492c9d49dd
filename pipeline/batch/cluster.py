"""Connects to a Dask cluster, which need share no disk with us."""

import logging
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from pipeline.batch.job import Job, Outcome, failure, run
from yellowman.errors import UserError
from yellowman.fingerprint import code_fingerprint

GONE = "the cluster has gone. Run the command again to go on from here."

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60  # An adaptive cluster may have to start one.


@contextmanager
def connected(address: str) -> Iterator[tuple[Callable[[Job], Future[Outcome]], int]]:
    """Yields a way to submit a job, and how many threads the cluster has."""
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError('--scheduler needs Dask: pip install -e ".[dask]"') from error
    # Our messages say what its tracebacks would, and jobs are large on purpose.
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        cause = f"no Dask scheduler answers at {address} ({error})."
        raise UserError(f"{cause} Give an address like tcp://HOST:8786.") from error
    with client:
        _check(client, address)
        executor = client.get_executor(pure=False)

        def submit(job: Job) -> Future[Outcome]:
            if client.status != "running":
                raise UserError(GONE)
            try:
                packed = job.packed()
            except OSError as error:  # It has gone since it was found.
                return executor.submit(failure, error)
            return executor.submit(run, packed)

        yield submit, sum(client.nthreads().values())


def _check(client: Any, address: str) -> None:
    """A result is recorded as our code's, so every machine must run the same."""
    try:
        client.wait_for_workers(1, _WORKER_SECONDS)
    except TimeoutError as error:
        raise UserError(f"the Dask scheduler at {address} has no workers. Start one.") from error
    theirs = client.run(code_fingerprint, Job.__module__, on_error="return")
    try:
        theirs[address] = client.run_on_scheduler(code_fingerprint, Job.__module__)
    except ImportError:
        theirs[address] = None
    if odd := [name for name, code in theirs.items() if code != code_fingerprint(Job.__module__)]:
        raise UserError(
            f"this version of Yellow Man is not what runs at {', '.join(odd)}."
            " Install it on the scheduler and on every worker."
        )
