"""The dungeon's rules. They need no window: only the levels, a seed and the controls."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import direction
from yellowman.errors import UserError
from yellowman.games.dungeon.difficulty import RANGE, SHOTS, TUNING
from yellowman.games.dungeon.events import Event, EventKind
from yellowman.games.dungeon.floor import Floor
from yellowman.games.dungeon.guards import TRACKING
from yellowman.games.dungeon.things import BATTERIES
from yellowman.settings import Difficulty
from yellowman.world.controls import STEP, Controls
from yellowman.world.cubes import ABOVE, Kind
from yellowman.world.gaze import EYE
from yellowman.world.level import Level
from yellowman.world.play import Outcome, basic_report, counted, stride, walker_report, wish_of
from yellowman.world.queries import cast
from yellowman.world.rooms import NOWHERE
from yellowman.world.walkers import Walkers

WALK_SPEED, RUN_SPEED = 3.6, 5.0
HOLD_SECONDS = 1.0
"""How long he is held in the cell, and how long it takes to give up."""
_RELOAD, _HINT_SECONDS = 0.35, 3.0
_PAD_RADIUS = 1.0


class Aim(NamedTuple):
    point: Floats
    room: int
    """Of the soft cube there, or NOWHERE."""
    normal: Floats

    @property
    def soft(self) -> bool:
        return self.room != NOWHERE


class Dungeon:
    controls: Controls
    giving_up: float
    """From 0 to 1, while its button is held."""
    _hint_left: float
    _is_pressed: bool

    def __init__(
        self, levels: Sequence[Level], seed: int, difficulty: Difficulty = "normal"
    ) -> None:
        if not all(level.cubes.kind.size for level in levels):
            raise UserError("A dungeon is made of cubes. Type its map as `slices`, not as rooms.")
        self.levels, self.difficulty, self.tuning = levels, difficulty, TUNING[difficulty]
        random = np.random.default_rng(seed)
        self.floors = [Floor(level, self.tuning, random) for level in levels]
        self.chances, self.level_index, self._has_escaped = self.tuning.chances, 0, False
        self.steps = self.shots = self.jumps = self.captures = self.trapped = 0
        self._begin()
        self._held = 0.0
        # These load the kernels now, and not in the middle of play.
        self.hero.step(0.0, self.hero.meet_props(np.zeros((1, 2))), STEP)
        self.floor.step(self.hero)
        self.floor.reset()

    @property
    def seconds(self) -> float:
        return self.steps * STEP

    @property
    def whereabouts(self) -> Floats:
        return self.hero.feet[0]

    @property
    def outcome(self) -> Outcome:
        return "won" if self._has_escaped else "unfinished" if self.chances else "lost"

    @property
    def level(self) -> Level:
        return self.levels[self.level_index]

    @property
    def name(self) -> str:
        return str(self.level.cubes.name)

    @property
    def floor(self) -> Floor:
        return self.floors[self.level_index]

    @property
    def room(self) -> int:
        return int(self.hero.bodies.room[0])

    @property
    def eye(self) -> Floats:
        return self.hero.bodies.position[0] + EYE

    @property
    def facing(self) -> float:
        return self.controls.yaw

    @property
    def batteries(self) -> int:
        loot = self.floor.loot
        return int((~loot.present & ~loot.is_chest).sum())

    @property
    def hunted(self) -> bool:
        return bool((self.floor.guards.state == TRACKING).any())

    @property
    def in_danger(self) -> float | None:
        """If he is inside a cube that has vanished, the seconds until it returns."""
        floor, room = self.floor, self.room
        if floor.terrain.kind[room] == Kind.STAIRS:
            room = floor.terrain.beside[room][ABOVE]
        return float(floor.away[room]) if room != NOWHERE and floor.away[room] else None

    @property
    def errands(self) -> list[int]:
        """The rooms of the batteries that are left, or else the teleporter's."""
        loot, pad = self.floor.loot, self.floor.teleporter_room
        return loot.room[loot.present & ~loot.is_chest].tolist() or [pad] * (pad != NOWHERE)

    @property
    def is_stuck(self) -> bool:
        """Whether he stands where no moves lead to anything that he needs."""
        floor, survey = self.floor, self.floor.survey
        state = floor.stand(self.room), 0
        is_settled = self.hero.grounded[0] and not floor.away.any() and state in survey.onward
        return bool(is_settled and (errands := self.errands)) and not any(
            state in survey.leading_to(survey.fetch(room)[0]) for room in errands
        )

    @property
    def hint(self) -> str | None:
        return self._hint if self._hint_left > 0 else None

    def step(self, controls: Controls) -> list[Event]:
        """Once the game is won or lost, nothing more happens."""
        if self.outcome != "unfinished":
            return []
        self.steps += 1
        if self._held > 0:
            self._held -= STEP
            controls = Controls(controls.yaw, controls.pitch)
        before, self.controls = self.controls, controls
        events = self._move(controls) + self._shoot(before) + self._collect()
        events += self.floor.step(self.hero)
        self.trapped += sum(event.kind == "trapped" for event in events)
        self.giving_up = self.giving_up + STEP / HOLD_SECONDS if controls.throw else 0.0
        self._hint_left -= STEP
        if hint := self.floor.hints.get(self.room):
            self._hint, self._hint_left = hint, _HINT_SECONDS

        if any(event.kind == "crushed" for event in events):
            self._lose_chance()
        elif (is_caught := self.floor.guards.holds(self.hero.feet[0])) or self.giving_up >= 1:
            events.append(self._event("caught" if is_caught else "surrender"))
            self._lose_chance()
        else:
            events += self._use_teleporter()
        if (outcome := self.outcome) != "unfinished":
            events.append(self._event(outcome))
        return events

    def aim(self, controls: Controls | None = None) -> Aim:
        """What a shot would strike just now. It passes through bars."""
        look, sight = controls or self.controls, self.floor.sight
        eye = cast(sight, self.room, self.hero.bodies.position[0], EYE)
        hit = cast(sight, eye.room, eye.position, RANGE * direction(look.yaw, look.pitch))
        cube = NOWHERE if hit.face[0] == NOWHERE else int(sight.beyond[hit.face[0]])
        return Aim(hit.position[0], cube, hit.normal[0])

    def facts(self) -> list[str]:
        return [
            f"level {self.level_index + 1} of {len(self.levels)}",
            f"{self.batteries} of {BATTERIES} batteries",
            f"{counted(self.trapped, 'guard')} trapped",
        ]

    def report(self) -> dict[str, object]:
        floor = self.floor
        state = [floor.away, floor.trail, floor.loot.present, floor.loot.position]
        for bodies in (self.hero.bodies, floor.guards.walkers.bodies):
            state += [bodies.position, bodies.velocity, bodies.room]
        counters = [self.steps, self.chances, self.charge, self.level_index]
        return (
            basic_report(self.outcome, self.steps, counters, floor.guards.state, *state)
            | {
                "difficulty": self.difficulty,
                "level": self.level_index + 1,
                "batteries": self.batteries,
                "chances": self.chances,
                "charge": round(self.charge, 3),
                "shots": self.shots,
                "jumps": self.jumps,
                "captures": self.captures,
                "trapped": self.trapped,
            }
            | walker_report(self.level, self.hero, self.controls)
        )

    def _begin(self) -> None:
        start = self.level.places.start
        self.hero = Walkers(self.floor.rooms, start[:3])
        self.controls = Controls(float(start[3]))
        self.charge, self.giving_up, self._held = 1.0, 0.0, HOLD_SECONDS
        self._since_shot, self._is_pressed, self._was_on_pad = _RELOAD, False, False
        self._hint, self._hint_left = "", 0.0

    def _lose_chance(self) -> None:
        self.chances, self.captures = self.chances - 1, self.captures + 1
        self.floor.reset()
        self._begin()

    def _move(self, controls: Controls) -> list[Event]:
        deed = stride(self.hero, wish_of(controls, WALK_SPEED, RUN_SPEED), controls.jump)
        self.jumps += deed == "jump"
        return [Event(deed, self.hero.feet[0], self.room)] if deed else []

    def _shoot(self, before: Controls) -> list[Event]:
        """One shot a press, so that a held button does not spend the charge. A miss is free.

        A press that comes too soon after a shot is kept until the tool is ready.
        """
        self._since_shot += STEP
        if self.in_danger is None:
            self.charge = min(1.0, self.charge + STEP / (SHOTS * self.tuning.refill))
        self._is_pressed |= self.controls.shoot and not before.shoot
        if not self._is_pressed or self._since_shot < _RELOAD:
            return []
        self._is_pressed = False
        if self.charge < 1 / SHOTS:
            return [self._event("empty")]
        aim, self._since_shot = self.aim(), 0.0
        self.shots += 1
        shot: Event = Event("shot", self.eye, self.room, aim.point - self.eye)
        if aim.soft:
            self.charge -= 1 / SHOTS
            return [shot, self.floor.vanish(aim.room)]
        return [shot, Event("resist", aim.point, self.room, aim.normal)]

    def _collect(self) -> list[Event]:
        loot = self.floor.loot
        events: list[Event] = []
        for taken in loot.step(self.hero.bodies.position[0]).tolist():
            is_chest = bool(loot.is_chest[taken])
            self.chances += is_chest
            place = loot.position[taken].copy(), int(loot.room[taken])
            events.append(Event("chest" if is_chest else "battery", *place))
        if any(event.kind == "battery" for event in events) and self.batteries == BATTERIES:
            events.append(Event("powered", self.floor.teleporter, self.floor.teleporter_room))
        return events

    def _use_teleporter(self) -> list[Event]:
        was_on = self._was_on_pad
        self._was_on_pad = math.dist(self.hero.feet[0], self.floor.teleporter) < _PAD_RADIUS
        if not self._was_on_pad:
            return []
        if self.batteries < BATTERIES:
            return [] if was_on else [self._event("unpowered")]
        if self.level_index + 1 == len(self.levels):
            self._has_escaped = True
        else:
            self.level_index += 1
            self._begin()
        return [self._event("teleport")]

    def _event(self, kind: EventKind) -> Event:
        return Event(kind, self.hero.bodies.position[0].copy(), self.room)
