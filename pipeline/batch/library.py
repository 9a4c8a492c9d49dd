"""Converts many takes into one file, or into a folder with a file for each."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pipeline.batch.job import Job
from pipeline.batch.ledger import Ledger
from pipeline.batch.naming import file_names, output_names
from pipeline.batch.workers import Workers
from pipeline.convert import Animation, encode, save
from pipeline.takes import find_takes
from pipeline.terminal import say
from yellowman.errors import UserError
from yellowman.fingerprint import code_fingerprint


def convert_into_file(paths: Sequence[Path], output: Path, workers: Workers, target: Path) -> bool:
    """Every take or none: a file that silently lacked an animation would replace a whole one."""
    found = find_takes(paths, ignore={output.resolve()})
    _Inputs([*paths, *found, target]).protect(output)
    if output.suffix.lower() == ".bvh" and len(found) > 1:
        raise UserError(
            "holds only one take. Write .bam or .glb, or use -o FOLDER --format bvh.", output
        )
    names = _announced(output_names(found, keep_folders=False))
    failures: list[str] = []
    results: dict[Path, list[Animation]] = {}
    with _progress(len(found)) as advance:
        jobs = _jobs(list(found), workers, None, failures, advance)
        for job, outcome in workers.run(jobs, _sizes(list(found))):
            _report(outcome.lines, outcome.error, failures)
            results[job.take] = outcome.animations
            advance()
    if failures:
        _summarise(failures, len(found), f"{output} was not written.")
        return False
    animations = []
    for take, name in names.items():
        for each in results[take]:
            own = name if each.clip.name == take.stem else each.clip.name
            animations.append(replace(each, clip=replace(each.clip, name=own)))
    save(animations, workers.target, output)
    say(f"Wrote {output}")
    return True


def convert_into_folder(
    paths: Sequence[Path], folder: Path, suffix: str, workers: Workers, target: Path
) -> bool:
    """Takes that are done already are passed over. Returns whether all succeeded."""
    ledger = Ledger(folder)
    found = find_takes(paths, ignore=ledger.outputs() | {target.resolve()})
    names = _announced(output_names(found, keep_folders=True))
    inputs = _Inputs([*found, target])
    for name in names.values():
        inputs.protect(folder / (name + suffix))
    target_bytes = encode([], workers.target, ".glb")
    shared = (code_fingerprint(__name__), workers.options, workers.target.rig.mapping, suffix)
    settings = hashlib.sha256(ascii((*shared, workers.target.bvh_joints)).encode() + target_bytes)

    def cause(job: Job) -> str:
        return settings.hexdigest() + job.content_hash()

    failures: list[str] = []
    claimed = {(name + suffix).casefold() for name in names.values()}
    converted = 0
    with _progress(len(found)) as advance:
        waiting = []
        for job in _jobs(list(found), workers, suffix, failures, advance):
            advance() if ledger.is_current(
                names[job.take] + suffix, cause(job)
            ) else waiting.append(job.take)
        done_before = len(found) - len(waiting) - len(failures)
        for job, outcome in workers.run(
            _jobs(waiting, workers, suffix, failures, advance), _sizes(waiting)
        ):
            name = names[job.take]
            _report(outcome.lines, outcome.error, failures)
            files = {name + suffix: data for data in outcome.encoded.values()}
            if len(outcome.encoded) > 1:
                parts = [f"{name}/{part}{suffix}" for part in file_names(list(outcome.encoded))]
                files = dict(zip(parts, outcome.encoded.values(), strict=True))
                if any(part.casefold() in claimed or folder / part in inputs for part in parts):
                    failures.append(f"{job.take}: the folder {name} is another take's. Rename one.")
                    files = {}
            if files:
                ledger.write(name + suffix, cause(job), files)
                converted += 1
            advance()
    say(
        f"Converted {converted} of {len(found)} into {folder}"
        + f"; {done_before} were done already" * bool(done_before)
        + "."
    )
    if failures:
        _summarise(failures, len(found), "")
    return not failures


class _Inputs:
    """Files that must never be written, under whatever name or link."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._identities = {self._identity(path) for path in paths if path.exists()}

    def __contains__(self, path: Path) -> bool:
        return path.exists() and self._identity(path) in self._identities

    def protect(self, output: Path) -> None:
        if output in self:
            raise UserError("is an input too, and would be overwritten. Write elsewhere.", output)

    @staticmethod
    def _identity(path: Path) -> tuple[int, int | Path]:
        status = path.stat()
        return status.st_dev, status.st_ino or path.resolve()


def _announced(names: dict[Path, str]) -> dict[Path, str]:
    for take, name in names.items():
        if name.rpartition("/")[2] != take.stem:
            say(f"{take} shares its name with another take, so it becomes {name}.")
    return names


def _sizes(takes: list[Path]) -> list[int]:
    return [take.stat().st_size if take.is_file() else 0 for take in takes]


def _jobs(
    takes: list[Path],
    workers: Workers,
    suffix: str | None,
    failures: list[str],
    advance: Callable[[], None],
) -> Iterator[Job]:
    for take in takes:
        try:
            yield Job.of(take, workers.settings, suffix)
        except UserError as error:
            failures.append(str(error))
            advance()


def _report(lines: list[str], error: str | None, failures: list[str]) -> None:
    if error:
        failures.append(error)
    for line in lines:
        say(line)


def _summarise(failures: list[str], total: int, consequence: str) -> None:
    if total == 1:
        say(f"error: {failures[0]}", error=True)
        return
    say(f"error: {len(failures)} of {total} takes failed. {consequence}".strip(), error=True)
    for failure in sorted(failures):
        say(f"  {failure}", error=True)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    if total == 1:
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("Retargeting", total=total)
        yield lambda: bar.advance(task)
