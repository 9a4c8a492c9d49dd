"""Gives travel back to a gait that was captured on a treadmill, or exported in place."""

from dataclasses import replace

from pipeline.motion import rotations as rot
from pipeline.motion.ground import find_belt
from pipeline.motion.humanoid import SIDES
from pipeline.motion.normalise import Take, normalise

_OFF_THE_FLOOR = 0.05  # m. A keyed fall may pedal in the air.


def with_travel(take: Take) -> Take:
    """The take itself, unless the floor runs under the frames that it was cut to."""
    clip = take.clip
    balls = [take.mapping.get(side + "Toes", take.mapping[side + "Foot"]) for side in SIDES]
    belt = find_belt(clip.poses(balls).positions, take.performance.pelvis, clip.frame_time)
    if not belt.any() or take.performance.lift.min() > _OFF_THE_FLOOR:
        return take
    travelling = clip.placed(rot.IDENTITY, -belt * clip.times[:, None])
    moved = normalise(travelling, take.mapping, "+Z")
    return replace(moved, first_frame=take.first_frame + moved.first_frame)
