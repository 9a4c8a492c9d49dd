"""From a clip as its file has it to a level, clean performance on the humanoid."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.motion import ground
from pipeline.motion import rotations as rot
from pipeline.motion.calibration import calibrate, toe_offset
from pipeline.motion.clip import Clip
from pipeline.motion.fingers import read_fingers
from pipeline.motion.ground import ANKLE, BALL
from pipeline.motion.humanoid import (
    ANKLE_HEIGHT,
    BONES,
    HINGES,
    LEG_LENGTH,
    REFERENCE,
    SIDES,
    SPINE,
    reference_offset,
)
from pipeline.motion.mapping import JointMap, is_mirrored
from pipeline.motion.performance import Performance
from pipeline.motion.rotations import UP
from pipeline.motion.space import AXES, Space, find_up, leg_length, mirror
from yellowman.animation.curves import ease
from yellowman.arrays import Bools, Floats
from yellowman.errors import UserError

MOST_LEADING_GLITCHES = 5


@dataclass(frozen=True, eq=False)
class Take:
    clip: Clip
    """The performer's own skeleton, moved and scaled to match `performance`."""
    mapping: JointMap
    performance: Performance
    up: str
    """The file's up axis, such as "+Y"."""
    leg: float
    """Thigh plus shin in the file's units."""
    rest_is_standing: bool
    first_frame: int
    """Where it starts in its file, counted from 0."""
    notes: tuple[str, ...]
    """What was mended, a line each."""

    @property
    def contacts(self) -> Bools:
        return self.performance.contacts

    def cut(self, frames: slice) -> "Take":
        """`frames` are counted as the file has them."""
        count = self.first_frame + len(self.clip)
        start, stop, _ = frames.indices(count)
        if (frames.stop or 0) > count or stop <= max(start, self.first_frame):
            have = f"{self.first_frame}:{count}"
            raise UserError(f"the frame range is empty or lies outside this take's {have}.")
        start = max(start, self.first_frame)
        kept = slice(start - self.first_frame, stop - self.first_frame)
        clip, performance = self.clip[kept], self.performance[kept]
        return replace(self, clip=clip, performance=performance, first_frame=start)


def normalise(raw: Clip, mapping: JointMap, up: str | None = None, exact: bool = False) -> Take:
    """`up` is the file's up axis where that is known.

    An `exact` clip, such as a keyed one, has a level floor at zero and feet that are flat at rest.
    """
    leg = leg_length(raw, mapping)
    notes = []
    if dropped := _leading_glitches(raw, mapping, leg):
        raw = raw[dropped:]
        notes.append(f"dropped {dropped} leading calibration or glitch frame{'s' * (dropped > 1)}")
    if is_mirrored(raw, mapping):
        raw = mirror(AXES["+Y" if up and "X" in up else "+X"]).clip(raw)
        notes.append("undid a mirror image: the joints called left were on the performer's right")
    calibration = calibrate(raw, mapping)
    up = up or find_up(raw, mapping, calibration.upright)
    axes = dict(calibration.axes)
    clip = Space(rot.IDENTITY, LEG_LENGTH / leg).clip(raw).placed(rot.between(AXES[up], UP))

    feet, pelvis = _feet_and_pelvis(clip, mapping, axes)
    still = ground.find_still(feet, pelvis, clip.frame_time)
    ankles = clip.world.rotations[:, [mapping[side + "Foot"] for side in SIDES]]
    soles = rot.rotate(ankles, [rot.rotate(axes[side + "Foot"], UP) for side in SIDES])
    bearing = ground.find_bearing(feet, pelvis, still) & (not exact)
    flat = ground.find_flat(feet, bearing & still[..., ANKLE], soles, clip.frame_time)
    level = ground.levelling(feet, bearing)
    if (tilt := np.degrees(rot.length(rot.to_vector(level)))) > 0.2:
        notes.append(f"levelled a floor that tilts by {tilt:.1f}°")
    clip = clip.placed(level)
    feet, pelvis = rot.rotate(level, feet), rot.rotate(level, pelvis)
    for index, side in enumerate(SIDES):
        turns = clip.world.rotations[:, mapping[side + "Foot"]]
        axes[side + "Foot"] = ground.flat_axes(axes[side + "Foot"], turns, flat[:, index])
        if side + "Toes" in mapping:
            turns = clip.world.rotations[:, mapping[side + "Toes"]]
            axes[side + "Toes"] = ground.flat_axes(axes[side + "Foot"], turns, flat[:, index])

    planted = _planted_heights(clip, mapping, axes, feet, bearing)
    if exact:
        planted += ANKLE_HEIGHT - planted[:, :1]
    floor = planted[:, ANKLE].mean() - ANKLE_HEIGHT
    lift = feet[..., 2] - planted
    pelvis[:, 2] -= floor
    contacts = ground.find_contacts(lift, still, pelvis[:, 2], clip.frame_time)
    wrists = clip.world.positions[:, [mapping[side + "Hand"] for side in SIDES], 2]
    performance = Performance(
        raw.name,
        clip.frame_time,
        _bone_rotations(clip, mapping, axes),
        pelvis,
        lift.min(-1),
        contacts,
        ground.find_stance(feet, pelvis, contacts, clip.frame_time),
        ground.find_grounded(feet, lift, contacts),
        wrists.min(1) - floor,
        np.stack([read_fingers(clip, mapping[s + "Hand"], axes[s + "Hand"], s) for s in SIDES], 1),
    )
    clip = clip.placed(rot.IDENTITY, -floor * UP)
    standing = calibration.upright is not None
    return Take(clip, mapping, performance, up, leg, standing, dropped, tuple(notes))


def _leading_glitches(clip: Clip, mapping: JointMap, leg: float) -> int:
    """Frames before a jump that no motion after it comes near."""
    points = clip[: MOST_LEADING_GLITCHES + 4].world.positions[:, list(mapping.values())]
    jumps = rot.length(np.diff(points, axis=0)).max(-1) * (LEG_LENGTH / leg)
    for frame in reversed(range(len(jumps) - 3)):
        if jumps[frame] > 3 * jumps[frame + 1 : frame + 4].max() + 0.08:
            return frame + 1
    return 0


def _ball_offset(clip: Clip, mapping: JointMap, axes: dict[str, Floats], side: str) -> Floats:
    offset = toe_offset(clip.skeleton, mapping, side)
    usual = rot.rotate(axes[side + "Foot"], reference_offset(side + "Toes"))
    return offset if rot.length(offset) > 0.03 else usual


def _feet_and_pelvis(
    clip: Clip, mapping: JointMap, axes: dict[str, Floats]
) -> tuple[Floats, Floats]:
    rotations, positions = clip.world
    feet = np.empty((len(clip), 2, 2, 3))
    for index, side in enumerate(SIDES):
        foot = mapping[side + "Foot"]
        ball = rot.rotate(rotations[:, foot], _ball_offset(clip, mapping, axes, side))
        feet[:, index, ANKLE], feet[:, index, BALL] = positions[:, foot], positions[:, foot] + ball
    return feet, positions[:, [mapping[side + "UpperLeg"] for side in SIDES]].mean(1)


def _planted_heights(
    clip: Clip, mapping: JointMap, axes: dict[str, Floats], feet: Floats, bearing: Bools
) -> Floats:
    """(side, point): the height of each ankle and ball when the foot is flat on the floor."""
    balls = [_ball_offset(clip, mapping, axes, side) for side in SIDES]
    flatten = rot.inverse([axes[side + "Foot"] for side in SIDES])
    below_ankle = np.column_stack([np.zeros(2), rot.rotate(flatten, balls)[:, 2]])
    ankles = (feet[..., 2] - below_ankle).min(-1)
    lowest = np.percentile(clip.world.positions[:, list(mapping.values()), 2].min(1), 5)
    on_floor = bearing & (ankles < lowest + 0.2)
    if not on_floor.any():
        # Nothing stands, so the body lies on the floor, or else swims or falls well above it.
        return below_ankle + (0.0 if lowest > 0.3 else lowest - 0.02) + ANKLE_HEIGHT
    on_floor &= ankles < np.percentile(ankles[on_floor], 5) + 0.06
    for side in range(2):
        own = ankles[on_floor[:, side], side]
        below_ankle[side] += np.median(own if len(own) else ankles[on_floor])
    return below_ankle


def _bone_rotations(clip: Clip, mapping: JointMap, axes: dict[str, Floats]) -> Floats:
    rotations, positions = clip.world
    bones = {bone: rot.multiply(rotations[:, mapping[bone]], axes[bone]) for bone in mapping}
    for upper, hinge in HINGES.items():
        (lower,) = (BONES[child] for child in REFERENCE.children[BONES.index(upper)])
        (end,) = (BONES[child] for child in REFERENCE.children[BONES.index(lower)])
        points = positions[:, [mapping[bone] for bone in (upper, lower, end)]]
        first, second = rot.unit(np.diff(points, axis=1)).swapaxes(0, 1)
        # The plane of a bent limb shows its roll better than the joint's own rotation does.
        bend = np.arccos(np.clip((first * second).sum(-1), -1, 1))
        trust = ease(bend, np.radians(15), np.radians(50))[:, None]
        axis = (1 - trust) * rot.rotate(bones[upper], hinge) + trust * rot.unit(
            np.cross(first, second)
        )
        along = reference_offset(lower)
        bones[upper] = rot.aim(along, first, hinge, axis)
        bones[lower] = rot.aim(along, second, hinge, rot.rotate(bones[upper], hinge))
    if "Head" in bones and "Neck" not in bones:
        top = next(bone for bone in (*SPINE[::-1], "Hips") if bone in bones)
        bones["Neck"] = rot.mix(bones[top], bones["Head"], 0.5)
    for bone, parent in zip(BONES, REFERENCE.parents, strict=True):
        bones.setdefault(bone, bones[BONES[max(parent, 0)]])
    return rot.continuous(np.stack([bones[bone] for bone in BONES], axis=1))


def facing_forward(take: Take) -> Take:
    """Starting over the origin and facing +Y."""
    performance = take.performance
    yaw = -float(performance.facing()[: max(1, round(1 / performance.frame_time))].mean())
    shift = -rot.rotate(rot.about(UP, yaw), performance.pelvis[0] * (1, 1, 0))
    clip = take.clip.placed(rot.about(UP, yaw), shift)
    return replace(take, clip=clip, performance=performance.moved(yaw, shift))
