"""Files' units and axes, found and converted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.calibration import Calibration
from pipeline.motion.clip import GLANCE, SURVEY, Clip, batches, blank_track
from pipeline.motion.humanoid import HEIGHT, LEG_LENGTH, LIMB_BONES, SIDES
from pipeline.motion.mapping import JointMap, both_joints
from pipeline.motion.rotations import FORWARD, RIGHT, UP
from yellowman.algebra import ease
from yellowman.animation.skeleton import Skeleton
from yellowman.arrays import Floats

AXES = {
    sign + name: factor * axis
    for sign, factor in (("+", 1.0), ("-", -1.0))
    for name, axis in zip("XYZ", np.eye(3), strict=True)
}
_HOW_COMMON = {"+Y": 0.5, "+Z": 0.2}  # As files' up axes.
_HEIGHT_PER_LEG_AND_TRUNK = 1.35

# Name, metres, and the heights of figure for which it is believable, commonest first.
_UNITS = (
    ("metres", 1.0, 0.4, 4.0),
    ("centimetres", 0.01, 0.9, 4.0),
    ("millimetres", 0.001, 0.5, 4.0),
    ("inches", 0.0254, 1.3, 2.2),
    ("decimetres", 0.1, 1.3, 2.1),
    ("CMU units", 0.0254 / 0.45, 1.2, 2.1),
    ("hundreds of metres", 100.0, 0.4, 4.0),  # Metres, scaled by FBX's 0.01 once too often.
)


@dataclass(frozen=True)
class Space:
    """A change of units and axes."""

    turn: Floats
    """(4,)"""
    scale: float
    """Below zero, it makes a mirror image too."""

    @classmethod
    def of(cls, up: Floats, forward: Floats, scale: float = 1.0) -> "Space":
        """From a file whose figure stands along `up` and faces `forward`, to our axes."""
        return cls(rot.aim(up, UP, forward, FORWARD), scale)

    @property
    def inverse(self) -> "Space":
        return Space(rot.inverse(self.turn), 1 / self.scale)

    def points(self, points: Floats) -> Floats:
        return points @ (rot.rotate(self.turn, np.eye(3)) * self.scale)

    def rotations(self, rotations: Floats) -> Floats:
        axes = rotations[..., :3] @ rot.rotate(self.turn, np.eye(3))
        return np.concatenate([axes, rotations[..., 3:]], axis=-1)

    def skeleton(self, skeleton: Skeleton) -> Skeleton:
        return replace(
            skeleton, offsets=self.points(skeleton.offsets), tips=self.points(skeleton.tips)
        )

    def clip(self, clip: Clip) -> Clip:
        return replace(
            clip,
            skeleton=self.skeleton(clip.skeleton),
            rotations=_converted(clip.rotations, self.rotations),
            translations=self.track(clip.translations),
        )

    def track(self, points: Floats) -> Floats:
        """`points` (frames, joints, 3), however many."""
        return _converted(points, self.points)


def _converted(track: Floats, convert: Callable[[Floats], Floats]) -> Floats:
    result = blank_track(*track.shape)
    for frames in batches(*track.shape[:2]):
        result[frames] = convert(track[frames])
    return result


def mirror(axis: Floats) -> Space:
    """Reverses one axis: a half turn about it, and then every axis reversed."""
    return Space(rot.about(axis, np.pi), -1.0)


FROM_Y_UP = Space(rot.about(rot.unit(FORWARD + UP), np.pi), 1.0)
"""From glTF's axes, which are also those of the BVH that we write."""


def leg_length(clip: Clip, mapping: JointMap) -> float:
    """Thigh plus shin, in the clip's units."""
    joints = [[mapping[side + bone] for bone in LIMB_BONES["leg"]] for side in SIDES]
    bones = np.diff(clip.sample(GLANCE).world.positions[:, joints], axis=2)
    return float(np.median(rot.length(bones).sum(-1).mean(-1)))


def find_unit(clip: Clip, mapping: JointMap) -> tuple[str, float]:
    """The unit's likely name, and its length in metres."""
    pose = clip[:1].world.positions[0]
    trunk = rot.length(pose[mapping["LeftUpperArm"]] - pose[mapping["LeftUpperLeg"]])
    height = _HEIGHT_PER_LEG_AND_TRUNK * (leg_length(clip, mapping) + float(trunk))
    for name, metres, shortest, tallest in _UNITS:
        if shortest <= height * metres <= tallest:
            return name, metres
    return "no usual unit", HEIGHT / height


def find_up(clip: Clip, mapping: JointMap, calibration: Calibration) -> str:
    """The key in `AXES` that is up. No one sign is sure, for people lie, swim and cartwheel."""
    turns, points = clip.sample(SURVEY).world
    points = points * (LEG_LENGTH / leg_length(clip, mapping))

    def pointing(bone: str, axis: Floats) -> Floats:
        return rot.rotate(turns[:, mapping[bone]], rot.rotate(calibration.axes[bone], axis))

    shoulders, ankles = (
        points[:, both_joints(mapping, bone)].mean(1) for bone in ("UpperArm", "Foot")
    )
    posture = rot.unit(shoulders - ankles)
    soles = np.array([pointing(side + "Foot", UP) for side in SIDES])
    across, belly = pointing("Hips", RIGHT), pointing("Hips", FORWARD)
    body = points[:, list(mapping.values())]
    armless = points[:, [j for bone, j in mapping.items() if not bone.endswith(("Arm", "Hand"))]]
    rest = np.zeros(3) if calibration.upright is None else rot.rotate(calibration.upright, UP)

    def likelihood(name: str) -> float:
        axis = AXES[name]
        heights = body @ axis
        low, high = np.percentile(heights.min(1), [10, 60])
        unsteady = min(high - low, np.ptp(np.percentile((armless @ axis).min(1), [10, 60])))
        lies_on_the_floor = -0.03 < low < 0.1 and np.median(heights.max(1)) < 0.45
        stands = (posture @ axis).clip(0) * (soles @ axis).max(0).clip(0) ** 8
        return (
            _HOW_COMMON.get(name, -0.5)
            + 2.0 * stands.mean()
            + 0.3 * (posture @ axis).mean()
            + max(1.3 * lies_on_the_floor, -0.8 * (belly @ axis).mean())  # Or swims, or crawls.
            - 1.5 * np.abs(across @ axis).mean()
            + 1.1 * ease(abs(low - 0.015), 0.1, 0.055)
            + 1.1 * (rest @ axis > 0.9)
            - min(unsteady / 0.15, 1.0)
        )

    return max(AXES, key=likelihood)
