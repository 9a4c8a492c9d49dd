"""Plays the reef with a player's controls, from what the map and the panel show."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, turn_between, unit
from yellowman.games.reef.creatures import JELLYFISH, SHARK
from yellowman.games.reef.guide import Course, Errand
from yellowman.games.reef.hands import REACH
from yellowman.games.reef.items import CHEST, KEY, ROCK, TURTLE, URCHIN, WAND
from yellowman.games.reef.rules import MEAL, Reef
from yellowman.world.controls import STEP, Controls
from yellowman.world.pilot import look_along

THINKS_EVERY = 12
"""Steps: it reacts in a fifth of a second, and presses no more keys than one in that time."""
TURN_RATE = 3.5
_DETOUR, _HURT = 14.0, 1 - MEAL
"""How many metres it strays for a thing, and below what health it eats."""
_STEEPEST = math.radians(80)
_STUCK = 15
"""Thoughts in one spot, before it strikes out at random."""


class Bot:
    def __init__(self, game: Reef) -> None:
        self._game, self._course = game, Course(game.waters, game.swimmer)
        self._errand: Errand | None = None
        self._point: Floats = game.swimmer.position + game.swimmer.forward
        self._push, self._is_gasping, self._clock = 0.0, False, 0
        self._choices, self._escape = 0, self._point
        self._mark, self._stalled = game.swimmer.position.copy(), 0
        self._random = np.random.default_rng(0)

    def controls(self) -> Controls:
        keys = self._think() if self._clock % THINKS_EVERY == 0 else Controls()
        self._clock += 1
        her = self._game.swimmer
        way = self._point - her.position
        (yaw, pitch), (now_yaw, now_pitch) = look_along(way), look_along(her.forward)
        errors = turn_between(now_yaw, yaw), min(_STEEPEST, max(-_STEEPEST, pitch)) - now_pitch
        turn, tilt = (min(TURN_RATE, max(-TURN_RATE, 4.5 * error)) * STEP for error in errors)
        is_ahead = way @ her.forward > 0.75 * math.hypot(*way)
        forward = self._push if is_ahead or self._push < 0 else 0.0
        rise = float(self._is_gasping and way[2] > 0)
        return keys._replace(turn=turn, tilt=tilt, forward=forward, rise=rise)

    def _think(self) -> Controls:
        """Choose where to swim, and return the key to press."""
        self._push = 1.0
        keys = Controls() if self._breathe() else self._fight() or self._heal() or self._work()
        if self._push > 0:
            self._swerve()
            self._dodge()
        self._work_free()
        return keys

    def _breathe(self) -> bool:
        """Whether it is going for air, to the surface or to a vent if that is nearer."""
        game, her = self._game, self._game.swimmer
        point, distance = game.way_to_air()
        self._is_gasping = game.air < 0.97 and (self._is_gasping or game.is_short_of_air(distance))
        if self._is_gasping:
            self._errand, self._point = None, point + 0.3 * UP
            if her.is_surfaced:
                self._point = her.position + 5 * unit(her.forward * (1, 1, 0)) + 0.1 * UP
                self._push = 0.0
        return self._is_gasping

    def _fight(self) -> Controls | None:
        """Turn the wand on a hunter that is after her."""
        game, creatures = self._game, self._game.creatures
        chasers = np.flatnonzero(creatures.is_chasing & (creatures.distance < 10))
        if not len(chasers) or game.hands.slot_of(WAND) < 0 or game.recharge:
            return None
        self._point = creatures.position[chasers[creatures.distance[chasers].argmin()]]
        self._push = -1.0
        return self._with(WAND) or Controls(use=game.hands.hunter_ahead() >= 0)

    def _heal(self) -> Controls | None:
        """Gather a rock and the wand in passing, and eat an urchin when she is hurt."""
        game, items, hands = self._game, self._game.items, self._game.hands
        has_rock = hands.slot_of(ROCK) >= 0
        wanted = (items.kind == ROCK) & (not has_rock)
        wanted |= (items.kind == WAND) & (hands.slot_of(WAND) < 0)
        wanted &= hands.bag.count(-1) > 2
        if game.health < _HURT:
            wanted |= (items.kind == URCHIN) & (items.is_open | has_rock)
        way = items.position - game.swimmer.position
        length = np.linalg.norm(way, axis=1)
        near = np.flatnonzero(wanted & items.is_out & (length < _DETOUR))
        for item in near[np.argsort(length[near])].tolist():
            place = items.resting_place(item)
            if self._approach(place, int(items.room[item])) > 1.3 * _DETOUR:
                continue
            if hands.faced != item:
                return Controls()
            if items.kind[item] != URCHIN:
                return Controls(take=True)
            return (None if items.is_open[item] else self._with(ROCK)) or Controls(use=True)
        return None

    def _work(self) -> Controls:
        game, items, hands = self._game, self._game.items, self._game.hands
        choices = game.errands()
        same = [each for each in choices if self._errand and each[:2] == self._errand[:2]]
        is_fresh = self._clock % (15 * THINKS_EVERY) and len(choices) == self._choices
        self._errand = errand = same[0] if same and is_fresh else self._course.nearest(choices)
        self._choices = len(choices)
        if errand is None:
            return Controls()
        self._approach(errand.position, errand.room)
        if errand.aim == "mother" or hands.faced < 0:
            return Controls()
        if hands.faced != errand.row:
            # Whatever lies on top of it is in the way.
            is_over = math.dist(items.position[hands.faced], errand.position) < 0.5
            return Controls(take=is_over and items.kind[hands.faced] not in (CHEST, URCHIN))
        if errand.aim == "chest" and items.is_locked[errand.row]:
            return self._with(KEY) or Controls(use=True)
        if errand.aim in ("key", "turtle") and -1 not in hands.bag:
            spare = next(s for s, item in enumerate(hands.bag) if items.kind[item] != TURTLE)
            return Controls(drop=True) if hands.slot == spare else Controls(slot=spare)
        return Controls(take=True)

    def _with(self, kind: int) -> Controls | None:
        """The key that chooses a thing, unless it is in her hand."""
        slot = self._game.hands.slot_of(kind)
        return None if slot == self._game.hands.slot else Controls(slot=slot)

    def _approach(self, place: Floats, room: int) -> float:
        her = self._game.swimmer
        self._point, distance = self._course.to(place, room)
        if distance < REACH + 1:
            speed = float(her.velocity @ her.forward)
            self._push = -1.0 if speed > distance else 0.6 * (distance > 0.75 * REACH)
        return distance

    def _swerve(self) -> None:
        """Aim past the jellyfish that are in the way."""
        her, creatures = self._game.swimmer, self._game.creatures
        way = self._point - her.position
        length, ahead = math.hypot(*way), unit(way)
        for who in np.flatnonzero((creatures.kind == JELLYFISH) & (creatures.distance < 6)):
            offset = creatures.position[who] - her.position
            aside = (along := offset @ ahead) * ahead - offset
            if 0 < along < length and (gap := math.hypot(*aside)) < 1.8:
                self._point = her.position + along * ahead + (2.0 - gap) * unit(aside)
                return

    def _dodge(self) -> None:
        """A shark turns wide, so with no wand ready she darts across its path."""
        her, creatures = self._game.swimmer, self._game.creatures
        is_upon_her = creatures.is_chasing & (creatures.kind == SHARK) & (creatures.distance < 6)
        for who in np.flatnonzero(is_upon_her)[:1]:
            away = unit(her.position - creatures.position[who])
            across = unit(her.forward - (her.forward @ away) * away + 0.2 * UP)
            if unit(self._point - her.position) @ away < 0.3:
                self._point = her.position + 5 * across + 2 * away
            self._push = 1.0

    def _work_free(self) -> None:
        """After three seconds in one spot, it strikes out at random for one."""
        her = self._game.swimmer
        if math.dist(her.position, self._mark) > 1 or her.is_surfaced:
            self._mark, self._stalled = her.position.copy(), min(0, self._stalled)
        self._stalled += 1
        if self._stalled > _STUCK:
            self._stalled, self._escape = -5, her.position + 8 * unit(self._random.normal(size=3))
        if self._stalled < 0:
            self._point, self._push = self._escape, 1.0
