"""Vectors and quaternions as tuples of components. Quaternions are (x, y, z, w).

Nothing here branches, so a component may be a number, a whole NumPy array or, inside a kernel,
`yellowman.lanes`.
"""

from typing import Any

import numpy as np

from yellowman.arrays import Floats
from yellowman.jit import inline

Vector = tuple[Any, Any, Any]
Quaternion = tuple[Any, Any, Any, Any]

TINY = 1e-30


@inline
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def scale(a: Vector, factor: Any) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inline
def dot(a: Vector, b: Vector) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    """The rotation `b`, then `a`."""
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@inline
def inverse(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


@inline
def normalise(q: Quaternion) -> Quaternion:
    factor = 1.0 / np.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] + TINY)
    return q[0] * factor, q[1] * factor, q[2] * factor, q[3] * factor


@inline
def rotate(q: Quaternion, v: Vector) -> Vector:
    axis = (q[0], q[1], q[2])
    half = cross(axis, v)
    twice = add(half, half)
    return add(add(v, scale(twice, q[3])), cross(axis, twice))


@inline
def between(start: Vector, end: Vector) -> Quaternion:
    """The shortest rotation from one direction to another, which must not be its opposite."""
    x, y, z = cross(start, end)
    return normalise(
        (x, y, z, np.sqrt(dot(start, start) * dot(end, end)) + dot(start, end) + 1e-12)
    )


@inline
def mix(a: Quaternion, b: Quaternion, share: Any) -> Quaternion:
    """From `a` towards `b` the short way round, by normalised linear interpolation."""
    keep = 1.0 - share
    take = share * np.copysign(1.0, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3])
    return normalise(
        (
            a[0] * keep + b[0] * take,
            a[1] * keep + b[1] * take,
            a[2] * keep + b[2] * take,
            a[3] * keep + b[3] * take,
        )
    )


@inline
def vector_at(rows: Floats, row: int) -> Vector:
    return rows[row, 0], rows[row, 1], rows[row, 2]


@inline
def quaternion_at(rows: Floats, row: int) -> Quaternion:
    return rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3]


@inline
def put_vector(rows: Floats, row: int, v: Vector) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2] = v


@inline
def put_quaternion(rows: Floats, row: int, q: Quaternion) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = q


@inline
def ease(value: Any, low: float, high: float) -> Any:
    """0 at `low`, 1 at `high`, and smooth between."""
    share = np.minimum(np.maximum((value - low) / (high - low), 0.0), 1.0)
    return share * share * (3 - 2 * share)
