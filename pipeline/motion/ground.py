"""When feet are planted, and where the floor is.

`feet` is (frames, side, point, 3) in metres with Z up, the points being the ankle and the ball.
`pelvis` is (frames, 3) in the same space. Lengths are on the reference's legs.
"""

import numpy as np

from pipeline.motion import rotations as rot
from pipeline.motion.rotations import FORWARD, UP
from pipeline.motion.signals import spans
from yellowman.arrays import Bools, Floats

ANKLE, BALL = 0, 1

_STILL = 0.24  # m/s
_STILL_PER_SPEED = 0.1  # A runner's planted foot is measured less exactly than a walker's.
_SLOWEST_BELT = 0.35  # m/s
_NEAR_FLOOR = 0.13  # m
_ON_THE_FLOOR = 0.07  # m
_UNDER_THE_BODY = 0.3  # m below the pelvis
_STANDING_ON_SOMETHING = 0.2  # s
_WORST_GUESS = np.radians(24)
_STEEPEST_ERROR = np.radians(4)


def speed_lag(frame_time: float) -> int:
    """Speeds are measured over 1/30 s, which sees through the jitter of fast cameras."""
    return max(1, round(1 / 30 / frame_time))


def find_belt(balls: Floats, pelvis: Floats, frame_time: float) -> Floats:
    """(3,) the floor's velocity under a gait on the spot, as on a treadmill; otherwise zero.

    `balls` is (frames, side, 3).
    """
    if len(balls) * frame_time < 0.3 or len(balls) < 6:
        return np.zeros(3)
    heights = balls[..., 2]
    down = heights < np.percentile(heights, 10) + 0.03
    velocities = np.gradient(balls, frame_time, axis=0)[down] * (1, 1, 0)
    belt = np.median(velocities, axis=0)
    speed = rot.length(belt)
    steady = np.median(rot.length(velocities - belt)) < 0.35 * speed
    stays = rot.length(pelvis[-1] - pelvis[0]) < 0.3 * speed * len(balls) * frame_time
    standing = np.median(pelvis[:, 2]) > np.median(heights[down]) + 0.4
    return belt * (speed > _SLOWEST_BELT and steady and stays and standing)


def find_still(feet: Floats, pelvis: Floats, frame_time: float) -> Bools:
    """(frames, side, point): part of a stretch of 1/30 s in which that point barely moves."""
    if len(feet) == 1:
        return np.ones(feet.shape[:-1], bool)
    lag = min(speed_lag(frame_time), len(feet) - 1)
    limit = _STILL + _STILL_PER_SPEED * _body_speed(pelvis, frame_time)

    def is_slow(lag: int) -> Bools:
        velocity = (feet[lag:] - feet[:-lag]) / (lag * frame_time)
        return (rot.length(velocity) < limit[:-lag]) & (np.abs(velocity[..., 2]) < _STILL)

    slow, still = is_slow(lag), np.zeros(feet.shape[:-1], bool)
    for shift in range(lag + 1):
        still[shift : shift + len(slow)] |= slow
    # Such a stretch may already hold the start of a quick lift, or the end of a landing.
    calm = is_slow(1)
    for _ in range(lag // 2):
        padded = np.pad(still, ((1, 1), (0, 0), (0, 0)), constant_values=True)
        still[1:] &= padded[3:] | calm
        still[:-1] &= padded[:-3] | calm
    return still


def find_stance(feet: Floats, pelvis: Floats, contacts: Bools, frame_time: float) -> Bools:
    """(frames, side): planted, or all but. A sprinter's foot rolls too fast ever to be still."""
    stance = contacts.max(-1)
    if len(feet) > 1:
        velocity = np.gradient(feet, frame_time, axis=0)
        limit = 0.22 * _body_speed(pelvis, frame_time)
        slow = (rot.length(velocity[..., :2]) < limit) & (np.abs(velocity[..., 2]) < limit)
        nearly = slow.max(-1)
        for side in range(2):
            for start, stop in spans(nearly[:, side] | stance[:, side]):
                stance[start:stop, side] = stance[start:stop, side].any()
    return stance


def _body_speed(pelvis: Floats, frame_time: float) -> Floats:
    return rot.length(np.gradient(pelvis, frame_time, axis=0))[:, None, None]


def find_bearing(feet: Floats, pelvis: Floats, still: Bools) -> Bools:
    """(frames, side): where the ball of a foot is still and under the body."""
    return still[..., BALL] & (pelvis[:, None, 2] - feet[:, :, ANKLE, 2] > _UNDER_THE_BODY)


def find_flat(feet: Floats, firm: Bools, soles: Floats, frame_time: float) -> Bools:
    """(frames, side): the frames in which a foot most surely lies flat.

    `firm` is where it bears weight with its ankle still too. `soles` (frames, side, 3) is a first
    guess at each foot's up vector.
    """
    lift = feet[:, :, ANKLE, 2] - feet[:, :, BALL, 2]
    flat = np.zeros_like(firm)
    for side in range(2):
        # A sprinter's ankle pauses too, but with the heel in the air.
        longest = max((stop - start for start, stop in spans(firm[:, side])), default=0)
        doubt = _WORST_GUESS if longest * frame_time > _STANDING_ON_SOMETHING else _WORST_GUESS / 2
        chosen = firm[:, side] & (soles[:, side, 2] > np.cos(doubt))
        if chosen.any() and longest > 1:
            usual = np.percentile(lift[chosen, side], 35)
            flat[:, side] = chosen & (np.abs(lift[:, side] - usual) <= 0.015)
    return flat


def find_slope(feet: Floats, bearing: Bools) -> Floats:
    """(3,) the unit normal of the plane through the footprints."""
    prints = np.array(
        [
            (*np.median(feet[start:stop, side, BALL], axis=0), side - 0.5)
            for side in range(2)
            for start, stop in spans(bearing[:, side])
        ]
    )
    if len(prints) < 3:
        return UP
    places, heights, sides = prints[:, :2], prints[:, 2], prints[:, 3]
    known = np.column_stack([places - places.mean(0), np.ones(len(prints)), sides])
    # Without this pull towards level, a straight path would say anything about the tilt across it.
    doubt = np.diag([0.3, 0.3, 0.0, 0.5])
    weights = np.ones(len(prints))
    for _ in range(4):
        fit = np.linalg.solve((known.T * weights) @ known + doubt, (known.T * weights) @ heights)
        weights = 1 / (1 + ((known @ fit - heights) / 0.03) ** 2)
    return rot.unit([-fit[0], -fit[1], 1.0])


def is_climb(slope: Floats) -> bool:
    """Whether footprints are too steep for a capture's error: a ramp, or stairs."""
    return bool(slope[2] < np.cos(_STEEPEST_ERROR))


def underfoot(slope: Floats, soles: Floats) -> Floats:
    """(3,) the normal of what planted `soles` (count, 3) lie on: a ramp slopes, but a stair not."""
    on_ramp = is_climb(slope) and (soles @ (slope - UP)).sum() > 0
    return slope if on_ramp else UP


def flat_axes(guess: Floats, rotations: Floats, normal: Floats) -> Floats:
    """A foot's calibration, given a `guess` and its world `rotations` (count, 4) when flat."""
    if not len(rotations):
        return guess
    up = rot.unit(np.median(rot.rotate(rot.inverse(rotations), normal), axis=0))
    return rot.aim(UP, up, FORWARD, rot.rotate(guess, FORWARD))


def find_contacts(lift: Floats, still: Bools, pelvis_lift: Floats, frame_time: float) -> Bools:
    """(frames, side, point), from each point's `lift` above its height in a flat, planted foot.

    Feet are also still at the top of a jump, so high ones count only if they stay, as on a stair.
    """
    lowest = lift.min(-1)
    contacts = still & (lowest < _NEAR_FLOOR)[..., None]
    for side in range(2):
        under_the_body = pelvis_lift > lowest[:, side] + _UNDER_THE_BODY
        for start, stop in spans(still[:, side].any(-1) & under_the_body):
            if (stop - start) * frame_time > _STANDING_ON_SOMETHING:
                contacts[start:stop, side] = still[start:stop, side]
    return contacts


def find_grounded(feet: Floats, lift: Floats, contacts: Bools) -> Bools:
    """(frames, side): planted on the floor itself, and not on a stair or a box.

    A foot planted high stands on something, unless a foot was lower in that very place at another
    time. Then it is the capture that drifts, as inertial suits do.
    """
    grounded, lowest = contacts.max(-1), lift.min(-1)
    stride = len(feet) // 5000 + 1
    places, heights = feet[::stride, :, BALL, :2].reshape(-1, 2), lowest[::stride].ravel()
    for side in range(2):
        for start, stop in spans(grounded[:, side]):
            height = np.median(lowest[start:stop, side])
            if height > _ON_THE_FLOOR:
                here = rot.length(places - feet[(start + stop) // 2, side, BALL, :2]) < 0.12
                grounded[start:stop, side] = (heights[here] < _ON_THE_FLOOR / 2).any()
    return grounded
