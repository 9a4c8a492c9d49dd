"""Opens a take in any format that we read."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

import numpy as np

from pipeline.files import composed, folded
from pipeline.limits import check_fps
from pipeline.motion.clip import Clip
from pipeline.motion.mapping import map_joints
from pipeline.motion.normalise import Take, facing_forward, normalise
from pipeline.motion.space import AXES
from yellowman.errors import UserError

TAKE_SUFFIXES = (".bvh", ".amc", ".glb", ".gltf")

_ADVICE = {
    ".fbx": (
        "FBX is a closed format that we do not read. Convert it to glTF first: in Blender, use"
        " File > Import > FBX and then File > Export > glTF 2.0, or run FBX2glTF --binary on it."
    ),
    **dict.fromkeys((".vrm", ".vrma"), "is glTF under another name. Copy it to a .glb file."),
    **dict.fromkeys(
        (".blend", ".dae", ".usd", ".usdz"),
        "is in a format that we do not read. Export it as glTF 2.0, from Blender for example.",
    ),
    **dict.fromkeys(
        (".c3d", ".trc"), "holds markers, not joints. Solve it to a skeleton, and export BVH."
    ),
}


@dataclass(frozen=True)
class Reading:
    """Corrections to what a take's file says, or to what is guessed about it."""

    fps: float | None = None
    """The true frame rate."""
    up: str | None = None
    """The up axis, such as "+Z"."""
    joints: Mapping[str, str] = field(default_factory=dict)
    """Joint names by humanoid bone."""
    frames: slice | None = None
    """The frames to use, counted from 0 as the file has them."""
    animation: str | None = None
    """The one animation to use, of a file that has several."""

    def __post_init__(self) -> None:
        check_fps(self.fps)
        if self.frames and self.frames.step not in (None, 1):
            raise UserError("a frame range has no step. Set the frame rate instead.")
        if self.up is not None:
            axis = self.up.upper().rjust(2, "+")
            if axis not in AXES:
                raise UserError(f"the up axis is one of X, Y, Z, -X, -Y and -Z, not {self.up!r}.")
            object.__setattr__(self, "up", axis)

    def timed(self, clip: Clip) -> Clip:
        return replace(clip, frame_time=1 / self.fps) if self.fps else clip


def load_takes(path: Path, reading: Reading | None = None) -> list[Take]:
    """One take for each animation in the file: mapped, levelled and with contacts."""
    reading = reading or Reading()
    clips, stated_up = read_clips(path, reading.fps)
    takes = []
    with blaming(path):
        names = [composed(clip.name) for clip in clips]
        if not names:
            raise UserError("has no animations.")
        wanted = reading.animation and composed(reading.animation)
        if wanted is not None and wanted not in names:
            raise UserError(f"has no animation {reading.animation!r}, only {', '.join(names)}.")
        for clip in clips:
            if wanted not in (None, composed(clip.name)):
                continue
            if not len(clip):
                raise UserError("has no frames, so it can be a target but not a take.")
            mapping = map_joints(clip, reading.joints)
            take = normalise(
                reading.timed(clip), mapping, reading.up or stated_up, exact=is_keyed(path)
            )
            take = take.cut(reading.frames) if reading.frames else take
            takes.append(take if is_keyed(path) else facing_forward(take))
    return takes


def find_takes(paths: Iterable[Path], ignore: Iterable[Path] = ()) -> dict[Path, PurePosixPath]:
    """Each file named, and each take under each folder named, with its path from that folder.

    In folders, hidden files and `ignore` are passed over. A file reached twice counts once.
    """
    ignored = set(map(os.path.realpath, ignore))
    found: dict[str, tuple[Path, PurePosixPath]] = {}
    for named in paths:
        # Windows' shells leave * to us.
        matches = [] if named.exists() else sorted(glob.glob(str(named)))  # noqa: PTH207
        for path in map(Path, matches or [str(named)]):
            top, files = (path, _search(path, ignored)) if path.is_dir() else (path.parent, [path])
            for file in files:
                inside = PurePosixPath(file.relative_to(top).as_posix())
                found.setdefault(os.path.realpath(file), (file, inside))
    return dict(found.values())


def _search(top: Path, ignored: set[str]) -> list[Path]:
    """Unconverted FBX files and folders that cannot be listed count, so that they are reported."""
    files: list[Path] = []
    seen: set[str] = set()
    walk = os.walk(top, onerror=lambda error: files.append(Path(error.filename)), followlinks=True)
    for folder, below, names in walk:
        if (real := os.path.realpath(folder)) in seen:
            below.clear()
            continue
        seen.add(real)
        below[:] = sorted(name for name in below if not name.startswith("."))
        shown = [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
        converted = {folded(file.stem) for file in shown if file.suffix.lower() in TAKE_SUFFIXES}
        files += [
            file
            for file in shown
            if file.suffix.lower() in TAKE_SUFFIXES
            or (file.suffix.lower() == ".fbx" and folded(file.stem) not in converted)
        ]
    files = [file for file in files if os.path.realpath(file) not in ignored]
    if not files:
        raise UserError(f"holds no takes: those end in {', '.join(TAKE_SUFFIXES)}.", top)
    return files


def companions(path: Path) -> list[str]:
    """The other files that reading a take needs, by name from its folder."""
    match path.suffix.lower():
        case ".amc":
            from pipeline.formats.asf_search import find_asf

            return [find_asf(path).name]
        case ".glb" | ".gltf":
            from pipeline.formats.gltf_document import Document

            return Document(path).buffer_files()
        case ".toml":  # A keyed clip may be like any other beside it.
            return [
                file.name
                for file in sorted(path.parent.glob("*"))
                if is_keyed(file) and file != path
            ]
    return []


def is_keyed(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def names_joints(path: Path) -> bool:
    """Whether it is a keyed clip of a character's own joints, which needs no humanoid."""
    from pipeline.formats.keyed import read_keyed

    return is_keyed(path) and read_keyed(path).names_joints


def read_clips(path: Path, fps: float | None = None) -> tuple[list[Clip], str | None]:
    """A file's animations in its own units and axes, and its up axis if that is known.

    With `fps`, it does not matter if the rate that a BVH states is impossible.
    """
    match path.suffix.lower():
        case ".bvh":
            from pipeline.formats.bvh import read_bvh

            return [read_bvh(path, fps).clip], None
        case ".amc":
            from pipeline.formats.amc import read_amc

            return [read_amc(path)], None
        case ".glb" | ".gltf":
            from pipeline.formats.gltf import read_gltf

            gltf = read_gltf(path)
            # A figure that is thinnest along Y may be from Blender with "+Y Up" turned off.
            width, height, depth = np.ptp(gltf.skeleton.rest_positions, axis=0)
            return gltf.clips, None if height < min(width, depth) else "+Y"
        case ".toml":
            from pipeline.motion.keyed import load_keyed

            return [load_keyed(path)], "+Z"
        case ".asf":
            raise UserError("is a skeleton with no motion. Name an .amc beside it.", path)
    raise unreadable(path, f"is not a take: those end in {', '.join(TAKE_SUFFIXES)}.")


def unreadable(path: Path, cause: str) -> UserError:
    """The refusal of a format: how to convert it if we know, and otherwise `cause`."""
    return UserError(_ADVICE.get(path.suffix.lower(), cause), path)


@contextmanager
def blaming(path: Path | None) -> Iterator[None]:
    """Names the file in errors from code that never saw it."""
    try:
        yield
    except UserError as error:
        raise UserError(error.cause, error.path or path, error.line) from error
