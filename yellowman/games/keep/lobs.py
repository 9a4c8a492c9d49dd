"""Whether a throw lights a brazier; and, for the bot, where to stand and how to look."""

from collections.abc import Iterator, Sequence

import numpy as np

from yellowman.arrays import Floats, Ints
from yellowman.directions import UP, yaw_of
from yellowman.games.keep.aim import BALL_RADIUS, BALL_REACH, CATCH, RANGE, launch, take_aim
from yellowman.games.keep.rules import Keep
from yellowman.world.arcs import trace_arcs
from yellowman.world.controls import MAX_PITCH
from yellowman.world.grid import NOBODY
from yellowman.world.reach import places_near, walks
from yellowman.world.rooms import Rooms

_PITCHES = np.arange(-1.0, MAX_PITCH, 0.012)
_SURE = CATCH - 0.15
_AIMS = ((False, 0.1), (False, 0.5), (True, 0.1))
"""As `nearest_misses` takes them."""
SPACING, _BATCH, _PITCH_BATCHES = 0.7, 16, 3
EASY_RANGE, _ONE_WAY = 6.0, 200.0
"""A longer throw is worth a walk to shorten; a place with no way back counts as this far off."""


def flight(
    game: Keep, hand: Floats, room: int, velocity: Floats, coals: Floats
) -> tuple[Floats, bool]:
    """The points (P, 3) of a ball's path until it bursts, and whether it lights the brazier."""
    arcs = trace_arcs(game.rooms, np.array([room]), hand[None], velocity[None], BALL_RADIUS, coals)
    points, catches = arcs.points[0, : arcs.used[0]], bool(arcs.miss[0] < CATCH - 0.05)
    if catches:
        points = points[: max(1, int(np.linalg.norm(points - coals, axis=1).argmin())) + 1]
    met, share = game.host.first_met(points[:-1], np.diff(points, axis=0), BALL_REACH)
    if (met != NOBODY).any():
        last = np.argmax(met != NOBODY)
        points = points[: last + 2]
        points[-1] += (1 - share[last]) * (points[-2] - points[-1])
        catches &= bool(np.linalg.norm(points[-1] - coals) < CATCH)
    return points, catches


def vantages(game: Keep, coals: Floats) -> Iterator[tuple[Floats, int] | None]:
    """Places, with their rooms, from which some arc reaches a brazier, the handiest first.

    It yields None now and then, so that the search can be spread over several steps.
    """
    feet, room = places_near(game.rooms, game.ways, coals, RANGE, SPACING)
    walk = walks(game.rooms, game.ways, game.routes, feet, room)
    reach = np.linalg.norm(feet - coals, axis=1)
    effort = np.minimum(walk, _ONE_WAY) + 2 * np.abs(reach - EASY_RANGE)
    order = np.argsort(effort, kind="stable")
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        miss = nearest_misses(game.rooms, feet[batch], room[batch], coals, _AIMS, 2 * BALL_RADIUS)
        yield from ((feet[i], int(room[i])) for i in batch[miss < _SURE])
        yield None


def nearest_misses(
    rooms: Rooms,
    feet: Floats,
    room: Ints,
    coals: Floats,
    aims: Sequence[tuple[bool, float]],
    radius: float,
) -> Floats:
    """(N,): how near to the coals a ball comes from each of `feet` (N, 3), by the best aim.

    An aim is whether the arc is the high one, and how far over the coals it passes.
    """
    hands, miss = feet + 1.5 * UP, np.full(len(room), np.inf)
    for high, above in aims:
        velocity = launch(coals + above * UP - hands, high)
        miss = np.minimum(miss, trace_arcs(rooms, room, hands, velocity, radius, coals).miss)
    return miss


def find_lob(game: Keep, coals: Floats) -> tuple[float, float] | None:
    """The yaw and pitch that light a brazier from where he stands, in third person."""
    return next(filter(None, lobs(game, coals, False)), None)


def lobs(game: Keep, coals: Floats, first_person: bool) -> Iterator[tuple[float, float] | None]:
    """Each yaw and pitch that lights a brazier from where he stands, the surest first.

    It yields None now and then, so that the search can be spread over several frames.
    """
    place, cold = (
        (game.rooms, game.room, game.hero.bodies.position[0].copy()),
        game.hearths.cold_coals,
    )
    tried = []
    for pitches in np.array_split(_PITCHES, _PITCH_BATCHES):
        yaw = np.full(len(pitches), yaw_of(coals - place[2]))
        for _ in range(3):  # His hand is not on the line of sight, so the yaw has to be felt for.
            look = yaw, pitches
            aim = take_aim(*place, look, first_person, cold, game.host)
            wanted, flown = (coals - aim.hand) @ (1, 1j, 0), aim.velocity @ (1, 1j, 0)
            yaw = yaw + np.angle(wanted * flown.conj())
            yield None
        arcs = trace_arcs(game.rooms, aim.room, aim.hand, aim.velocity, BALL_RADIUS, coals)
        tried.append((look[0], aim.hand, aim.room, aim.velocity, arcs.miss))
    yaw, hand, room, velocity, miss = map(np.concatenate, zip(*tried, strict=True))
    # Best of all is a pitch whose neighbours would do as well.
    risk = np.convolve(np.pad(np.minimum(miss, 1.5), 1, "edge"), (1, 1, 1), "valid")
    order = np.argsort(risk, kind="stable")
    for i in order[miss[order] < _SURE]:
        catches = flight(game, hand[i], room[i], velocity[i], coals)[1]
        yield (float(yaw[i]), float(_PITCHES[i])) if catches else None
