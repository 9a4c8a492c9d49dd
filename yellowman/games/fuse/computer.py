"""The computer's players. They search the maze depth-first, and give the same controls as people.

One knows the cells that it has been in, and those within its sight. It always knows where the
other bomb is, as a person does from the other half of the screen.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import rightward, turn_between, yaw_of
from yellowman.games.fuse.bomb import BLAST_REACH, Bomb
from yellowman.games.fuse.round import Round
from yellowman.settings import Difficulty
from yellowman.world.controls import STEP, Controls

if TYPE_CHECKING:
    from yellowman.games.fuse.rules import Contest


class Skill(NamedTuple):
    sight: int
    """It sees this many steps through the maze, and skips the dead ends that are no deeper."""
    detour: int
    """How many steps it will go out of its way for a thing. With none, it uses no things."""


SKILLS: dict[Difficulty, Skill] = {"easy": Skill(0, 0), "normal": Skill(2, 1), "hard": Skill(5, 2)}
_ARRIVED = 1.05
_CHASE_STEPS, _CHASE_SECONDS = 3, 6.0
"""It goes for a bomb this near with its match, for this long in all."""
_DESPERATE_SECONDS = 25.0
_SURE_BLAST, _BEATEN_STEPS = 2.0, 4
"""It goes off this near to a bomb that is within so many steps of winning."""
_PASSING, _PASSING_ROOM = 2.8, 1.2
"""Within this many metres of the other bomb, it steers so far to one side."""


class Search:
    """Depth-first, taking the ways out of each cell in a random order."""

    def __init__(self, play: Round, seat: int, sight: int, random: np.random.Generator) -> None:
        self._ways, self._goal = play.maze.ways, play.maze.detonators[1 - seat]
        self._sight, self._random = sight, random
        self.path = [play.maze.starts[seat]]
        """From the start to the cell that it is making for."""
        self._tried = set(self.path)

    def advance(self) -> None:
        """Call on reaching the end of `path`."""
        untried = [cell for cell in self._ways[self.path[-1]] if cell not in self._tried]
        if onward := [cell for cell in untried if not self._is_dead_end(cell)]:
            self.path.append(onward[self._random.integers(len(onward))])
            self._tried.add(self.path[-1])
        elif len(self.path) > 1:
            self.path.pop()

    def _is_dead_end(self, entrance: int) -> bool:
        """Whether all that is new beyond it is in sight, and the detonator is not there."""
        found, edge = set[int](), {entrance}
        for _ in range(self._sight):
            found |= edge
            edge = {way for cell in edge for way in self._ways[cell]} - found - self._tried
        return not edge and self._goal not in found


class Computer:
    def __init__(self, seat: int, difficulty: Difficulty, seed: int) -> None:
        self._seat, self._skill = seat, SKILLS[difficulty]
        self._random = np.random.default_rng([seed, 1 + seat])
        self._round: Round | None = None

    def controls(self, play: Round) -> Controls:
        if play is not self._round:
            self._round, self._chased = play, 0.0
            self.search = Search(play, self._seat, self._skill.sight, self._random)
            self._seen = set[int]()
            self._looked_from = self._errand = -1
        me, other = play.bombs[self._seat], play.bombs[1 - self._seat]
        here, there = play.garden.cell_at(me.feet), play.garden.cell_at(other.feet)
        centres, is_clever = play.garden.centres, self._skill.detour > 0
        if not other.is_alive or other.doom is not None:
            return self._flee(play, here, me, other) if is_clever else Controls()

        steps = play.maze.steps_from(here)
        if here != self._looked_from:
            self._looked_from = here
            self._seen |= {cell for cell, far in enumerate(steps) if far <= self._skill.sight}
        can_light = is_clever and me.has_match and other.fuse is None
        goal = self._choose_errand(play, here, me, other)
        if goal is None and is_clever and self._is_hunting(me, can_light, steps[there]):
            goal = there
        is_hunting = goal == there and is_clever and (can_light or me.fuse is not None)
        if goal is None:
            if math.dist(me.feet, centres[self.search.path[-1]]) < _ARRIVED or (
                here == there == self.search.path[-1]
            ):
                self.search.advance()
            goal = self.search.path[-1]
        onward = play.maze.towards(here, goal)
        if is_hunting and onward == there:
            controls = _steer(me, other.feet)
        else:
            controls = _steer(me, _past(other, me, centres[onward]))
        return controls._replace(
            throw=can_light and play.can_strike(self._seat),
            shoot=is_clever and self._should_go_off(play, me, other, here, there),
        )

    def _choose_errand(self, play: Round, here: int, me: Bomb, other: Bomb) -> int | None:
        """A cell that is worth leaving the search for."""
        steps, detonators = play.maze.steps_from(here), play.maze.detonators
        if detonators[1 - self._seat] in self._seen:
            return detonators[1 - self._seat]
        scissors = [cell for cell in play.scissors if cell in self._seen and not me.has_scissors]
        if me.fuse is not None and scissors and self._skill.detour:
            return min(scissors, key=steps.__getitem__)
        wanted = scissors + play.matches * (not me.has_match and other.fuse is None)
        wanted += [detonators[self._seat]] * (not me.is_armed)
        near = [cell for cell in wanted if 0 < steps[cell] <= self._skill.detour]
        if self._errand not in wanted:
            self._errand = min(near, key=steps.__getitem__, default=-1)
        return None if self._errand < 0 else self._errand

    def _is_hunting(self, me: Bomb, can_light: bool, steps_apart: int) -> bool:
        """To light the other's fuse, or to take it along when its own runs out."""
        if can_light and steps_apart <= _CHASE_STEPS and self._chased < _CHASE_SECONDS:
            self._chased += STEP
            return True
        return _is_desperate(me)

    def _should_go_off(self, play: Round, me: Bomb, other: Bomb, here: int, there: int) -> bool:
        """Only for a draw in place of a loss."""
        if not me.is_armed or math.dist(me.feet, other.feet) > _SURE_BLAST:
            return False
        own, sought = (play.maze.detonators[seat] for seat in (self._seat, 1 - self._seat))
        theirs = play.maze.steps_from(own)[there]
        is_beaten = theirs <= _BEATEN_STEPS and theirs < play.maze.steps_from(sought)[here]
        return is_beaten or _is_desperate(me)

    def _flee(self, play: Round, here: int, me: Bomb, other: Bomb) -> Controls:
        """To the nearest cell that the blast will not reach, by a way that does not pass it."""
        centres, steps = play.garden.centres, play.maze.steps_from(here)
        gaps = np.linalg.norm(centres - other.feet, axis=1)
        if math.dist(me.feet, other.feet) > BLAST_REACH + 1:
            return Controls()
        theirs = play.maze.steps_from(play.garden.cell_at(other.feet))
        safe = np.flatnonzero(gaps > BLAST_REACH + 2).tolist()
        refuge = min(safe, key=lambda cell: steps[cell] + 9 * (theirs[cell] < steps[cell]))
        return _steer(me, centres[play.maze.towards(here, refuge)])


def _is_desperate(bomb: Bomb) -> bool:
    return bomb.fuse is not None and bomb.fuse < _DESPERATE_SECONDS and not bomb.has_scissors


def _past(other: Bomb, me: Bomb, point: Floats) -> Floats:
    """A point to steer for that takes it round the other bomb, if that is in the way."""
    way, to_other = point - me.feet, other.feet - me.feet
    if math.hypot(*to_other) > _PASSING or way @ to_other <= 0:
        return point
    aside = rightward(yaw_of(way))
    side = -1 if (other.feet - point) @ aside > 0.1 else 1
    return point + side * _PASSING_ROOM * aside


def _steer(bomb: Bomb, point: Floats) -> Controls:
    error = turn_between(bomb.facing, yaw_of(point - bomb.feet))
    forward = min(1.0, max(0.0, 1.7 - 1.3 * abs(error)))
    return Controls(forward=forward, right=min(1.0, max(-1.0, -5 * error)))


class Bot:
    """The hard computer, in the left player's seat."""

    def __init__(self, contest: Contest) -> None:
        self._contest, self._computer = contest, Computer(0, "hard", contest.seed)

    def controls(self) -> Controls:
        contest = self._contest
        return self._computer.controls(contest.round) if contest.phase != "verdict" else Controls()
