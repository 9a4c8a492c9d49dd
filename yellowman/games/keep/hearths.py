"""The braziers, and the gates that their fires open."""

import numpy as np

from yellowman.directions import UP
from yellowman.games.keep.events import Event
from yellowman.world.controls import STEP
from yellowman.world.level import Level
from yellowman.world.navigation import Routes, Ways
from yellowman.world.queries import locate
from yellowman.world.rooms import NOWHERE, Rooms

_OPENING_SECONDS = 1.2
"""Until a gate has risen far enough to pass."""


class Hearths:
    def __init__(self, level: Level, rooms: Rooms) -> None:
        """It opens the gates in `rooms`."""
        self._level, self._rooms = level, rooms
        self.coals = level.fires.position + 0.25 * UP
        """(F, 3): what a ball must come near."""
        self.vantage = level.places.checkpoints[:, :3]
        """(F, 3): a place on the floor to throw from."""
        self.vantage_room = locate(rooms, self.vantage + UP)
        self.lit = level.fires.lit.copy()
        self.order: list[int] = []
        """The fires that he has lit."""
        self.next: int | None = None
        self.joined: set[int] = set()
        """The rooms that no shut gate keeps from him."""
        self._wait = np.where(self.lit[level.gates.fire], 0.0, np.inf)
        self._take_stock()
        self.step()

    def step(self) -> None:
        self._wait -= STEP
        self._rooms.solid[self._level.gates.room] = self._wait > 0

    def light(self, fire: int) -> list[Event]:
        gates = self._level.gates
        self.lit[fire] = True
        self.order.append(fire)
        self._wait[gates.fire == fire] = _OPENING_SECONDS
        self._take_stock()
        events: list[Event] = [Event("lit", self.coals[fire], int(self._level.fires.room[fire]))]
        for gate in np.flatnonzero(gates.fire == fire):
            events.append(Event("gate", gates.position[gate] + UP, int(gates.room[gate])))
        return events

    def choose_next(self, ways: Ways, routes: Routes) -> None:
        """The nearest cold brazier, of those that no shut gate keeps from him."""
        rooms, gates = self._rooms, self._level.gates
        shut = {NOWHERE, *gates.room[~self.open].tolist()}
        joined, waiting = {routes.goal_room}, [routes.goal_room]
        while waiting:
            fresh = set(rooms.beyond[rooms.faces_of(waiting.pop())].tolist()) - joined - shut
            joined |= fresh
            waiting += fresh
        self.joined = joined

        def effort(fire: int) -> tuple[bool, float]:
            points, walks = np.r_[ways.point, [routes.goal]], np.r_[routes.distance, 0]
            throws = np.linalg.norm(points - self.coals[fire], axis=1)
            return self._level.fires.room[fire] not in joined, float((walks + 5 * throws).min())

        self.next = min(self.cold.tolist(), key=effort, default=None)

    def _take_stock(self) -> None:
        self.cold = np.flatnonzero(~self.lit)
        self.cold_coals = self.coals[self.cold]
        self.open = self.lit[self._level.gates.fire]
        """For each gate, whether it is open or opening."""
