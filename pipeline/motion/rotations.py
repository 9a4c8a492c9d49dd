"""Batched quaternions, (..., 4) as (x, y, z, w), and vectors, (..., 3). Arguments broadcast."""

from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from pipeline.motion import batched
from yellowman import algebra, directions
from yellowman.arrays import Floats

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
RIGHT, FORWARD, UP = directions.RIGHT, directions.FORWARD, directions.UP
MIRROR = np.array([1.0, -1.0, -1.0, 1.0])
"""Times a rotation, its mirror image across the plane x = 0."""

_LOCKED = 1e-7  # radians from gimbal lock
_CONJUGATE = np.array(algebra.inverse((1.0, 1.0, 1.0, 1.0)))

multiply = batched.multiply
rotate = batched.rotate
cross = batched.cross
length = directions.length
unit = directions.unit


def inverse(q: ArrayLike) -> Floats:
    return np.multiply(q, _CONJUGATE)


def mix(a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Floats:
    """From `a` towards `b` by `share` (...), the short way round."""
    return batched.mix(a, b, np.asarray(share)[..., None])


def between(start: ArrayLike, end: ArrayLike) -> Floats:
    """The shortest rotation from one direction to another; any half turn between opposites."""
    a, b = unit(start), unit(end)
    turn = batched.between(a, b)
    opposite = (a * b).sum(-1) < -1 + 1e-10
    if opposite.any():
        axis = cross(a, np.eye(3)[np.abs(a).argmin(-1)])
        turn = np.where(opposite[..., None], about(unit(axis), np.pi), turn)
    return turn


def about(axis: ArrayLike, angle: ArrayLike) -> Floats:
    """Anticlockwise by `angle` (...) radians about a unit `axis`."""
    half = np.asarray(angle, float)[..., None] / 2
    vector = np.asarray(axis) * np.sin(half)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], -1)


def from_vector(vectors: ArrayLike) -> Floats:
    """From axis times angle."""
    return about(unit(vectors), length(vectors))


def to_vector(q: Floats) -> Floats:
    """To axis times angle, the angle at most half a turn."""
    angle = 2 * np.arctan2(length(q[..., :3]), np.abs(q[..., 3]))
    return unit(q[..., :3]) * np.copysign(angle, q[..., 3])[..., None]


def angle_between(a: ArrayLike, b: ArrayLike) -> Floats:
    """Radians from one rotation to another."""
    return length(to_vector(multiply(inverse(a), b)))


def twist_angle(q: Floats, axis: ArrayLike) -> Floats:
    """How far `q` turns about a unit `axis`, in radians from -pi to pi."""
    sign = np.copysign(1.0, q[..., 3])
    return 2 * np.arctan2(sign * (q[..., :3] * np.asarray(axis)).sum(-1), np.abs(q[..., 3]))


def aim(axis: ArrayLike, onto: ArrayLike, side: ArrayLike, side_onto: ArrayLike) -> Floats:
    """The rotation that takes `axis` exactly `onto` a direction, and `side` nearest `side_onto`."""
    swing, direction = between(axis, onto), unit(onto)
    now = cross(direction, rotate(swing, side))
    wanted = cross(direction, np.asarray(side_onto, float))
    roll = np.arctan2((cross(now, wanted) * direction).sum(-1), (now * wanted).sum(-1))
    return multiply(about(direction, roll), swing)


def mean(q: Floats, weights: ArrayLike = 1.0) -> Floats:
    """The average of (count, 4) rotations, whatever their signs."""
    return np.linalg.eigh((q.T * np.asarray(weights)) @ q)[1][:, -1]


def median(q: Floats) -> Floats:
    """The most typical of (count, 4) rotations: a mean that outliers do not drag."""
    typical = mean(q)
    for _ in range(5):
        typical = mean(q, 1 / (angle_between(q, typical) + 0.01))
    return typical


def continuous(q: Floats, before: Floats = IDENTITY) -> Floats:
    """(frames, ..., 4) with signs chosen so that none flips from one frame to the next."""
    previous = np.concatenate([np.broadcast_to(before, q[:1].shape), q[:-1]])
    flips = np.where(np.einsum("...i,...i", q, previous) < 0, -1.0, 1.0)
    return q * np.cumprod(flips, axis=0)[..., None]


def ending_at(q: Floats, goal: Floats) -> Floats:
    """(frames, joints, 4) turned a little more each frame, so that the last is `goal`."""
    error = to_vector(multiply(goal, inverse(q[-1])))
    return multiply(from_vector(error * np.linspace(0, 1, len(q))[:, None, None]), q)


def to_euler(q: Floats, axes: str) -> Floats:
    """(..., 3) radians about three different moving `axes`, such as "ZXY", outermost first.

    Half the sum and half the difference of the outer angles each come from one arctangent, which
    stays exact near gimbal lock. In lock itself the last angle is zero.
    """
    first, middle, last = (q[..., "XYZ".index(axis)] for axis in axes)
    sign = 1.0 if axes in "XYZXY" else -1.0
    summed = (first + sign * last, q[..., 3] + middle)
    opposed = (first - sign * last, q[..., 3] - middle)
    reaches = [np.sqrt(y * y + x * x) for y, x in (summed, opposed)]
    half_sum, half_difference = np.arctan2(*summed), np.arctan2(*opposed)
    half_sum = np.where(reaches[0] < _LOCKED, half_difference, half_sum)
    half_difference = np.where(reaches[1] < _LOCKED, half_sum, half_difference)
    tilt = 2 * np.arctan2(reaches[0], reaches[1]) - np.pi / 2
    angles = np.stack([half_sum + half_difference, tilt, sign * (half_sum - half_difference)], -1)
    return angles - 2 * np.pi * np.rint(angles / (2 * np.pi))


def from_euler(angles: Floats, axes: str) -> Floats:
    """The inverse of `to_euler`."""
    turns = (about(np.eye(3)["XYZ".index(axis)], angles[..., i]) for i, axis in enumerate(axes))
    return reduce(multiply, turns)
