"""His gun and his energy balls."""

from collections.abc import Callable

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, unit
from yellowman.games.keep.aim import BALL_RADIUS, BALL_REACH, CATCH, Aim
from yellowman.games.keep.events import Event
from yellowman.games.keep.host import Host
from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.controls import STEP
from yellowman.world.grid import NOBODY
from yellowman.world.plan import Material
from yellowman.world.queries import cast
from yellowman.world.rooms import NOWHERE, Rooms

BLAST_RADIUS = 3.6
_BLAST_DAMAGE = 2.3
"""At the middle of a burst. It falls evenly to nothing at the edge."""
_RELEASE, _RECOVERY = round(0.25 / STEP), round(0.85 / STEP)
"""Steps from the start of a throw until the ball leaves, and until he can throw again."""
_SCATTER = 0.03
_MOST_BALLS = 8

_SHOT_DAMAGE, _HEAD = 0.5, 0.55
"""A shot that strikes this far above a sentinel's middle counts double."""
_SHOT_STEPS, _AIMING_STEPS = round(0.18 / STEP), round(0.9 / STEP)
_SHOT_COST, _RECHARGE = 0.1, 0.24
"""Of a full charge; and what comes back each second."""


class Gun:
    """Fires for as long as it is held: fast while its charge lasts, and then slowly."""

    def __init__(self, host: Host, rooms: Rooms) -> None:
        self._host, self._rooms = host, rooms
        self.charge, self.shots, self.since_shot = 1.0, 0, _AIMING_STEPS
        self._pulled = False

    @property
    def is_raised(self) -> bool:
        return self._pulled or self.since_shot < _AIMING_STEPS

    def step(self, pulled: bool, ready: bool, aim: Callable[[], Aim]) -> list[Event]:
        """A pull of the trigger waits until he is `ready`, however short it was."""
        self.since_shot += 1
        self.charge = min(1.0, self.charge + _RECHARGE * STEP)
        loaded = self.since_shot >= _SHOT_STEPS and self.charge >= _SHOT_COST
        self._pulled = loaded and (pulled or self._pulled)
        if not (self._pulled and ready):
            return []
        self._pulled = False
        self.charge, self.shots, self.since_shot = self.charge - _SHOT_COST, self.shots + 1, 0
        shot, host = aim(), self._host
        path, point, who = shot.point[0] - shot.hand[0], shot.point[0], int(shot.sentinel[0])
        events: list[Event] = [Event("shot", shot.hand[0], int(shot.room[0]), path)]
        if who != NOBODY and host.up[who]:
            damage = _SHOT_DAMAGE * (2 if point[2] > host.centres[who, 2] + _HEAD else 1)
            push = 2.6 * unit(path * (1, 1, 0)) + 0.8 * UP
            events += host.hurt(shot.sentinel, np.array([damage]), push[None])
        elif who != NOBODY:
            events.append(Event("ricochet", point, int(host.room[who]), -unit(path)))
        elif shot.face[0] != NOWHERE and self._rooms.material[shot.face[0]] != Material.SKY:
            outside = point + 0.02 * shot.normal[0]
            events.append(Event("ricochet", outside, int(shot.point_room[0]), shot.normal[0]))
        return events


class Balls:
    """Each bursts on the first stone, sentinel or cold brazier that it meets."""

    def __init__(self, host: Host, rooms: Rooms, random: np.random.Generator) -> None:
        self._host, self._rooms, self._random = host, rooms, random
        self.bodies = Bodies.pool(_MOST_BALLS)
        self.throws, self.since_throw = 0, _RECOVERY

    @property
    def is_throwing(self) -> bool:
        return self.since_throw < _RECOVERY

    @property
    def is_winding_up(self) -> bool:
        return self.since_throw <= _RELEASE

    def throw(self, pressed: bool, aim: Callable[[], Aim]) -> list[Event]:
        self.since_throw += 1
        if pressed and not self.is_throwing:
            self.since_throw, shot = 0, aim()
            return [Event("throw", shot.hand[0], int(shot.room[0]))]
        if self.since_throw == _RELEASE:
            shot, slot = aim(), self.throws % _MOST_BALLS
            velocity, sticky = self._random.normal(shot.velocity[0], _SCATTER), Substance(0, 1e6)
            self.bodies.spawn(slot, shot.room[0], shot.hand[0], velocity, BALL_RADIUS, sticky)
            self.throws += 1
        return []

    def fly(self, coals: Floats) -> tuple[list[Event], list[int]]:
        """Also returns which of the cold braziers `coals` (B, 3) have caught."""
        balls, rooms, live = self.bodies, self._rooms, self.bodies.live()
        starts, start_room = balls.position[live], balls.room[live]
        advance(rooms, balls, STEP)
        moves = balls.position[live] - starts
        met, share = self._host.first_met(starts, moves, BALL_REACH)
        events: list[Event] = []
        caught: list[int] = []
        for k, ball in enumerate(live.tolist()):
            position, room = balls.position[ball].copy(), int(balls.room[ball])
            if met[k] != NOBODY:
                stop = cast(rooms, start_room[k], starts[k], moves[k] * share[k])
                position, room = stop.position[0], int(stop.room[0])
            ways = coals - position
            near = np.flatnonzero(np.square(ways).sum(axis=1) < CATCH**2)
            fires = near[cast(rooms, room, position, ways[near]).share == 1] if len(near) else near
            on_stone = balls.struck[ball] != NOWHERE and met[k] == NOBODY
            if len(fires) or on_stone or met[k] != NOBODY:
                normal = rooms.plane_of(balls.struck[ball])[:3] if on_stone else UP
                events += [Event("burst", position, room, normal), *self._blast(position, room)]
                caught += fires.tolist()
                balls.room[ball] = NOWHERE
        return events, caught

    def _blast(self, position: Floats, room: int) -> list[Event]:
        host = self._host
        ways = host.centres - position
        # From the nearest part of the body, so that a burst at its feet counts in full.
        distance = np.hypot(np.hypot(ways[:, 0], ways[:, 1]), np.maximum(0, abs(ways[:, 2]) - 0.9))
        near = np.flatnonzero(host.up & (distance < BLAST_RADIUS))
        near = near[cast(self._rooms, room, position, ways[near]).share == 1]
        force = 1 - distance[near] / BLAST_RADIUS
        push = unit(ways[near] * (1, 1, 0)) * (2 + 3.5 * force)[:, None] + np.outer(4.6 * force, UP)
        return host.hurt(near, _BLAST_DAMAGE * force, push)
