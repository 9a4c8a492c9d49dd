"""Directions (..., 3) in NumPy arrays. A yaw is in radians anticlockwise from +Y."""

import math

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats

RIGHT, FORWARD, UP = np.eye(3)


def length(vectors: ArrayLike) -> Floats:
    array = np.asarray(vectors, float)
    return np.sqrt(np.einsum("...i,...i", array, array))


def unit(vectors: ArrayLike) -> Floats:
    """Zero stays zero."""
    return np.asarray(vectors) / np.maximum(length(vectors), 1e-12)[..., None]


def turned(angle: float) -> Floats:
    """The matrix of a turn anticlockwise about the upright."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])


def direction(yaw: ArrayLike, pitch: ArrayLike = 0.0) -> Floats:
    """(..., 3) unit vectors. The angles broadcast."""
    level = np.cos(pitch)
    way = np.empty((*np.broadcast(yaw, pitch).shape, 3))
    way[..., 0], way[..., 1], way[..., 2] = -np.sin(yaw) * level, np.cos(yaw) * level, np.sin(pitch)
    return way


def rightward(yaw: ArrayLike) -> Floats:
    return direction(np.subtract(yaw, math.pi / 2))


def yaw_of(way: Floats) -> float:
    return math.atan2(-way[0], way[1])


def yaws_of(ways: Floats) -> Floats:
    """(N,) from (N, 2 or 3)."""
    return np.arctan2(-ways[:, 0], ways[:, 1])


def turns_between(start: Floats, end: Floats) -> Floats:
    """As `turn_between`, for arrays."""
    return (end - start + math.pi) % math.tau - math.pi


def turn_between(start: float, end: float) -> float:
    """The short way round from one angle to another."""
    return math.remainder(end - start, math.tau)
