"""Acclaim motion (.amc), as a clip in the file's own units and axes."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain
from pathlib import Path, PureWindowsPath

import numpy as np

from pipeline.files import decode, read_blocks
from pipeline.formats.asf import Asf, read_asf
from pipeline.formats.numbers import read_rows
from pipeline.limits import MAX_FPS, MAX_FRAMES, MIN_FPS
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip, blank_track, keep_continuous
from yellowman.arrays import Floats, Ints
from yellowman.errors import UserError

_USUAL_FPS = 120.0
_BLANKS = bytes(range(33))  # As `read_rows` sees them.
_NAMED_ASF = re.compile(rb"^[ \t]*#(?:!OML:ASF)?[ \t]*([^\r\n]*\.asf)\b", re.I | re.M)
_SPARE_POSES = 2_000_000  # Joints times frames may pass the file's size in bytes by this much.

_Lines = Iterator[tuple[int, bytes]]
"""A block of the file, numbered."""


@dataclass
class _Track:
    """One bone's lines."""

    columns: int
    frames: list[Ints] = field(default_factory=list)
    rows: list[Floats] = field(default_factory=list)
    """Both have an array for each block of the file."""
    waiting: list[tuple[int, int, bytes]] = field(default_factory=list)
    """The frame, line and text of those not read yet."""

    def read_waiting(self, path: Path) -> None:
        if not self.waiting:
            return
        frames, lines, texts = zip(*self.waiting, strict=True)
        self.waiting.clear()
        before = self.frames[-1][-1] if self.frames else -1
        self.frames.append(np.array(frames, np.int32))
        for repeat in np.flatnonzero(np.diff(self.frames[-1], prepend=before) == 0):
            cause = "this bone is in the frame twice. Is a frame number missing?"
            raise UserError(cause, path, lines[repeat])
        self.rows.append(_numbers(texts, lines, self.columns, path))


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
        _, start = next(read_blocks(path), (1, b""))
        named = _NAMED_ASF.search(start[:4096].removeprefix(b"\xef\xbb\xbf"))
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
    blocks: Iterator[_Lines] = (
        enumerate(decode(text, path, line).encode().splitlines(), line)
        for line, text in read_blocks(path)
    )
    header, blocks = _split_header(blocks)
    asf_path = find_asf(path)
    asf = read_asf(asf_path)
    fps, radians, complete = _read_header(header, asf.radians, path)
    starts, step, tracks = _split_frames(blocks, asf, asf_path, path)
    count, skeleton = len(starts), asf.skeleton
    if count > MAX_FRAMES or count * len(skeleton) > _SPARE_POSES + path.stat().st_size:
        cause = f"has {count:,} frames of {len(skeleton)} joints, which is over the limit."
        raise UserError(f"{cause} Split it.", path)

    rotations = blank_track(count, len(skeleton), 4)
    rotations[:] = rot.IDENTITY
    shifts = {0: np.zeros((count, 3))}
    for joint, (bone, track) in enumerate(zip(asf.bones, tracks, strict=True)):
        if not track.frames:
            continue
        frames = np.concatenate(track.frames)
        if complete and len(frames) < count:
            lacking = np.setdiff1d(np.arange(count), frames)[0]
            cause = f"this frame has no line for {bone.name}. If it was cut short, copy it again."
            raise UserError(cause, path, starts[lacking])
        # A bone that a frame leaves out stays as it was.
        rows = np.vstack([np.zeros(len(bone.dofs)), *track.rows])
        rows = rows[np.searchsorted(frames, np.arange(count), "right")]
        track.rows.clear()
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
        if turns is not None:
            rotations[:, joint] = turns
    rotations[:, 0] = rot.multiply(rotations[:, 0], asf.bones[0].axes)  # It turns the whole take.
    moving = sorted(shifts)
    places = np.stack([skeleton.offsets[joint] + shifts[joint] for joint in moving], axis=1)
    keep_continuous(rotations)
    return Clip(path.stem, skeleton, step / fps, rotations, (*moving,), places)


def _split_header(blocks: Iterator[_Lines]) -> tuple[list[bytes], Iterator[_Lines]]:
    header: list[bytes] = []
    for lines in blocks:
        for number, line in lines:
            if line.lstrip()[:1] not in b"#:":
                return header, chain([iter([(number, line)]), lines], blocks)
            header.append(line)
    return header, blocks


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
    blocks: Iterable[_Lines], asf: Asf, asf_path: Path, path: Path
) -> tuple[list[int], int, list[_Track]]:
    """The line on which each frame starts, the step between their numbers, and a track a bone."""
    tracks = {bone.name.lower().encode(): _Track(len(bone.dofs)) for bone in asf.bones}
    labels: list[int] = []
    starts: list[int] = []
    frame = -1
    for lines in blocks:
        for number, line in lines:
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
                raise UserError(
                    f"expected {expected}, not {words[0].decode()[:40]!r}.", path, number
                )
            track.waiting.append((frame, number, words[1] if len(words) > 1 else b""))
        for track in tracks.values():
            track.read_waiting(path)

    steps = np.diff(labels)
    step = max(int(np.median(steps)), 1) if len(steps) else 1
    for gap in np.flatnonzero(steps != step):
        cause = f"frame {labels[gap + 1]} follows frame {labels[gap]}. Number the frames evenly."
        raise UserError(cause, path, starts[gap + 1])
    return starts, step, list(tracks.values())


def _numbers(texts: Sequence[bytes], lines: Sequence[int], columns: int, path: Path) -> Floats:
    """(lines, columns)"""
    rows: Floats = np.empty((len(lines), 0))
    if columns:
        try:
            # A copy, so that the room which was kept for more is given back.
            rows = read_rows(b"\n".join(texts), columns, path, 0).copy()
        except UserError as error:
            raise UserError(error.cause, path, lines[error.line or 0]) from error
    if not columns or len(rows) < len(lines):
        for text, line in zip(texts, lines, strict=True):
            if bool(text.strip(_BLANKS)) != bool(columns):
                found = len(text.strip(_BLANKS).split())
                cause = f"this row has {found} numbers, but there are {columns} channels."
                raise UserError(cause, path, line)
    return rows
