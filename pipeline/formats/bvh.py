"""BVH files, to and from clips in the file's own units and axes."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pipeline.formats.bvh_header import POSITIONS, ROTATIONS, Joint, parse_hierarchy
from pipeline.formats.bvh_writer import bvh_bytes
from pipeline.formats.numbers import read_rows
from pipeline.formats.text import comma_advice, plain_blocks, to_number, without_comments
from pipeline.limits import MAX_FPS, MAX_FRAMES, MIN_FPS, most_frames
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip, blank_track
from yellowman.algebra import multiply, put_quaternion, quaternion_at
from yellowman.animation.skeleton import Skeleton, unique_names
from yellowman.arrays import Floats, Ints
from yellowman.errors import UserError
from yellowman.jit import kernel

__all__ = ["Bvh", "bvh_bytes", "read_bvh"]

_MOTION = re.compile(rb"(?:^|(?<=[\n}]))[ \t]*+MOTION\b(?![ \t]*\{)", re.IGNORECASE)
_TIMING = re.compile(rb"\s*+Frames[\s:=]++(\S++)\s++Frame[\s_]*+Time[\s:=]++(\S++)", re.IGNORECASE)
_WORD = re.compile(rb"[!-~]")
_SCALE_NOISE = 0.01
_LONGEST_HIERARCHY = 4_000_000  # bytes, which the first block holds
_USUAL_FRAME_TIME = 1 / 30
_LEAST_MILLISECONDS = 2
"""Some tools write a Frame Time in these. A library of poses may have one of 1 second."""


@dataclass(frozen=True)
class Bvh:
    clip: Clip
    """Has no frames if the file has none, as a bare rig may."""
    joints: list[Joint]
    """The hierarchy as written, with which `bvh_bytes` can write the same one."""


class _Timing(NamedTuple):
    frames: int
    frame_time: float
    line: int
    """Where the frames are promised."""
    rest: tuple[int, bytes]
    """What follows in the same block, after its first line's number."""


def read_bvh(path: Path, fps: float | None = None) -> Bvh:
    """`fps` takes the place of the file's Frame Time, whatever that says."""
    blocks = plain_blocks(path)
    _, data = next(blocks)
    motion = _MOTION.search(data, endpos=_LONGEST_HIERARCHY)
    if not motion and len(data) > _LONGEST_HIERARCHY:
        raise UserError("has no MOTION in its first 4 MB, so it is not a BVH file.", path)
    joints = parse_hierarchy((data[: motion.start()] if motion else data).decode(), path)
    if sum(joint.parent < 0 for joint in joints) > 1:
        world = Joint("World", -1, (0, 0, 0), (), None)
        joints = [world, *(replace(joint, parent=joint.parent + 1) for joint in joints)]
    columns = [(index, name) for index, joint in enumerate(joints) for name in joint.channels]
    if not columns:
        raise UserError("has no CHANNELS, so nothing in it can move.", path)
    timing = _Timing(0, _USUAL_FRAME_TIME, 0, (0, b""))
    if motion:
        line = data.count(b"\n", 0, motion.end()) + 1
        timing = _read_timing(without_comments(data[motion.end() :]), line, fps, path)
    parents = {joint.parent for joint in joints}
    scales = {
        column: f"{name} of {joints[joint].name}"
        for column, (joint, name) in enumerate(columns)
        if name.endswith("scale") and joint in parents
    }
    rows = (
        _unscaled_rows(without_comments(text), len(columns), scales, path, line)
        for line, text in chain([timing.rest], blocks)
    )
    rotations, placed, places = _read_frames(rows, joints, columns, timing, path)
    offsets, moving = _settle(joints, placed, places)
    skeleton = Skeleton(
        unique_names(joint.name for joint in joints),
        np.array([joint.parent for joint in joints], np.int32),
        offsets,
        np.array([joint.end_site or (0, 0, 0) for joint in joints], float),
    )
    if len(moving) < len(placed):
        places = places.take([placed.index(joint) for joint in moving], axis=1)
    return Bvh(Clip(path.stem, skeleton, timing.frame_time, rotations, moving, places), joints)


def _read_timing(data: bytes, first_line: int, fps: float | None, path: Path) -> _Timing:
    """`data` is what follows MOTION."""

    def line_at(offset: int) -> int:
        return first_line + data.count(b"\n", 0, offset)

    timing = _TIMING.match(data)
    if not timing:
        cause = "MOTION must be followed by 'Frames: N' and 'Frame Time: SECONDS'."
        raise UserError(cause, path, first_line)
    count, seconds = (word.decode() for word in timing.groups())
    frames, frame_time = to_number(count), 1 / fps if fps else to_number(seconds)
    if not 0 <= frames <= MAX_FRAMES or frames % 1:
        cause = f"Frames must be a whole number up to {MAX_FRAMES:,}, not {count[:30]!r}."
        raise UserError(cause, path, line_at(timing.start(1)))
    if frames <= 1 and frame_time == 0:
        frame_time = _USUAL_FRAME_TIME
    is_milliseconds = frames > 1 and not fps and frame_time >= _LEAST_MILLISECONDS
    if is_milliseconds or not 1 / MAX_FPS <= frame_time <= 1 / MIN_FPS:
        cause = f"Frame Time must be the seconds a frame, like 0.0333, not {seconds[:30]!r}."
        remedy = comma_advice(seconds) or " Mend it, or use --source-fps."
        raise UserError(cause + remedy, path, line_at(timing.start(2)))
    rest = line_at(timing.end()), data[timing.end() :]
    return _Timing(int(frames), frame_time, line_at(timing.start(1)), rest)


def _unscaled_rows(
    text: bytes, columns: int, scales: dict[int, str], path: Path, first_line: int
) -> Floats:
    """`scales` names the columns that must be 1: tools disagree on what another value resizes."""
    rows = read_rows(text, columns, path, first_line)
    factors = rows[:, [*scales]]
    # A calibration frame may be a row of zeros.
    for row, slot in np.argwhere((np.abs(factors - 1) > _SCALE_NOISE) & (factors != 0)):
        lines = [at for at, line in enumerate(text.split(b"\n"), first_line) if _WORD.search(line)]
        cause = f"the {[*scales.values()][slot]} is {factors[row, slot]:g}, and only 1 is read."
        raise UserError(f"{cause} Apply the scale, and export it again.", path, lines[row])
    return rows


def _read_frames(
    blocks: Iterable[Floats],
    joints: list[Joint],
    columns: list[tuple[int, str]],
    timing: _Timing,
    path: Path,
) -> tuple[Floats, list[int], Floats]:
    """From blocks of rows: rotations (frames, joints, 4), the root and the other joints that have
    position channels, and their places (frames, those joints, 3).
    """
    turns, shifts = (
        np.array(
            [(at, j, "XYZ".index(name[0])) for at, (j, name) in enumerate(columns) if name in kind],
            np.int32,
        ).reshape(-1, 3)
        for kind in (ROTATIONS, POSITIONS)
    )
    placed = sorted({0, *shifts[:, 1].tolist()})
    slots = np.searchsorted(placed, shifts[:, 1])
    size = path.stat().st_size
    # A number takes two bytes at least. If the promise cannot be kept, the rows are only counted.
    room, count = timing.frames if 2 * len(columns) * timing.frames <= size else 0, 0
    if room > most_frames(len(joints), size):
        cause = f"{room:,} frames of {len(joints):,} joints are over the limit."
        raise UserError(f"{cause} Split it, or remove idle joints.", path, timing.line)
    rotations, places = blank_track(room, len(joints), 4), blank_track(room, len(placed), 3)
    for rows in blocks:
        start, count = count, count + len(rows)
        if count <= room:
            poses = np.empty((1 + len(rows), len(joints), 4))
            poses[0] = rotations[start - 1] if start else 0
            _compose(rows, turns, poses)
            rotations[start:count] = poses[1:]
            places[start:count] = [joints[joint].offset for joint in placed]
            places[start:count, slots, shifts[:, 2]] = rows[:, shifts[:, 0]]
    if count != timing.frames:
        cause = (
            f"Frames promises {timing.frames} rows, and {count} follow. If the file was cut short,"
            f" copy it again; if not, write 'Frames: {count}'."
        )
        raise UserError(cause, path, timing.line)
    return rotations, placed, places


def _settle(
    joints: list[Joint], placed: list[int], places: Floats
) -> tuple[Floats, tuple[int, ...]]:
    """Rest offsets (joints, 3), and the root and each joint that truly moves. Mends `places`."""
    offsets, moving = np.array([joint.offset for joint in joints], float), [0]
    for slot, index in enumerate(placed[1:] if len(places) else [], 1):
        track = places[:, slot].astype(float)
        # Position channels replace the offset. Where they would crush the bone, they add to it.
        if rot.length(track).max() < 0.2 * rot.length(offsets[index]):
            places[:, slot] = track = track + offsets[index]
        usual, wander = np.median(track, axis=0), np.ptp(track, axis=0).max()
        if wander < 0.2 * rot.length(usual):
            offsets[index] = usual
        if wander > 1e-5 * rot.length(usual):
            moving.append(index)
    return offsets, (*moving,)


@kernel
def _compose(rows: Floats, turns: Ints, rotations: Floats) -> None:
    """Fill `rotations` (1 + frames, joints, 4), whose first pose is that of the frame before.

    `turns` lists (column, joint, axis) in file order.
    """
    for frame in range(1, len(rotations)):
        pose = rotations[frame]
        for joint in range(len(pose)):
            put_quaternion(pose, joint, (0.0, 0.0, 0.0, 1.0))
        for turn in range(len(turns)):
            joint, axis = turns[turn, 1], turns[turn, 2]
            half = rows[frame - 1, turns[turn, 0]] * (math.pi / 360)
            sine = math.sin(half)
            step = (sine * (axis == 0), sine * (axis == 1), sine * (axis == 2), math.cos(half))
            put_quaternion(pose, joint, multiply(quaternion_at(pose, joint), step))
        # An angle that wraps from 180° to -180° would change the quaternion's sign.
        before = rotations[frame - 1]
        for joint in range(len(pose)):
            x, y, z, w = quaternion_at(pose, joint)
            a, b, c, d = quaternion_at(before, joint)
            if a * x + b * y + c * z + d * w < 0:
                put_quaternion(pose, joint, (-x, -y, -z, -w))
