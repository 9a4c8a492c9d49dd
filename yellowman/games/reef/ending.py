"""What is played out once she has all ten pearls.

They fly out and circle her where she is. Then she races up through the shallows, turns a
somersault in the air, and treads water under a crown of them.
"""

import math
from typing import NamedTuple

import numpy as np

from yellowman.algebra import ease
from yellowman.animation.attitudes import attitude
from yellowman.arrays import Floats
from yellowman.directions import UP, direction, rightward
from yellowman.games.reef.things import PEARLS
from yellowman.world.level import Level
from yellowman.world.queries import locate

CUT, BREACH, PLUNGE, RISEN = 3.4, 4.5, 6.3, 7.4
"""Seconds from the win."""
_DEPTH, _LEAP, _RUN = 3.0, 3.0, 1.7
"""How deep she starts, how high she gets, and her speed along the surface."""


class Moment(NamedTuple):
    verb: str
    position: Floats
    axes: Floats
    pearls: Floats
    """(10, 3)"""
    target: Floats
    away: Floats
    """The camera looks at `target`, from this far beside it."""


def shallows(level: Level) -> tuple[Floats, float]:
    """Where she leaps, and which way: from the start, or if that is roofed, in the widest water."""
    rooms, start = level.rooms, level.places.start
    is_open, boxes = rooms.is_outdoors(), rooms.room_boxes
    if is_open[locate(rooms, start[:3] + 0.1 * UP)[0]]:
        return start[:3], float(start[3])
    widest = boxes[((boxes[:, 3:5] - boxes[:, :2]).min(axis=1) * is_open).argmax()]
    return (widest[:3] + widest[3:]) / 2, 0.0


def moment(since: float, won_at: Floats, yaw: float, shallows: Floats, heading: float) -> Moment:
    """She won facing `yaw`. Her leap is over `shallows`, towards `heading`."""
    each = np.arange(PEARLS) / PEARLS
    circle = direction(math.tau * each + 1.6 * since)
    if since < CUT:
        out = (1 - np.exp(-3 * np.maximum(since - 1.2 * each, 0)))[:, None]
        bob = np.outer(0.3 + 0.3 * np.sin(math.tau * each + 3 * since), UP)
        around = yaw + math.pi * (1 + ease(since, 0, 2.4))
        away = 3.6 * direction(around, 0.15)
        pearls = won_at + out * (1.25 * circle + bob)
        return Moment("rejoice", won_at, attitude(yaw), pearls, won_at + 0.2 * UP, away)
    position, pitch = _leap(since, shallows, heading)
    settled = ease(since, PLUNGE, RISEN)
    trail = np.array([_leap(since - 0.12 - 0.6 * lag, shallows, heading)[0] for lag in each])
    crown = position * (1, 1, 0) + 1.1 * circle + 1.5 * UP
    pearls = trail + 0.35 * circle + (crown - trail - 0.35 * circle) * settled
    axes = attitude(heading - math.pi / 2 * settled, pitch)
    target = position * (1, 1, 0.6) + 0.7 * settled * UP
    eye_height = -1.6 + 2.4 * ease(since, BREACH - 0.5, BREACH + 0.4)
    away = (6.5 - 2 * settled) * rightward(heading) + (eye_height - target[2]) * UP
    return Moment("swim" if settled < 0.6 else "rejoice", position, axes, pearls, target, away)


def _leap(since: float, shallows: Floats, heading: float) -> tuple[Floats, float]:
    """Where she is, and her pitch."""
    flown = (since - BREACH) / (PLUNGE - BREACH)
    if flown < 0:
        run_up = (BREACH - since) / (BREACH - CUT)
        height, pitch = -_DEPTH * math.tanh(1.6 * run_up), 1.2 - 0.9 * min(run_up, 1)
    elif flown < 1:
        height, pitch = 4 * _LEAP * flown * (1 - flown), 1.2 - (2.4 + math.tau) * ease(flown, 0, 1)
    else:
        rising = min(1.0, (since - PLUNGE) / (RISEN - PLUNGE))
        height = -1.4 * math.sin(math.pi * rising) - 0.15 * rising
        pitch = -1.2 * (1 - ease(rising, 0, 1))
    along = _RUN * (min(since, PLUNGE) - BREACH + math.tanh(max(since - PLUNGE, 0)))
    return shallows * (1, 1, 0) + along * direction(heading) + height * UP, pitch
