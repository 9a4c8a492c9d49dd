"""Acclaim motion (.amc), as a clip in the file's own units and axes."""

import math
import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path, PureWindowsPath

import numpy as np

from pipeline.files import read_bytes, read_text
from pipeline.formats.asf import Asf, read_asf
from pipeline.formats.numbers import read_rows
from pipeline.limits import MAX_FPS, MAX_FRAMES, MIN_FPS
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from yellowman.arrays import Floats
from yellowman.errors import UserError

_USUAL_FPS = 120.0
_BLANKS = bytes(range(33))  # As `read_rows` sees them.
_NAMED_ASF = re.compile(rb"^[ \t]*#(?:!OML:ASF)?[ \t]*([^\r\n]*\.asf)\b", re.I | re.M)
_SPARE_POSES = 2_000_000  # Joints times frames may pass the file's size in bytes by this much.


@dataclass
class _Track:
    """One bone's lines."""

    frames: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    texts: list[bytes] = field(default_factory=list)


def find_asf(path: Path) -> Path:
    """The skeleton of an .amc, from the files beside it."""
    try:
        beside = sorted(each for each in path.parent.iterdir() if each.suffix.lower() == ".asf")
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}.", path) from error

    def called(stem: str) -> list[Path]:
        alike = [each for each in beside if each.stem.casefold() == stem.casefold()]
        return [each for each in alike if each.name == f"{stem}.asf"] or alike

    ends = [len(path.stem), *(gap.start() for gap in re.finditer(r"[-_. ]", path.stem))]
    found = next(filter(None, (called(path.stem[:end]) for end in sorted(ends)[::-1])), None)
    if not found:
        named = _NAMED_ASF.search(read_bytes(path)[:4096].removeprefix(b"\xef\xbb\xbf"))
        found = called(PureWindowsPath(named[1].decode(errors="replace")).stem) if named else []
    found = found or beside
    if len(found) == 1:
        return found[0]
    if not found:
        raise UserError(f"needs its skeleton. Put it beside it, as {path.stem}.asf.", path)
    names = ", ".join(each.name for each in found[:5]) + (", ..." if found[5:] else "")
    cause = f"its skeleton is ambiguous: it could be {names}. Name the right one {path.stem}.asf."
    raise UserError(cause, path)


def read_amc(path: Path) -> Clip:
    lines = read_text(path).encode().splitlines()
    asf_path = find_asf(path)
    asf = read_asf(asf_path)
    header = list(takewhile(lambda line: line.lstrip()[:1] in b"#:", lines))
    fps, radians, complete = _read_header(header, asf.radians, path)
    starts, step, tracks = _split_frames(lines, len(header), asf, asf_path, path)
    count, skeleton = len(starts), asf.skeleton
    if count > MAX_FRAMES or count * len(skeleton) > _SPARE_POSES + sum(map(len, lines)):
        cause = f"has {count:,} frames of {len(skeleton)} joints, which is over the limit."
        raise UserError(f"{cause} Split it.", path)

    rotations = np.tile(rot.IDENTITY, (count, len(skeleton), 1))
    shifts = {0: np.zeros((count, 3))}
    for joint, (bone, track) in enumerate(zip(asf.bones, tracks, strict=True)):
        if not track.frames:
            continue
        if complete and len(track.frames) < count:
            lacking = np.setdiff1d(np.arange(count), track.frames)[0]
            cause = f"this frame has no line for {bone.name}. If it was cut short, copy it again."
            raise UserError(cause, path, starts[lacking])
        # A bone that a frame leaves out stays as it was.
        rows = np.vstack([np.zeros(len(bone.dofs)), _numbers(track, len(bone.dofs), path)])
        rows = rows[np.searchsorted(track.frames, np.arange(count), "right")]
        axes = rot.rotate(bone.axes, np.eye(3))
        turns = None
        for dof, column in zip(bone.dofs, rows.T, strict=True):
            if dof == "l":
                for child in skeleton.children[joint]:
                    shifts[child] = np.outer(column, bone.direction)
            elif dof[0] == "t":
                along = axes["xyz".index(dof[1])]
                shifts[joint] = shifts.get(joint, 0) + np.outer(column, along)
            else:
                turn = rot.about(axes["xyz".index(dof[1])], column * radians)
                turns = turn if turns is None else rot.multiply(turn, turns)
                rotations[:, joint] = turns
    rotations[:, 0] = rot.multiply(rotations[:, 0], asf.bones[0].axes)  # It turns the whole take.
    moving = sorted(shifts)
    places = np.stack([skeleton.offsets[joint] + shifts[joint] for joint in moving], axis=1)
    return Clip(path.stem, skeleton, step / fps, rot.continuous(rotations), (*moving,), places)


def _read_header(lines: list[bytes], radians: float, path: Path) -> tuple[float, float, bool]:
    """Frames a second, radians in a unit of angle, and whether each frame lists every bone."""
    fps, complete = _USUAL_FPS, False
    for number, line in enumerate(lines, 1):
        match line.partition(b"#")[0].upper().split():
            case [b":DEGREES"]:
                radians = math.pi / 180
            case [b":RADIANS"]:
                radians = 1.0
            case [b":FULLY-SPECIFIED"]:
                complete = True
            case [b":SAMPLES-PER-SECOND", *words]:
                fps = read_rows(b" ".join(words), 1, path, number).sum()
                if not MIN_FPS <= fps <= MAX_FPS:
                    raise UserError("this must be the frames a second, like 120.", path, number)
            case [word, *_]:
                known = ":FULLY-SPECIFIED, :DEGREES, :RADIANS or :SAMPLES-PER-SECOND"
                # Other tools add keywords of their own, so only a near miss is an error.
                if get_close_matches(word.decode(), known.replace(",", "").split(), cutoff=0.8):
                    raise UserError(f"expected {known}, not {word.decode()!r}.", path, number)
    return float(fps), radians, complete


def _split_frames(
    lines: list[bytes], first: int, asf: Asf, asf_path: Path, path: Path
) -> tuple[list[int], int, list[_Track]]:
    """The line on which each frame starts, the step between their numbers, and a track a bone."""
    tracks = {bone.name.lower().encode(): _Track() for bone in asf.bones}
    labels: list[int] = []
    starts: list[int] = []
    frame = -1
    for number, line in enumerate(lines[first:], first + 1):
        words = line.partition(b"#")[0].split(None, 1)
        if not words:
            continue
        if len(words) == 1 and words[0].isdigit() and len(words[0]) < 16:
            labels.append(int(words[0]))
            starts.append(number)
            frame += 1
            continue
        track = tracks.get(words[0]) or tracks.get(words[0].decode().lower().encode())
        if track is None or frame < 0:
            expected = "a frame number" + f" or a bone of {asf_path.name}" * (frame >= 0)
            raise UserError(f"expected {expected}, not {words[0].decode()[:40]!r}.", path, number)
        track.frames.append(frame)
        track.lines.append(number)
        track.texts.append(words[1] if len(words) > 1 else b"")

    for track in tracks.values():
        for repeat in np.flatnonzero(np.diff(track.frames) == 0):
            cause = "this bone is in the frame twice. Is a frame number missing?"
            raise UserError(cause, path, track.lines[repeat + 1])
    steps = np.diff(labels)
    step = max(int(np.median(steps)), 1) if len(steps) else 1
    for gap in np.flatnonzero(steps != step):
        cause = f"frame {labels[gap + 1]} follows frame {labels[gap]}. Number the frames evenly."
        raise UserError(cause, path, starts[gap + 1])
    return starts, step, list(tracks.values())


def _numbers(track: _Track, columns: int, path: Path) -> Floats:
    """(lines, columns)"""
    for text, line in zip(track.texts, track.lines, strict=True):
        if bool(text.strip(_BLANKS)) != bool(columns):
            found = len(text.strip(_BLANKS).split())
            cause = f"this row has {found} numbers, but there are {columns} channels."
            raise UserError(cause, path, line)
    if not columns:
        return np.empty((len(track.lines), 0))
    try:
        return read_rows(b"\n".join(track.texts), columns, path, 0)
    except UserError as error:
        raise UserError(error.cause, path, track.lines[error.line or 0]) from error
