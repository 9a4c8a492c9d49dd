"""One take's conversion, which can be packed with all that it needs to run on any machine."""

import hashlib
import pickle
import tempfile
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from pipeline.convert import Animation, Options, encode, retarget_take
from pipeline.targets import Target
from yellowman.errors import UserError


@dataclass(frozen=True)
class Job:
    take: str
    """Its path, as text, which any system can unpickle."""
    name: str
    """What its result is called, which no other job's is."""
    digests: dict[str, bytes]
    """Of the take and then of what it refers to, by name from the take's folder."""
    settings: bytes
    """From `pack_settings`."""

    def fingerprint(self) -> str:
        """A hash of the files and the settings."""
        settings = hashlib.sha256(self.settings).digest()
        return hashlib.sha256(ascii([self.digests, settings]).encode()).hexdigest()

    def files(self) -> dict[str, bytes]:
        """For `run_elsewhere`."""
        return {name: (Path(self.take).parent / name).read_bytes() for name in self.digests}


@dataclass(frozen=True)
class Outcome:
    lines: list[str] = field(default_factory=list)
    """Figures and notes, to be printed."""
    animations: list[Animation] = field(default_factory=list)
    """If the settings name no format."""
    encoded: list[tuple[str, bytes]] = field(default_factory=list)
    """If they do: each file, with the name of its first animation. BVH has a file for each."""
    error: UserError | None = None
    """Its path, if it has one, is from the take's folder."""


def pack_settings(target: Target, options: Options, suffix: str | None) -> bytes:
    """`suffix` is the format to encode in, or None to get the animations themselves."""
    if target.gltf and suffix == ".glb":
        target.gltf.armature.document.gather()
    else:
        target = replace(target, gltf=None)
    return pickle.dumps((target, options, suffix))


@lru_cache(maxsize=1)
def _unpack_settings(settings: bytes) -> tuple[Target, Options, str | None]:
    return pickle.loads(settings)


def run(job: Job) -> Outcome:
    """Never raises: one bad take must not stop a library."""
    try:
        return _convert(job)
    except Exception as error:
        return failure(error)


def run_elsewhere(job: Job, files: dict[str, bytes]) -> Outcome:
    """`run`, on a machine that does not see the take."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            for name, data in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(data)
            return run(replace(job, take=str(Path(folder, next(iter(files))))))
    except OSError as error:
        return failure(error)


def failure(error: Exception) -> Outcome:
    return Outcome(error=UserError(f"could not be converted ({error!r})."))


def _convert(job: Job) -> Outcome:
    target, options, suffix = _unpack_settings(job.settings)
    take = Path(job.take)
    try:
        animations = retarget_take(take, target, options)
        lines = [line for each in animations for line in _describe(each, job.name, take.stem)]
        if suffix is None:
            return Outcome(lines, animations)
        groups = [[each] for each in animations] if suffix == ".bvh" else [animations]
        encoded = [(group[0].clip.name, encode(group, target, suffix)) for group in groups]
        return Outcome(lines, encoded=encoded)
    except UserError as error:
        place = Path(error.path or take).relative_to(take.parent).as_posix()
        return Outcome(error=UserError(error.cause, place, error.line))


def _describe(animation: Animation, name: str, stem: str) -> list[str]:
    clip = animation.clip
    label = name if clip.name == stem else f"{name}/{clip.name}"
    size = f"{len(clip)} frame{'s' * (len(clip) > 1)} at {1 / clip.frame_time:.4g} fps"
    return [f"{label}: {size}; {animation.quality}", *(f"  {note}" for note in animation.notes)]
