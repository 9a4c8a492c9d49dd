"""One take's conversion, packed with all that it needs, so that it can run on any machine."""

import hashlib
import pickle
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.convert import Animation, encode, retarget_take
from pipeline.files import read_bytes
from pipeline.takes import companions
from yellowman.errors import UserError


@dataclass(frozen=True)
class Job:
    take: Path
    """Only for messages: a worker may not see this file."""
    files: dict[str, bytes]
    """The take and what it refers to, by name from the take's folder."""
    settings: bytes
    """The pickled target and options."""
    suffix: str | None
    """The format to encode in, or None to return the animations themselves."""

    @classmethod
    def of(cls, take: Path, settings: bytes, suffix: str | None) -> "Job":
        names = [take.name, *companions(take)]
        return cls(take, {name: read_bytes(take.parent / name) for name in names}, settings, suffix)

    def content_hash(self) -> str:
        digests = [(name, hashlib.sha256(data).digest()) for name, data in self.files.items()]
        return hashlib.sha256(ascii(digests).encode()).hexdigest()


@dataclass(frozen=True)
class Outcome:
    lines: list[str] = field(default_factory=list)
    """Figures and notes, to be printed."""
    animations: list[Animation] = field(default_factory=list)
    encoded: dict[str, bytes] = field(default_factory=dict)
    """One file under an empty name; or, where the format holds one animation, one under each name."""
    error: str | None = None


def run(job: Job) -> Outcome:
    """Never raises: one bad take must not stop a library."""
    target, options = pickle.loads(job.settings)
    with tempfile.TemporaryDirectory() as folder:
        try:
            for name, data in job.files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(data)
            animations = retarget_take(Path(folder, job.take.name), target, options)
            lines = [line for animation in animations for line in _describe(animation)]
            if job.suffix is None:
                return Outcome(lines, animations)
            groups = {"": animations}
            if job.suffix == ".bvh" and len(animations) > 1:
                groups = {animation.clip.name: [animation] for animation in animations}
            return Outcome(
                lines, encoded={n: encode(g, target, job.suffix) for n, g in groups.items()}
            )
        except UserError as error:
            place = (
                job.take.parent / Path(error.path).relative_to(folder) if error.path else job.take
            )
            return Outcome(error=str(UserError(error.cause, place, error.line)))
        except Exception as error:
            return Outcome(error=f"{job.take}: could not be converted ({error!r}).")


def _describe(animation: Animation) -> list[str]:
    clip = animation.clip
    size = f"{len(clip)} frame{'s' * (len(clip) > 1)} at {1 / clip.frame_time:.4g} fps"
    return [f"{clip.name}: {size}; {animation.quality}", *(f"  {note}" for note in animation.notes)]
