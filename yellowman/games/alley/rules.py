"""The alley's rules. They need no window, but they do pose the people, since a shot hits limbs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yellowman.animation.hits import Strike
from yellowman.arrays import Floats
from yellowman.directions import UP, direction, turns_between, yaw_of
from yellowman.games.alley.aid import Boxes
from yellowman.games.alley.cast import FIGURES, Cast, appearance
from yellowman.games.alley.difficulty import TUNING
from yellowman.games.alley.events import Event, Kind
from yellowman.games.alley.gunmen import GunmanMind
from yellowman.games.alley.innocents import InnocentMind
from yellowman.games.alley.person import THINKING_STEPS, Person
from yellowman.games.alley.revolver import Revolver
from yellowman.games.alley.street import Street
from yellowman.games.alley.things import Gunman, Innocent
from yellowman.settings import Difficulty
from yellowman.world.controls import STEP, Controls
from yellowman.world.grid import give_way
from yellowman.world.level import Level
from yellowman.world.play import Outcome, basic_report, counted, walker_report, wish_of
from yellowman.world.things import places_of

WALK_SPEED, RUN_SPEED = 2.6, 4.4
RANGE = 50.0
"""Of a shot, and of the people who are drawn. Those further off stand still, unless they hunt."""
_RECOVERY, _RECOVERS_TO, _REST_SECONDS = 0.05, 0.4, 5.0
"""Left alone for those seconds, his life comes back at this rate, and only so far."""
_PATIENCE, _STRAGGLERS, _THEIR_PATIENCE = 45.0, 3, 15.0
"""After so many quiet seconds the next gunman comes looking, and the last few come sooner."""
_WOUNDED, _DETOUR = 0.55, 25.0
"""With less life than this, the compass leads to first aid within so many metres."""
_SPACING, _SHOVE, _TURN_RATE = 0.8, 5.0, 7.0
_REROUTE = 20
"""Steps between searches for the ways to him."""
TRUCE = 3.0
"""Seconds after he gets up, unless he fires first."""


class Target(NamedTuple):
    """What is under the crosshair."""

    position: Floats
    normal: Floats | None
    """Of the scenery. None for anything that a bullet leaves no hole in."""
    limb: Strike | None = None
    is_box: bool = False


def start(levels: Sequence[Level], seed: int, difficulty: Difficulty) -> "Alley":
    return Alley(levels[0], seed, difficulty)


class Alley:
    level_index = 0
    revolver: Revolver

    def __init__(self, level: Level, seed: int, difficulty: Difficulty = "normal") -> None:
        self.level, self.difficulty, self.tuning = level, difficulty, TUNING[difficulty]
        gunmen, innocents = level.things.of(Gunman), level.things.of(Innocent)
        innocents.sort(key=lambda placed: FIGURES.index(placed.thing.figure))
        things = [each.thing for each in gunmen] + [each.thing for each in innocents]
        self.cast = Cast([appearance(thing, who) for who, thing in enumerate(things)])
        self._homes = places_of([*gunmen, *innocents])[0]
        random = np.random.default_rng(seed)
        self.street = street = Street(level, self._homes, self.cast, self.tuning, random)
        self.gunmen = [GunmanMind(street, *each) for each in enumerate(gunmen)]
        self.innocents = [InnocentMind(street, *each) for each in enumerate(innocents, len(gunmen))]
        self.people: list[Person] = [*self.gunmen, *self.innocents]
        self.facing = np.array([person.look for person in self.people])
        self._from_start = street.on_foot(np.arange(len(gunmen)))
        self.boxes = Boxes(level)
        self.steps = self.shots = self.hits = self.retries = 0
        self.has_checkpoint, self._checkpoint = False, level.places.start
        self._truce_until, self._last_box = 0.0, -1
        self._way: tuple[Floats, float] | None = None
        self._begin()
        # These load the kernels now, and not in the middle of play.
        self._move(self.controls)
        self.aim(self.controls)
        level.tread_heights(street.eye[None])
        for person in self.people[:1]:
            street.is_screened(street.eye, UP, person.who)

    @property
    def seconds(self) -> float:
        return self.steps * STEP

    @property
    def whereabouts(self) -> Floats:
        return self.street.hero.feet[0]

    @property
    def left(self) -> int:
        """How many gunmen are alive."""
        return int(self.street.standing[: len(self.gunmen)].sum())

    @property
    def innocents_shot(self) -> int:
        return int((~self.street.standing[len(self.gunmen) :]).sum())

    @property
    def outcome(self) -> Outcome:
        """A map with no gunmen is for walking about in, and cannot be won."""
        if self.life <= 0:
            return "lost"
        return "won" if self.gunmen and not self.left else "unfinished"

    @property
    def needed_box(self) -> int | None:
        """First aid that is close by, when he is badly hurt."""
        return self.boxes.nearest(self.street.eye, _DETOUR) if self.life < _WOUNDED else None

    @property
    def goal(self) -> tuple[Floats, int] | None:
        """The place and the room of that box, or else of the next gunman."""
        if (box := self.needed_box) is not None:
            return self.boxes.feet[box], int(self.boxes.room[box])
        return (self.quarry.feet, self.quarry.room) if self.quarry else None

    def time_at(self, blend: float) -> float:
        return self.seconds - STEP * (1 - blend)

    def eye_at(self, blend: float) -> Floats:
        return self.street.eye + (self._last_eye - self.street.eye) * (1 - blend)

    def aim(self, controls: Controls) -> Target:
        """He and all that moves are taken back to where the player has `seen` them."""
        eye, way = self.eye_at(controls.seen), direction(controls.yaw, controls.pitch)
        free, normal = self.street.ray(eye, RANGE * way)
        box = self.boxes.strike(self.time_at(controls.seen), eye, way, RANGE * free)
        if limb := self.cast.strike(controls.seen, eye, way, box.distance if box else RANGE * free):
            return Target(limb.position, None, limb)
        if box:
            return Target(box.position, None, is_box=True)
        return Target(eye + RANGE * free * way, normal if free < 1 else None)

    def way_on(self) -> tuple[Floats, float] | None:
        """For the compass: the next landmark on the way to the goal, and how far off that is."""
        if self._way is None and (goal := self.goal):
            self._way = self.street.way_to(*goal)
        return self._way

    def step(self, controls: Controls) -> list[Event]:
        """Once the game is won or lost, nothing more happens."""
        if self.outcome != "unfinished":
            return []
        street = self.street
        self.controls, street.events = controls, []
        street.gaze = direction(controls.yaw, controls.pitch)
        # The shot comes before anybody moves, so that it meets the poses that the player saw.
        if (deed := self.revolver.step(controls.shoot)) == "shot":
            self._shoot(controls)
        elif deed:
            self._tell("load", street.eye)
        self.steps, self._last_eye = self.steps + 1, street.eye
        if self.steps % _REROUTE == 0:
            self._find_quarry()
        self._think()
        self._move(controls)
        self._suffer()
        self._take_aid()
        if (outcome := self.outcome) != "unfinished":
            self._tell(outcome, street.eye)
        return street.events

    def linger(self) -> None:
        """After the ending: a step in which the fallen finish falling. No report changes."""
        street = self.street
        self.cast.pose(street.feet, self._turn(), np.zeros_like(street.feet), None)

    def retry(self) -> None:
        """Go back to the last first-aid box. The dead stay dead, and the rest go home.

        He faces the way on, and has a moment before anyone notices him.
        """
        street = self.street
        street.walkers.stand(np.where(street.standing[:, None], self._homes, street.feet))
        street.feet = street.walkers.feet
        for person in self.people:
            if not person.is_dead:
                person.begin()
        self.retries += 1
        self._begin()
        self._truce_until = self.seconds + TRUCE
        if way := self.way_on():
            self.controls = Controls(yaw_of(way[0] - street.eye))

    def facts(self) -> list[str]:
        shot = self.innocents_shot
        return [
            f"{len(self.gunmen) - self.left} of {len(self.gunmen)} gunmen",
            f"{counted(shot, 'innocent')} shot" if shot else "No innocents shot",
            f"{self.hits} of {self.shots} shots hit",
        ]

    def report(self) -> dict[str, object]:
        street, counters = self.street, [self.steps, self.life, self.revolver.rounds]
        bodies = street.hero.bodies.position, street.walkers.bodies.position
        timers = [person.timer for person in self.people]
        return (
            basic_report(self.outcome, self.steps, counters, *bodies, street.standing, timers)
            | {
                "difficulty": self.difficulty,
                "life": round(self.life, 3),
                "gunmen_left": self.left,
                "innocents_shot": self.innocents_shot,
                "shots": self.shots,
                "hits": self.hits,
                "retries": self.retries,
            }
            | walker_report(self.level, street.hero, self.controls)
        )

    def _begin(self) -> None:
        self.street.hero.stand(self._checkpoint[:3])
        self.controls, self._last_eye = Controls(float(self._checkpoint[3])), self.street.eye
        self.life = 1.0
        self.revolver = Revolver()
        self._since_hurt = self._quiet_for = 0.0
        self._find_quarry()

    def _tell(self, kind: Kind, position: Floats, vector: Floats = UP) -> None:
        self.street.events.append(Event(kind, position, self.street.room, vector))

    def _shoot(self, controls: Controls) -> None:
        street, target = self.street, self.aim(controls)
        self.shots, self._truce_until = self.shots + 1, 0.0
        self._tell("shot", street.eye, target.position - street.eye)
        if target.limb and not (person := self.people[target.limb.who]).is_dead:
            self.hits += isinstance(person, GunmanMind)
            person.tell("hit", target.position, street.gaze)
            person.struck(target.limb.joint, street.gaze)
        elif target.limb or target.is_box:
            self._tell("thud", target.position)
        elif target.normal is not None:
            self._tell("ricochet", target.position, target.normal)

    def _find_quarry(self) -> None:
        """Where the compass leads: to a fight, or else so as to leave no side street uncleared."""
        self.street.find_player()
        living = [gunman for gunman in self.gunmen if not gunman.is_dead]
        who = np.array([gunman.who for gunman in living], np.int64)
        is_calm = np.array([not gunman.is_alert for gunman in living], bool)
        cost = self.street.on_foot(who) + np.where(is_calm, self._from_start[who], 0)
        self.quarry = living[cost.argmin()] if living else None
        self._way = None
        self._quiet_for = self._quiet_for + _REROUTE * STEP if is_calm.all() else 0.0
        is_last = len(living) <= min(_STRAGGLERS, len(self.gunmen) - 1)
        if self.quarry and self._quiet_for > (_THEIR_PATIENCE if is_last else _PATIENCE):
            self.quarry.alert()

    def _think(self) -> None:
        street = self.street
        is_near = np.square(street.feet - street.eye).sum(axis=1) < (RANGE + 3) ** 2
        is_near[: len(self.gunmen)] &= self.seconds >= self._truce_until
        for person in self.people[self.steps % THINKING_STEPS :: THINKING_STEPS]:
            if is_near[person.who] or person.state != "calm":
                person.think(THINKING_STEPS * STEP)
            else:
                person.wish = 0.0, 0.0
        for event in [event for event in street.events if event.kind in ("shot", "volley")]:
            distances = np.linalg.norm(street.feet - event.position, axis=1).tolist()
            for person, distance in zip(self.people, distances, strict=True):
                person.hear(distance)

    def _move(self, controls: Controls) -> None:
        street = self.street
        walkers, hero = street.walkers, street.hero
        wishes = np.array(
            [*(each.wish for each in self.people), wish_of(controls, WALK_SPEED, RUN_SPEED)]
        )
        centres = np.concatenate([walkers.bodies.position, hero.bodies.position])
        velocity = np.concatenate([walkers.bodies.velocity, hero.bodies.velocity])
        is_up = np.append(street.standing, True)
        shoves = np.where(is_up, _SHOVE, -1.0)
        give_way(centres, shoves, np.flatnonzero(is_up), _SPACING, wishes, velocity)
        walkers.bodies.velocity[:], hero.bodies.velocity[0] = velocity[:-1], velocity[-1]
        walkers.step(wishes[:-1], False, STEP)
        hero.step(wishes[-1], controls.jump, STEP)
        street.feet = walkers.feet
        ground = self.level.tread_heights if (walkers.ground[:, 2] < 0.999).any() else None
        self.cast.pose(street.feet, self._turn(), walkers.bodies.velocity, ground)

    def _turn(self) -> Floats:
        turn = turns_between(self.facing, np.array([person.look for person in self.people]))
        self.facing += STEP * np.clip(1.5 * _TURN_RATE * turn, -_TURN_RATE, _TURN_RATE)
        return self.facing

    def _suffer(self) -> None:
        costs = {"hurt": self.tuning.wound, "wrong": self.tuning.penalty}
        if cost := sum(costs.get(event.kind, 0.0) for event in self.street.events):
            self.life, self._since_hurt = max(0.0, round(self.life - cost, 6)), 0.0
        self._since_hurt += STEP
        if self._since_hurt > _REST_SECONDS and self.life < _RECOVERS_TO:
            self.life = min(_RECOVERS_TO, self.life + _RECOVERY * STEP)

    def _take_aid(self) -> None:
        """Any box that he reaches is his checkpoint, but one that he does not need stays there."""
        feet = self.street.hero.feet[0]
        if self.life > 0 and (box := self.boxes.nearest(feet)) is not None:
            if box != self._last_box and self.life == 1:
                self._tell("checkpoint", self.boxes.feet[box])
            self._last_box = box
            self.has_checkpoint, self._checkpoint = True, np.append(feet, self.controls.yaw)
            if self.life < 1:
                self.life, self.boxes.is_left[box] = 1.0, False
                self._tell("aid", self.boxes.feet[box])
