"""Retargeting as a Python API. See docs/api.md."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from pipeline.files import as_text, write_bytes
from pipeline.limits import MAX_FRAMES, check_fps
from pipeline.motion.clip import Clip
from pipeline.motion.cycles import retarget_cycle
from pipeline.motion.loops import LONGEST_LOOP, Cycle, best_loop
from pipeline.motion.performance import Performance
from pipeline.motion.quality import Quality, measure
from pipeline.motion.retarget import NATURAL, retarget
from pipeline.motion.rig import Rig
from pipeline.motion.suspicions import suspicions
from pipeline.motion.travel import carried_by, follow_root, root_path, seen_from
from pipeline.takes import Reading, blaming, load_takes
from pipeline.targets import Target, load_target
from yellowman.animation.skeleton import unique_names
from yellowman.arrays import Floats
from yellowman.errors import UserError

__all__ = [
    "Animation",
    "Options",
    "Reading",
    "UserError",
    "encode",
    "load_target",
    "retarget_take",
    "save",
]

FORMATS = (".bam", ".glb", ".bvh")

_FORCED_ENDS = 0.3  # radians
_FORCED_LEGS = 7.0  # degrees


@dataclass(frozen=True)
class Options:
    reading: Reading = field(default_factory=Reading)
    """Which frames to use, and corrections to what the file says."""
    fps: float | None = None
    """The result's frame rate; by default the take's."""
    mirror: bool = False
    loop: bool = False
    """Cut the take to its best seamless cycle."""
    in_place: bool = False
    """Take out the travel over the floor."""
    foot_lock: bool = True

    def __post_init__(self) -> None:
        check_fps(self.fps)


@dataclass(frozen=True, eq=False)
class Animation:
    clip: Clip
    """On the target's skeleton: metres, Z up, starting at the origin and facing +Y."""
    loops: bool = False
    """Whether its last frame repeats the pose of its first."""
    quality: Quality | None = None
    notes: tuple[str, ...] = ()


def retarget_take(
    take: str | Path, target: Target, options: Options | None = None
) -> list[Animation]:
    """One animation for each in the file, which but for glTF is one. Raises `UserError`."""
    options = options or Options()
    with blaming(Path(take)):
        # The performer's own joints are let go first: an hour of them is large.
        found = [
            (each.performance, (*each.notes, *suspicions(each)))
            for each in load_takes(Path(take), options.reading)
        ]
        return [_animate(*each, target, options) for each in found]


def save(animations: Sequence[Animation | Clip], target: Target, path: str | Path) -> None:
    """Write .bam, .glb or .bvh, by the extension. An existing file is replaced only on success."""
    with blaming(Path(path)):
        write_bytes(Path(path), encode(animations, target, Path(path).suffix))


def encode(animations: Sequence[Animation | Clip], target: Target, suffix: str) -> bytes:
    """The bytes of a file. Animations that share a name are numbered."""
    whole = [each if isinstance(each, Animation) else Animation(each) for each in animations]
    if any(each.clip.skeleton.names != target.character.skeleton.names for each in whole):
        raise UserError("an animation was made for another target. Retarget its take onto this.")
    names = unique_names(as_text(each.clip.name) for each in whole)
    clips = [replace(each.clip, name=name) for each, name in zip(whole, names, strict=True)]
    match suffix.lower():
        case ".bam":
            from pipeline.formats.bam import bam_bytes

            # An Actor goes from the last frame to the first by itself.
            clips = [
                clip[:-1] if each.loops else clip for clip, each in zip(clips, whole, strict=True)
            ]
            return bam_bytes(target.character, clips)
        case ".glb":
            from pipeline.formats.gltf import glb_bytes

            outward = target.gltf_space.inverse
            # Reading a glTF draws on an allowance, which the target's own must keep.
            source = copy.deepcopy(target.gltf)
            character = replace(target.character, name=as_text(target.character.name))
            return glb_bytes(character.moved(outward), map(outward.clip, clips), source)
        case ".bvh":
            from pipeline.formats.bvh import bvh_bytes

            if len(clips) != 1:
                raise UserError(
                    f"a .bvh holds one animation, not {len(clips)}. Write .bam or .glb, choose one"
                    " with --animation, or use -o FOLDER --format bvh."
                )
            return bvh_bytes(clips[0], target.bvh_joints, target.bvh_space.inverse.clip)
    raise UserError(f"the output must end in {', '.join(FORMATS)}.")


def _animate(
    performance: Performance, notes: Sequence[str], target: Target, options: Options
) -> Animation:
    if options.mirror:
        performance = performance.mirrored()
    if options.fps:
        if performance.seconds * options.fps > MAX_FRAMES:
            raise UserError(f"at {options.fps:g} fps it would be over {MAX_FRAMES:,} frames long.")
        performance = performance.resampled(1 / options.fps)
    animation = (_looped if options.loop else _once)(performance, target.rig, options)
    return replace(animation, notes=(*notes, *animation.notes))


def _once(performance: Performance, rig: Rig, options: Options) -> Animation:
    clip = retarget(performance, rig, NATURAL if options.foot_lock else None)
    quality = measure(clip, rig, performance)
    if options.in_place:
        yaw, position = follow_root(performance)
        clip = seen_from(clip, 0 * yaw, position * rig.size)
    return Animation(clip, False, quality)


def _looped(performance: Performance, rig: Rig, options: Options) -> Animation:
    cycle = best_loop(performance)
    on_root = retarget_cycle(cycle, rig, NATURAL if options.foot_lock else None)
    clip = carried_by(on_root, *root_path(cycle.velocity * rig.size, cycle.turn, on_root.times))
    quality = measure(clip, rig, cycle.travelled(1))
    notes = [f"looped {cycle.seconds:.2f} s, which travels at {cycle.speed * rig.size:.2f} m/s"]
    if cycle.turn:
        notes[0] += f" and turns {np.degrees(cycle.turn):.0f}° a second"
    if performance.seconds > LONGEST_LOOP:
        notes.append(f"the loop is from its first {LONGEST_LOOP:g} s: choose others with --frames")
    if cycle.mismatch > _FORCED_ENDS or quality.leg_error > _FORCED_LEGS:
        notes.append("it hardly repeats, so the loop may look forced: choose a part with --frames")
    if options.in_place:
        clip = seen_from(on_root, np.zeros(len(on_root)), _wandering(cycle) * rig.size)
    return Animation(clip, True, quality, tuple(notes))


def _wandering(cycle: Cycle) -> Floats:
    """(frames + 1, 3): how a performer who stops, starts or dances strays from the steady root."""
    count = len(cycle.local)
    path = follow_root(cycle.local.then(cycle.local, cycle.local))[1][count : 2 * count]
    return np.vstack([path, path[:1]]) - path.mean(0)
