"""What gunmen and innocents have in common: they walk, turn, and fall when they are killed."""

import math
from contextlib import suppress
from itertools import cycle

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, direction, turn_between, yaw_of
from yellowman.errors import UserError
from yellowman.games.alley.beats import stops
from yellowman.games.alley.events import CRIES, Event, Kind
from yellowman.games.alley.street import Street
from yellowman.games.alley.things import Townsman
from yellowman.world.navigation import Routes
from yellowman.world.things import Placed

THINKING_STEPS = 6
"""Each thinks once in so many steps, and they take turns."""
ALL_ROUND = np.arange(12) * math.tau / 12
_ARRIVED, _BODY_LENGTH, _FALL_SECONDS = 0.7, 1.45, 1.1


class Person:
    def __init__(self, street: Street, who: int, placed: Placed[Townsman]) -> None:
        self.street, self.who, self._placed = street, who, placed
        self.height = street.cast.looks[who].height
        self.stops = [(placed.position, placed.room)]
        with suppress(UserError):  # In the editor's draft, one with a broken route stays at home.
            self.stops = stops(street.rooms, placed)
        self.state = ""
        self.begin()

    @property
    def feet(self) -> Floats:
        return self.street.feet[self.who]

    @property
    def room(self) -> int:
        return int(self.street.walkers.bodies.room[self.who])

    @property
    def head(self) -> Floats:
        """Near enough for sight. A shot asks the posed mesh."""
        return self.feet + 0.93 * self.height * UP

    @property
    def is_dead(self) -> bool:
        return self.state == "dead"

    def begin(self) -> None:
        """As at the start of the game. The caller puts the body in its place."""
        self.look = self._placed.facing
        """The facing that he is turning to."""
        self._legs = cycle(self.stops)
        self._leg: Routes | None = None
        self.enter("calm", "idle", self.street.random.uniform(0, 1))

    def enter(self, state: str, verb: str, seconds: float = 0.0) -> None:
        self.state, self.timer, self.wish = state, seconds, (0.0, 0.0)
        self.street.aiming.discard(self.who)
        self.street.cast.play(self.who, verb)

    def think(self, seconds: float) -> None:
        was, self.timer = self.timer, self.timer - seconds
        if not self.is_dead:
            self._decide()
        elif was > 0 >= self.timer:
            self.tell("thud", self.feet)

    def hear(self, distance: float) -> None:
        """A gun has gone off, this far away."""
        raise NotImplementedError

    def struck(self, joint: str, way: Floats) -> None:
        raise NotImplementedError

    def tell(self, kind: Kind, position: Floats, vector: Floats = UP) -> None:
        self.street.events.append(Event(kind, position.copy(), self.room, vector))

    def _decide(self) -> None:
        raise NotImplementedError

    def _go(self, way: Floats, speed: float, verb: str = "move") -> None:
        self.look = yaw_of(way)
        self.wish = -speed * math.sin(self.look), speed * math.cos(self.look)
        self.street.cast.play(self.who, verb)

    def _stroll(self, speed: float) -> None:
        """Round the route, with a pause at each stop."""
        if self.timer > 0:
            return
        self._leg = self._leg or self.street.routes_to(*next(self._legs))
        point, left = self.street.heading(self.who, self._leg)
        if _ARRIVED < left < math.inf:
            self._go(point - self.feet, speed)
        else:
            self._leg = None
            self.enter("calm", "idle", self.street.random.uniform(0.5, 2.5))
            self.look = self.look if len(self.stops) > 1 else self._placed.facing

    def _die(self, way: Floats, cries: tuple[Kind, ...] = CRIES) -> None:
        """Fall the way that the bullet went, or the nearest way in which there is room to lie."""
        street = self.street
        yaws = yaw_of(way) + np.array(sorted(ALL_ROUND - math.pi, key=abs))
        yaw = float(
            yaws[street.is_walkable(self.who, _BODY_LENGTH * direction(yaws), 0.2).argmax()]
        )
        is_forward = abs(turn_between(self.look, yaw)) < math.pi / 2
        self.look = yaw if is_forward else yaw + math.pi
        self.enter("dead", "crumple" if is_forward else "die", _FALL_SECONDS)
        street.standing[self.who] = False
        self.tell(cries[street.random.integers(len(cries))], self.head)
