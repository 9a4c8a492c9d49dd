"""BVH files, to and from clips in the file's own units and axes."""

import io
import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pipeline.files import decode, read_bytes
from pipeline.formats.bvh_header import Joint, Point, hierarchy_lines, parse_hierarchy
from pipeline.formats.numbers import read_rows
from pipeline.limits import MAX_FPS, MAX_FRAMES, MIN_FPS
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from yellowman.algebra import multiply, put_quaternion, quaternion_at
from yellowman.animation.skeleton import Skeleton, unique_names
from yellowman.arrays import Floats, Ints
from yellowman.errors import UserError
from yellowman.jit import kernel

_MOTION = re.compile(rb"(?:^|(?<=[\r\n}]))[ \t]*MOTION\b(?![ \t]*\{)", re.IGNORECASE)
_TIMING = re.compile(rb"\s*Frames\s*:\s*(\S+)\s+Frame\s*Time\s*:\s*(\S+)", re.IGNORECASE)
_LONGEST_HIERARCHY = 4_000_000  # bytes
_SPARE_POSES = 2_000_000  # Joints times frames may pass the file's size in bytes by this much.
_POSITIONS = ("Xposition", "Yposition", "Zposition")
_ROTATIONS = ("Zrotation", "Xrotation", "Yrotation")


@dataclass(frozen=True)
class Bvh:
    clip: Clip
    """Has no frames if the file has none, as a bare rig may."""
    joints: list[Joint]
    """The hierarchy as written, with which `bvh_bytes` can write the same one."""


def read_bvh(path: Path, fps: float | None = None) -> Bvh:
    """`fps` takes the place of the file's Frame Time, whatever that says."""
    data = read_bytes(path)
    motion = _MOTION.search(data, endpos=_LONGEST_HIERARCHY)
    if not motion and len(data) > _LONGEST_HIERARCHY:
        raise UserError("has no MOTION in its first 4 MB, so it is not a BVH file.", path)
    joints = parse_hierarchy(decode(data[: motion.start()] if motion else data, path), path)
    if sum(joint.parent < 0 for joint in joints) > 1:
        world = Joint("World", -1, (0, 0, 0), (), None)
        joints = [world, *(replace(joint, parent=joint.parent + 1) for joint in joints)]
    columns = [(index, name) for index, joint in enumerate(joints) for name in joint.channels]
    if not columns:
        raise UserError("has no CHANNELS, so nothing in it can move.", path)
    rows: Floats = np.empty((0, len(columns)))
    frame_time = 1 / 30
    if motion:
        rows, frame_time = _read_motion(data, motion.end(), len(columns), fps, path)
    if len(rows) * len(joints) > _SPARE_POSES + len(data):
        cause = f"{len(rows):,} frames of {len(joints):,} joints are over the limit for its size."
        raise UserError(f"{cause} Remove the joints that have no channels.", path)

    turns = [
        (at, j, "XYZ".index(name[0])) for at, (j, name) in enumerate(columns) if name in _ROTATIONS
    ]
    rotations = np.empty((len(rows), len(joints), 4))
    _compose(rows, np.array(turns, np.int32).reshape(-1, 3), rotations)
    offsets, tracks = _translations(joints, columns, rows)
    skeleton = Skeleton(
        unique_names(joint.name for joint in joints),
        np.array([joint.parent for joint in joints], np.int32),
        offsets,
        np.array([joint.end_site or (0, 0, 0) for joint in joints], float),
    )
    translations = np.stack(list(tracks.values()), axis=1)
    return Bvh(Clip(path.stem, skeleton, frame_time, rotations, (*tracks,), translations), joints)


def bvh_bytes(clip: Clip, joints: list[Joint] | None = None) -> bytes:
    """Write a clip as it is, under the hierarchy `joints` if it came with one.

    A joint gains channels only where it moves in a way that its own cannot hold.
    """
    skeleton = clip.skeleton
    order = skeleton.depth_first()
    names = unique_names(re.sub(r"[\s{}]+", "_", name) for name in skeleton.names)
    written, columns = [], []
    for index in order:
        joint = joints[index] if joints else _declare(skeleton, index, names[index])
        channels = list(joint.channels)
        place = clip.offset_track(index)
        if not np.allclose(place, joint.offset, atol=1e-6):
            channels = [name for name in _POSITIONS if name not in channels] + channels
        if not np.allclose(clip.rotations[:, index, :3], 0, atol=1e-8):
            channels += [name for name in _ROTATIONS if name not in channels]
        values = dict(zip(_POSITIONS, place.T, strict=True))
        turns = [name for name in channels if name in _ROTATIONS]
        if len(turns) == 3:
            angles = _smooth_angles(clip.rotations[:, index], "".join(name[0] for name in turns))
            values |= zip(turns, angles.T, strict=True)
        columns += [values.get(name, np.full(len(clip), "scale" in name)) for name in channels]
        parent = order.index(joint.parent) if index else -1
        written.append(replace(joint, parent=parent, channels=tuple(channels)))
    timing = ("MOTION", f"Frames: {len(clip)}", f"Frame Time: {clip.frame_time:.9g}", "")
    out = io.BytesIO()
    out.write("\n".join((*hierarchy_lines(written), *timing)).encode())
    np.savetxt(out, np.transpose(columns).round(6) + 0.0, "%.6f")
    return out.getvalue()


def _smooth_angles(rotations: Floats, axes: str) -> Floats:
    """Degrees (frames, 3) that never jump, since editors interpolate them as plain numbers."""
    angles = rot.to_euler(rotations, axes)
    # Every rotation has a second set of angles, which goes on where the middle one passes 90°.
    twins = angles * (1, -1, 1) + np.pi
    nearness = [np.cos(each[1:] - angles[:-1]).sum(1) for each in (angles, twins)]
    swapped = np.cumsum(np.append(False, nearness[1] > nearness[0]))[: len(angles)] % 2
    return np.degrees(np.unwrap(np.where(swapped[:, None], twins, angles), axis=0))


def _declare(skeleton: Skeleton, index: int, name: str) -> Joint:
    def point(vector: Floats) -> Point:
        return float(vector[0]), float(vector[1]), float(vector[2])

    return Joint(
        name,
        int(skeleton.parents[index]),
        # Readers disagree on whether position channels add to an offset, so the root has none.
        point(skeleton.offsets[index]) if index else (0, 0, 0),
        _ROTATIONS if index else _POSITIONS + _ROTATIONS,
        None if skeleton.children[index] else point(skeleton.tips[index]),
    )


def _read_motion(
    data: bytes, start: int, columns: int, fps: float | None, path: Path
) -> tuple[Floats, float]:
    def line_at(offset: int) -> int:
        return len((data[:offset] + b".").splitlines())

    timing = _TIMING.match(data, start)
    if not timing:
        cause = "MOTION must be followed by 'Frames: N' and 'Frame Time: SECONDS'."
        raise UserError(cause, path, line_at(start))
    count, seconds = (word.decode(errors="replace") for word in timing.groups())
    if not re.fullmatch(r"[0-9]{1,18}", count) or int(count) > MAX_FRAMES:
        cause = f"Frames must be a whole number up to {MAX_FRAMES:,}, not {count[:30]!r}."
        raise UserError(cause, path, line_at(timing.start(1)))
    try:
        frame_time = 1 / fps if fps else float(seconds)
    except ValueError:
        frame_time = math.nan
    if int(count) <= 1 and frame_time == 0:
        frame_time = 1 / 30
    if not 1 / MAX_FPS <= frame_time <= 1 / MIN_FPS:
        cause = f"Frame Time must be the seconds a frame, like 0.0333, not {seconds[:30]!r}."
        raise UserError(f"{cause} Mend it, or use --source-fps.", path, line_at(timing.start(2)))
    rows = read_rows(data[timing.end() :], columns, path, line_at(timing.end()))
    if len(rows) != int(count):
        cause = (
            f"Frames promises {int(count)} rows, and {len(rows)} follow. If the file was cut short,"
            f" copy it again; if not, write 'Frames: {len(rows)}'."
        )
        raise UserError(cause, path, line_at(timing.start(1)))
    return rows, frame_time


def _translations(
    joints: list[Joint], columns: list[tuple[int, str]], rows: Floats
) -> tuple[Floats, dict[int, Floats]]:
    """Rest offsets (joints, 3), and a track (frames, 3) for the root and each joint that moves."""
    offsets = np.array([joint.offset for joint in joints], float)
    tracks = {0: np.tile(offsets[0], (len(rows), 1))}
    for at, (index, name) in enumerate(columns):
        if name in _POSITIONS and len(rows):
            if index not in tracks:
                tracks[index] = np.tile(offsets[index], (len(rows), 1))
            tracks[index][:, _POSITIONS.index(name)] = rows[:, at]
    for index, track in list(tracks.items())[1:]:
        # Position channels replace the offset. Where they are all but zero, they add to it.
        if rot.length(track).max() < 0.02 * rot.length(offsets[index]):
            track += offsets[index]
        usual, wander = np.median(track, axis=0), np.ptp(track, axis=0).max()
        if wander < 0.2 * rot.length(usual):
            offsets[index] = usual
        if wander <= 1e-5 * rot.length(usual):
            del tracks[index]
    return offsets, tracks


@kernel
def _compose(rows: Floats, turns: Ints, rotations: Floats) -> None:
    """Fill `rotations` (frames, joints, 4); `turns` lists (column, joint, axis) in file order."""
    for frame in range(len(rows)):
        pose = rotations[frame]
        for joint in range(len(pose)):
            put_quaternion(pose, joint, (0.0, 0.0, 0.0, 1.0))
        for turn in range(len(turns)):
            joint, axis = turns[turn, 1], turns[turn, 2]
            half = rows[frame, turns[turn, 0]] * (math.pi / 360)
            sine = math.sin(half)
            step = (sine * (axis == 0), sine * (axis == 1), sine * (axis == 2), math.cos(half))
            put_quaternion(pose, joint, multiply(quaternion_at(pose, joint), step))
        # An angle that wraps from 180° to -180° would change the quaternion's sign.
        before = rotations[max(frame - 1, 0)]
        for joint in range(len(pose)):
            x, y, z, w = quaternion_at(pose, joint)
            a, b, c, d = quaternion_at(before, joint)
            if a * x + b * y + c * z + d * w < 0:
                put_quaternion(pose, joint, (-x, -y, -z, -w))
