"""What a player, or a bot, asks for during one step of the rules."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats

STEP = 1 / 60
"""Seconds. The rules step at this rate, whatever the frame rate."""
MAX_PITCH = math.radians(85)


class Controls(NamedTuple):
    yaw: float = 0.0
    """Where he looks: radians anticlockwise from +Y."""
    pitch: float = 0.0
    """Radians above the horizon."""
    forward: float = 0.0
    right: float = 0.0
    """Each from -1 to 1, relative to where he looks."""
    run: bool = False
    jump: bool = False
    throw: bool = False
    first_person: bool = False
    shoot: bool = False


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


def turn_between(start: float, end: float) -> float:
    """The short way round from one angle to another."""
    return math.remainder(end - start, math.tau)
