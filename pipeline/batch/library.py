"""Converts many takes into one file, or into a folder with a file for each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.batch.inputs import Inputs
from pipeline.batch.job import Job, Outcome, pack_settings
from pipeline.batch.ledger import Ledger
from pipeline.batch.naming import file_names, folder_name, output_names
from pipeline.batch.tally import Tally, counting
from pipeline.batch.workers import Workers
from pipeline.convert import Animation, Options, save
from pipeline.files import folded
from pipeline.targets import Target
from pipeline.terminal import say
from yellowman.errors import UserError
from yellowman.fingerprint import code_fingerprint


@dataclass(frozen=True)
class Batch:
    paths: Sequence[Path]
    """Takes, folders of takes, or patterns."""
    others: Sequence[Path]
    """The target's file and the joint maps: inputs, but not takes."""
    target: Target
    options: Options
    workers: Workers


def convert_into_file(batch: Batch, output: Path) -> None:
    """Every take or none: a file that silently lacked an animation would replace a whole one."""
    inputs = Inputs(batch.paths, batch.others)
    inputs.protect(output)
    if output.suffix.lower() == ".bvh" and len(inputs.takes) > 1:
        remedy = "Write .bam or .glb, or use -o FOLDER --format bvh."
        raise UserError(f"holds only one take. {remedy}", output)
    names = _named(inputs, keep_folders=False)
    results: dict[str, list[Animation]] = {}
    with counting(len(names)) as tally:
        jobs = _jobs(inputs, names, pack_settings(batch.target, batch.options, None), tally)
        for job, outcome in _successes(batch.workers.run(jobs, inputs.sizes()), tally):
            results[job.name] = outcome.animations
            tally.succeed(outcome.lines)
    tally.raise_failures(f", so {output} was not written")
    save(list(_gathered(names, results)), batch.target, output)
    say(f"Wrote {output}")


def convert_into_folder(batch: Batch, folder: Path, suffix: str, overwrite: bool = False) -> None:
    """Takes that are done already are passed over. Failures are raised together, at the end."""
    ledger = Ledger(folder)
    inputs = Inputs(batch.paths, batch.others, ledger.outputs())
    names = _named(inputs, keep_folders=True)
    shelf = _Shelf(folder, suffix, names.values(), inputs, ledger, overwrite)
    with counting(len(names)) as tally:
        jobs = _jobs(inputs, names, pack_settings(batch.target, batch.options, suffix), tally)
        finished = batch.workers.run(shelf.lacking(jobs, tally), inputs.sizes())
        for job, outcome in _successes(finished, tally):
            try:
                shelf.put(job, outcome)
                tally.succeed(outcome.lines)
            except UserError as error:
                tally.fail(error)
    ledger.sweep()
    earlier = f"; {tally.skipped} done already" if tally.skipped else ""
    say(f"Converted {tally.converted} of {tally.total} into {folder}{earlier}.")
    tally.raise_failures()


class _Shelf:
    """The output folder. It refuses at once names that it could not write."""

    def __init__(
        self,
        folder: Path,
        suffix: str,
        names: Iterable[str],
        inputs: Inputs,
        ledger: Ledger,
        overwrite: bool,
    ) -> None:
        self._folder, self._suffix, self._overwrite = folder, suffix, overwrite
        self._inputs, self._ledger = inputs, ledger
        self._claims: dict[str, str] = {}
        """Whose each file is."""
        for name in names:
            inputs.protect(folder / (name + suffix))
            self._claims[folded(name + suffix)] = name
        ledger.check_writable()

    def lacking(self, jobs: Iterable[Job], tally: Tally) -> Iterator[Job]:
        for job in jobs:
            if self._ledger.is_current(job.name, self._cause(job)):
                tally.skip()
            else:
                yield job

    def put(self, job: Job, outcome: Outcome) -> None:
        animations, contents = zip(*outcome.encoded, strict=True)
        paths = [job.name + self._suffix]
        if len(contents) > 1:
            own = folder_name(job.name)
            paths = [f"{own}/{name}{self._suffix}" for name in file_names(animations)]
            for path in paths:
                self._inputs.protect(self._folder / path)
                if self._claims.setdefault(folded(path), job.name) != job.name:
                    raise UserError(f"would share {path} with another take. Rename one.", job.take)
        files = dict(zip(paths, contents, strict=True))
        if not self._overwrite:
            self._ledger.protect(Path(job.take), files)
        self._ledger.write(Path(job.take), job.name, self._cause(job), files)

    @staticmethod
    def _cause(job: Job) -> str:
        return code_fingerprint(Job.__module__) + job.fingerprint()


def _named(inputs: Inputs, keep_folders: bool) -> dict[Path, str]:
    names = output_names(inputs.takes, keep_folders)
    for take, name in names.items():
        if name.rpartition("/")[2] != take.stem:
            say(f"{take} shares its name with another take, so it becomes {name}.")
    return names


def _jobs(inputs: Inputs, names: dict[Path, str], settings: bytes, tally: Tally) -> Iterator[Job]:
    for take, name in names.items():
        try:
            yield Job(str(take), name, inputs.sources(take), settings)
        except UserError as error:
            tally.fail(error)


def _successes(
    finished: Iterable[tuple[Job, Outcome]], tally: Tally
) -> Iterator[tuple[Job, Outcome]]:
    for job, outcome in finished:
        if error := outcome.error:
            place = Path(job.take).parent / error.path if error.path else job.take
            tally.fail(UserError(error.cause, place, error.line))
        else:
            yield job, outcome


def _gathered(names: dict[Path, str], results: dict[str, list[Animation]]) -> Iterator[Animation]:
    """In the order given. A name that is in several files gains that of its own."""
    uses = Counter(each.clip.name for animations in results.values() for each in animations)
    for take, name in names.items():
        for each in results[name]:
            own = each.clip.name
            if own == take.stem:
                own = name
            elif uses[own] > 1:
                own = f"{name}_{own}"
                say(f"{each.clip.name} of {take} shares its name, so it becomes {own}.")
            yield replace(each, clip=replace(each.clip, name=own))
