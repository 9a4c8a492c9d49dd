"""glTF animations, sampled into evenly spaced frames of the armature's skeleton."""

import math
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from pipeline.formats.gltf_armature import WORLD, Armature
from pipeline.formats.gltf_document import Document
from pipeline.formats.gltf_schema import Animation, Sampler
from pipeline.formats.gltf_transforms import Transform, rotation_of, unit_rotations
from pipeline.limits import MAX_FPS, check_name, most_frames
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip, batches, blank_track, keep_continuous, local_rotations
from yellowman.animation.skeleton import unique_names
from yellowman.arrays import Floats

_USUAL_FPS = 30
_SPARSE_FPS = 9.5  # Keys further apart than this are poses to move between, not frames.
_FINEST_FPS = 241  # A finer grid is believed only if keys fill it.
_STILL = 2e-4  # Of the skeleton's size: exporters' noise in offsets and scales is below it.


class _Curve(NamedTuple):
    times: Floats
    """(keys,) seconds."""
    values: Floats
    """(keys, 1, width), or (keys, 3, width) with tangents before and after."""
    interpolation: str
    fixed: bool


def read_animations(armature: Armature) -> list[Clip]:
    """Those that move the skeleton."""
    document = armature.document
    wanted = {above for node in armature.nodes for above in armature.ancestry(node)}
    clips, nodes = [], [node for node in armature.parents if node in wanted]
    for animation in document.root.animations:
        if curves := _curves(document, animation, wanted):
            check_name(animation.name, document.path)
            clips.append(_clip(armature, nodes, animation.name, curves))
    stem = document.path.stem
    names = unique_names(clip.name if clip.name and len(clips) > 1 else stem for clip in clips)
    return [replace(clip, name=name) for clip, name in zip(clips, names, strict=True)]


def _curves(
    document: Document, animation: Animation, nodes: set[int]
) -> dict[tuple[int, str], _Curve]:
    curves = {}
    # Most channels share their times.
    times = cache(lambda accessor: document.floats(accessor, 1)[:, 0])
    for channel in animation.channels:
        node, path = channel.target.node, channel.target.path
        if node is None:
            continue
        document.pick(document.root.nodes, node, "node")
        if node in nodes and path in Transform._fields:
            sampler = document.pick(animation.samplers, channel.sampler, "sampler")
            width = 4 if path == "rotation" else 3
            curves[node, path] = _curve(document, sampler, times(sampler.input), width)
    return curves


def _curve(document: Document, sampler: Sampler, times: Floats, width: int) -> _Curve:
    values = document.compact_floats(sampler.output, width)
    if len(values) != len(times) * (3 if sampler.interpolation == "CUBICSPLINE" else 1):
        raise document.broken(f"accessor {sampler.output} does not hold a value for each key")
    if (np.diff(times) < 0).any():
        raise document.broken(f"the times in accessor {sampler.input} run backwards")
    values = values.reshape(len(times), -1, width)
    fixed = len(times) == 1 or (values.shape[1] == 1 and bool((values == values[0]).all()))
    return _Curve(times, values, sampler.interpolation, fixed)


def _clip(
    armature: Armature, nodes: list[int], name: str, curves: dict[tuple[int, str], _Curve]
) -> Clip:
    document, skeleton = armature.document, armature.skeleton
    timelines = {id(curve.times): curve.times for curve in curves.values()}
    keys = [times for times in timelines.values() if len(times) > 1] or [np.zeros(1)]
    times = np.unique(np.concatenate(keys))
    frame_time, on_grid = _frame_time(times)
    count = round((times[-1] - times[0]) / frame_time) + 1
    if count > (most := most_frames(len(skeleton))):
        raise document.refusal(f"animation {name!r} is over the limit of {most:,} frames.")
    document.spend((count + 100) * len(nodes) * 24, f"animation {name!r}, of {count:,} frames,")

    in_frames = {key: (each - times[0]) / frame_time for key, each in timelines.items()}
    if on_grid:
        in_frames = {key: each.round() for key, each in in_frames.items()}

    rotations, shifts = blank_track(count, len(skeleton), 4), []
    moves = np.arange(len(skeleton)) == 0
    still = _STILL * np.ptp(skeleton.rest_positions, axis=0).max()
    for frames in batches(count, len(nodes)):
        sampled = {
            channel: _sample(curve, in_frames[id(curve.times)], frames)
            for channel, curve in curves.items()
        }
        rotations[frames], places = _pose(
            armature, nodes, sampled, frames.stop - frames.start, name
        )
        away = np.abs(places - skeleton.offsets).max(0).max(1)
        moves |= away > still
        stirred = {0, *np.flatnonzero(away > still / 50).tolist()}  # The rest is only rounding.
        shifts.append((frames, {joint: places[:, joint].copy() for joint in stirred}))
    keep_continuous(rotations)
    moving = np.flatnonzero(moves).tolist()
    translations = blank_track(count, len(moving), 3)
    for frames, tracks in shifts:
        for slot, joint in enumerate(moving):
            translations[frames, slot] = tracks.get(joint, skeleton.offsets[joint])
    return Clip(name, skeleton, frame_time, rotations, (*moving,), translations)


def _pose(
    armature: Armature,
    nodes: list[int],
    sampled: dict[tuple[int, str], Floats],
    count: int,
    name: str,
) -> tuple[Floats, Floats]:
    """The joints' rotations (count, joints, 4) and offsets (count, joints, 3)."""
    world: dict[int, Floats] = {WORLD: np.eye(4)}
    for node in nodes:
        defaults = armature.defaults[node]._asdict()
        parts: dict[str, Any] = {
            path: sampled.get((node, path), default) for path, default in defaults.items()
        }
        world[node] = world[armature.parents[node]] @ Transform(**parts).matrix()
        if np.abs(world[node]).max() > 1e15:
            raise armature.document.broken(f"animation {name!r} takes node {node} out of all reach")

    # Going by where the joints are in the world bakes in bone roll and every scale.
    posed = np.stack([np.broadcast_to(world[node], (count, 4, 4)) for node in armature.nodes], 1)
    rest = rotation_of(np.array([armature.rest[node] for node in armature.nodes]))
    turns = rot.multiply(rotation_of(posed), rot.inverse(rest))
    places, parents = posed[..., :3, 3], armature.skeleton.parents[1:]
    places[:, 1:] = rot.rotate(rot.inverse(turns[:, parents]), places[:, 1:] - places[:, parents])
    return local_rotations(armature.skeleton, turns), places


def _frame_time(times: Floats) -> tuple[float, bool]:
    """Seconds a frame for keys at these rising times, and whether each key is on a frame."""
    rounding = 3e-7 * np.abs(times).max()  # Times are stored in single precision.
    times = times[np.diff(times, prepend=-np.inf) > max(rounding, 0.5 / MAX_FPS)]
    if len(times) == 1:
        return 1 / _USUAL_FPS, True
    gaps, span = np.diff(times), float(times[-1] - times[0])
    shortest = gaps[gaps < 1.2 * gaps.min()].mean()
    # Exporters drop keys that add nothing, so even the shortest gap may be several frames.
    for frames_in_shortest in range(1, 13):
        frames = np.cumsum(np.rint(gaps / shortest * frames_in_shortest))
        fps = float(frames[-1] / span)
        if fps > _FINEST_FPS and frames[-1] > 2 * len(gaps):
            break
        if np.abs(times[1:] - times[0] - frames / fps).max() < min(1e-3, 0.1 / fps) + rounding:
            if fps < _SPARSE_FPS:
                fps *= math.ceil(_USUAL_FPS / fps - 1e-3)
            whole = abs(round(fps) - fps) * span < rounding * fps
            return 1 / (round(fps) if whole else fps), True
    fps = float(np.clip(1 / np.median(gaps), _USUAL_FPS, 4 * _USUAL_FPS))
    return span / max(round(span * fps), 1), False


def _sample(curve: _Curve, keys: Floats, batch: slice) -> Floats:
    """(frames, width) or, if it never changes, (width,). `keys` are the curve's times in frames."""
    cubic, turning = curve.interpolation == "CUBICSPLINE", curve.values.shape[-1] == 4
    points, frames = curve.values[:, int(cubic)], np.arange(batch.start, batch.stop)
    if curve.fixed:
        values = points[0].astype(float)
    elif np.array_equal(keys[batch], frames):
        values = points[batch].astype(float)
    else:
        frames = np.clip(frames, keys[0], keys[-1])
        before = np.searchsorted(keys, frames + 1e-6, "right") - 1
        after = np.minimum(before + 1, len(keys) - 1)
        gone = np.maximum(frames - keys[before], 0)
        share = (gone / np.maximum(keys[after] - keys[before], 1e-6))[:, None]
        start, end = points[before].astype(float), points[after].astype(float)
        if cubic:
            seconds = (curve.times[after] - curve.times[before])[:, None]
            slopes = (1 - share) * curve.values[before, 2] - share * curve.values[after, 0]
            values = start + (end - start) * share**2 * (3 - 2 * share)
            values += seconds * share * (1 - share) * slopes
        elif curve.interpolation == "STEP":
            values = start
        elif turning:
            arc = rot.to_vector(rot.multiply(rot.inverse(start), end))
            values = rot.multiply(start, rot.from_vector(arc * share))
        else:
            values = start + (end - start) * share
    return unit_rotations(values) if turning else values
