"""One round: two bombs in a maze, from the word go until the last blast has died away."""

import math
from collections.abc import Sequence

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import direction, turn_between, unit, yaw_of
from yellowman.games.fuse import bomb as tuning
from yellowman.games.fuse.bomb import Blast, Bomb
from yellowman.games.fuse.events import Event, Kind
from yellowman.games.fuse.garden import Garden
from yellowman.games.fuse.maze import Maze
from yellowman.world import walkers
from yellowman.world.controls import STEP, Controls
from yellowman.world.queries import cast

_TOUCH = 1.15
"""From a bomb's middle to that of a thing which it picks up or pushes."""
_DETONATOR_RADIUS = 0.35
_BOUNCE, _LOUD_BUMP = 0.6, 1.5
_STRAIGHTENING, _NEARLY_STRAIGHT = 3.0, 0.5
"""A bomb that is not steered lines up with a lane, at this rate and from this many radians off."""
_TICKS = 10
"""A fuse ticks in each of its last so many seconds."""


class Round:
    def __init__(self, garden: Garden, maze: Maze) -> None:
        garden.plant(maze)
        self.garden, self.maze, centres = garden, maze, garden.centres
        self.walkers = walkers.Walkers(garden.rooms, centres[list(maze.starts)])
        facing = yaw_of(centres[maze.towards(0, maze.middle)] - centres[0])
        self.bombs = [
            Bomb(centres[cell].copy(), facing + math.pi * seat)
            for seat, cell in enumerate(maze.starts)
        ]
        self.matches, self.scissors = maze.matches.copy(), maze.scissors.copy()
        """The cells in which they still lie."""
        self.pushed = [False, False]
        """Whether the detonator of each bomb's colour has been."""
        self.blasts: list[Blast] = []
        self.cause = ""
        """Of the first blast: "detonator", "fuse" or "self-destruct"."""
        self._events: list[Event] = []

    @property
    def is_over(self) -> bool:
        is_doomed = any(bomb.is_alive and bomb.doom is not None for bomb in self.bombs)
        return bool(self.blasts) and all(each.is_spent for each in self.blasts) and not is_doomed

    @property
    def survivor(self) -> int | None:
        """Once it is over."""
        return next((seat for seat, bomb in enumerate(self.bombs) if bomb.is_alive), None)

    def step(self, controls: Sequence[Controls]) -> list[Event]:
        """Each stage is done for both before the next, so that neither seat acts first."""
        self._events = []
        self._walk(controls)
        living = [seat for seat, bomb in enumerate(self.bombs) if bomb.is_alive]
        struck = [1 - seat for seat in living if self._swing(seat, controls[seat].throw)]
        for seat in struck:
            self._light(seat)
        for seat in sorted(living, key=self._from_middle_of_cell):
            self._touch(seat)
        for seat in living:
            self._burn(seat, controls[seat].shoot)
        self._spread()
        return self._events

    def can_strike(self, seat: int) -> bool:
        """Whether the other is within a match's reach, ahead, with no hedge between."""
        bomb, other, bodies = self.bombs[seat], self.bombs[1 - seat], self.walkers.bodies
        way = other.feet - bomb.feet
        return (
            other.is_alive
            and math.hypot(*way) < tuning.MATCH_REACH
            and abs(turn_between(bomb.facing, yaw_of(way))) < tuning.MATCH_ARC
            and cast(self.garden.rooms, bodies.room[seat], bodies.position[seat], way).share[0] == 1
        )

    def _tell(self, kind: Kind, position: Floats) -> None:
        self._events.append(Event(kind, position, self.garden.room))

    def _walk(self, controls: Sequence[Controls]) -> None:
        wishes = np.zeros((2, 2))
        for bomb, wish, asked in zip(self.bombs, wishes, controls, strict=True):
            bomb.dizzy = max(0.0, bomb.dizzy - STEP)
            if bomb.is_alive and not bomb.dizzy:
                forward, right = (min(1.0, max(-1.0, x)) for x in (asked.forward, asked.right))
                bomb.facing -= right * tuning.TURN_RATE * STEP
                askew = math.remainder(bomb.facing, math.pi / 2)
                if forward > 0 and not right and abs(askew) < _NEARLY_STRAIGHT:
                    bomb.facing -= askew * _STRAIGHTENING * STEP
                speed = forward * (tuning.SPEED if forward > 0 else tuning.BACKWARD_SPEED)
                wish[:] = -speed * math.sin(bomb.facing), speed * math.cos(bomb.facing)
        self.walkers.step(wishes, False, STEP)
        self._collide()
        moved = zip(self.bombs, self.walkers.feet, self.walkers.bodies.velocity, strict=True)
        for bomb, feet, velocity in moved:
            if bomb.is_alive:
                bomb.feet, bomb.speed = feet, float(velocity @ direction(bomb.facing))
                bomb.trail.add(self.garden.cell_at(feet))

    def _collide(self) -> None:
        """With the detonators, and with each other as two balls do."""
        position, velocity = self.walkers.bodies.position, self.walkers.bodies.velocity
        for seat in range(2):
            for cell in self.maze.detonators:
                post = self.garden.centres[cell]
                depth = tuning.RADIUS + _DETONATOR_RADIUS - math.dist(position[seat, :2], post[:2])
                if depth > 0:
                    out = unit((position[seat] - post) * (1, 1, 0))
                    velocity[seat] -= min(0.0, velocity[seat] @ out) * out
                    self._shove([seat], depth * out)
        if not all(bomb.is_alive for bomb in self.bombs):
            return
        # Twice more, since a hedge may hold one of them.
        for _ in range(3):
            depth = 2 * tuning.RADIUS - math.dist(*position)
            if depth < 1e-6:
                return
            out = unit(position[0] - position[1] + (1e-9, 0, 0))
            apart, closing = np.array([out, -out]) / 2, (velocity[1] - velocity[0]) @ out
            velocity += apart * max(0.0, closing) * (1 + _BOUNCE)
            self._shove([0, 1], apart * depth)
            if closing > _LOUD_BUMP:
                self._tell("bump", (self.bombs[0].feet + self.bombs[1].feet) / 2)

    def _shove(self, who: list[int], way: Floats) -> None:
        bodies, shape = self.walkers.bodies, (walkers.RADIUS, walkers.STRETCH)
        moved = cast(self.garden.rooms, bodies.room[who], bodies.position[who], way, *shape)
        bodies.place(who, moved.room, moved.position)

    def _swing(self, seat: int, wanted: bool) -> bool:
        """Returns whether the blow has just landed on an unlit fuse. That spends the match."""
        bomb = self.bombs[seat]
        if bomb.swing is None:
            if wanted and bomb.has_match and not bomb.dizzy:
                bomb.swing = 0.0
                self._tell("swing", bomb.feet)
            return False
        before, bomb.swing = bomb.swing, bomb.swing + STEP
        is_blow = before < tuning.BLOW_AT <= bomb.swing
        if bomb.swing >= tuning.SWING_SECONDS:
            bomb.swing = None
        if is_blow and self.bombs[1 - seat].fuse is None and self.can_strike(seat):
            bomb.has_match = False
            return True
        return False

    def _light(self, seat: int) -> None:
        bomb = self.bombs[seat]
        bomb.fuse, bomb.dizzy = tuning.FUSE_SECONDS, tuning.DIZZY_SECONDS
        self._tell("lit", bomb.feet)

    def _from_middle_of_cell(self, seat: int) -> float:
        feet = self.bombs[seat].feet
        return math.dist(feet, self.garden.centres[self.garden.cell_at(feet)])

    def _touch(self, seat: int) -> None:
        bomb, other = self.bombs[seat], self.bombs[1 - seat]
        if self._from_middle_of_cell(seat) > _TOUCH:
            return
        cell = self.garden.cell_at(bomb.feet)
        centre = self.garden.centres[cell]
        if cell in self.matches and not bomb.has_match:
            bomb.has_match = True
            self.matches.remove(cell)
            self._tell("match", centre)
        if cell in self.scissors and not bomb.has_scissors:
            bomb.has_scissors = True
            self.scissors.remove(cell)
            self._tell("scissors", centre)
        if cell == self.maze.detonators[seat] and not bomb.is_armed:
            bomb.is_armed = True
            self._tell("armed", centre)
        if cell == self.maze.detonators[1 - seat] and other.is_alive and other.doom is None:
            other.doom, self.pushed[1 - seat] = tuning.PLUNGE_SECONDS, True
            self._tell("plunge", centre)

    def _burn(self, seat: int, self_destructs: bool) -> None:
        bomb = self.bombs[seat]
        if bomb.fuse is not None and bomb.has_scissors and not bomb.dizzy:
            bomb.fuse, bomb.has_scissors = None, False
            self._tell("cut", bomb.feet)
        if bomb.fuse is not None:
            before, bomb.fuse = bomb.fuse, bomb.fuse - STEP
            if 0 < math.ceil(bomb.fuse) < min(math.ceil(before), _TICKS + 1):
                self._tell("tick", bomb.feet)
        if bomb.doom is not None:
            bomb.doom -= STEP
        if bomb.doom is not None and bomb.doom <= 0:
            self._explode(seat, "detonator")
        elif bomb.fuse is not None and bomb.fuse <= 0:
            self._explode(seat, "fuse")
        elif self_destructs and bomb.is_armed:
            self._explode(seat, "self-destruct")

    def _explode(self, seat: int, cause: str) -> None:
        bomb, self.cause = self.bombs[seat], self.cause or cause
        bomb.is_alive, bomb.fuse, bomb.speed = False, None, 0.0
        self.blasts.append(Blast(bomb.feet, seat))
        self._tell("blast", bomb.feet)

    def _spread(self) -> None:
        for blast in [each for each in self.blasts if not each.is_spent]:
            blast.radius += tuning.BLAST_SPEED * STEP
            other = self.bombs[1 - blast.owner]
            if other.is_alive and math.dist(other.feet, blast.centre) < blast.radius:
                self._explode(1 - blast.owner, self.cause)
