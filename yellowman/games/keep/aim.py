"""From where he looks to where a shot strikes and how a ball flies. All of it is batched."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats, Ints
from yellowman.directions import UP, direction, rightward
from yellowman.games.keep.host import Host
from yellowman.world.gaze import EYE, gaze_origin, over_shoulder
from yellowman.world.gravity import GRAVITY
from yellowman.world.grid import NOBODY, first_met
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms
from yellowman.world.walkers import STEEPEST

THROW_SPEED, BALL_RADIUS = 13.0, 0.11
RANGE = THROW_SPEED**2 / GRAVITY
BALL_REACH = 0.3
"""Its radius against a sentinel, whose armour is wider than its capsule."""
CATCH = 0.85
"""A ball this close to a cold brazier's coals, with nothing between them, lights it."""
_GUN_RANGE = 80.0
_FORGIVENESS = 0.16
"""How far the crosshair may be off a sentinel."""
_ON_THE_COALS = 0.55
_NEAREST, _LOB = 2.0, 8.0
"""A ball crosses the line of sight no nearer than this; and here, when aimed at nothing."""


class Aim(NamedTuple):
    """For each of N looks."""

    hand: Floats
    """(N, 3): where a ball or a shot leaves. It is never beyond a wall that he stands at."""
    room: Ints
    velocity: Floats
    """(N, 3): a ball's."""
    point: Floats
    """(N, 3): what is under the crosshair."""
    normal: Floats
    """(N, 3) of the stone there. Zero if there is none."""
    face: Ints
    point_room: Ints
    sentinel: Ints
    """(N,): who is under the crosshair, or NOBODY."""


def take_aim(
    rooms: Rooms,
    room: int,
    centre: Floats,
    look: tuple[ArrayLike, ArrayLike],
    first_person: bool,
    coals: Floats,
    host: Host,
) -> Aim:
    """From a walker's `centre`, along yaws and pitches (N,), among cold braziers `coals` (B, 3).

    A ball comes down on the sentinel, brazier or floor under the crosshair, if that is in range.
    Otherwise it rises through the crosshair and falls beyond, which is how he lobs.
    """
    yaw, pitch = np.broadcast_arrays(*map(np.atleast_1d, look))
    way, right = direction(yaw, pitch), rightward(yaw)
    eye = gaze_origin(rooms, room, centre, centre + EYE, over_shoulder(yaw) * (not first_person))
    stone = cast(rooms, eye.room, eye.position, _GUN_RANGE * way)
    sight = stone.position - eye.position
    sentinel, share = host.first_met(eye.position, sight, _FORGIVENESS)
    met = sentinel != NOBODY
    point = eye.position + sight * share[:, None]
    distance = _GUN_RANGE * stone.share * share

    fire, to_fire = first_met(eye.position, sight, coals, np.arange(len(coals)), _ON_THE_COALS, 0.0)
    on_fire = to_fire < share
    if on_fire.any():
        distance[on_fire] = ((coals[fire] - eye.position) * way).sum(axis=1)[on_fire]
    furthest = 0.97 * THROW_SPEED**2 / (GRAVITY * (1 + way[:, 2]))
    is_mark = met | on_fire | (stone.normal[:, 2] >= STEEPEST)
    distance = np.maximum(_NEAREST, np.minimum(distance, np.where(is_mark, furthest, _LOB)))

    hand = cast(rooms, room, centre, 0.3 * right + 0.4 * direction(yaw) + 0.6 * UP, BALL_RADIUS)
    velocity = launch(eye.position + way * distance[:, None] - hand.position)
    normal = np.where(met[:, None], 0.0, stone.normal)
    return Aim(hand.position, hand.room, velocity, point, normal, stone.face, stone.room, sentinel)


def launch(way: Floats, high: bool = False) -> Floats:
    """The velocities (N, 3) that take a ball through points `way` from the hand, or nearest."""
    lift = THROW_SPEED**2 - GRAVITY * way[:, 2]
    spare = np.sqrt(np.maximum(0, lift**2 - GRAVITY**2 * np.square(way).sum(axis=1)))
    seconds_squared = 2 * (lift + (spare if high else -spare)) / GRAVITY**2
    velocity = way + np.outer(0.5 * GRAVITY * seconds_squared, UP)
    return velocity * (THROW_SPEED / np.linalg.norm(velocity, axis=1, keepdims=True))
