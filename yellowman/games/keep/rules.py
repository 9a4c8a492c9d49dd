"""The keep's rules. They need no window: only a level, a seed and the controls."""

import math
from collections.abc import Sequence

import numpy as np

from yellowman.arrays import Bools, Floats
from yellowman.directions import turn_between, unit, yaw_of
from yellowman.games.keep.aim import RANGE, Aim, take_aim
from yellowman.games.keep.difficulty import TUNING
from yellowman.games.keep.events import Event
from yellowman.games.keep.hearths import Hearths
from yellowman.games.keep.host import Host
from yellowman.games.keep.lessons import Lesson, Teacher
from yellowman.games.keep.weapons import Balls, Gun
from yellowman.settings import Difficulty
from yellowman.world.controls import STEP, Controls
from yellowman.world.level import Level
from yellowman.world.navigation import routes_to
from yellowman.world.play import Outcome, basic_report, counted, stride, walker_report, wish_of
from yellowman.world.rooms import NOWHERE
from yellowman.world.walkers import Walkers
from yellowman.world.waypoints import find_ways

WALK_SPEED, RUN_SPEED = 1.4, 4.2
_TURN_RATE, _FASTEST_TURN = 9.0, math.radians(520)
_GUN_ARC = math.radians(40)
"""He fires once his body has turned this close to where he looks."""
_HUNTED_WITHIN = 25.0
"""Metres on foot from a sentinel that is up."""
_GUARD_SECONDS, _REST_SECONDS = 0.6, 5.0
"""After a blow: how long no other can hurt him, and how long until he heals."""
_KNOCK = 3.0
_WAKING_DELAY, _RETRY_DELAY = 1.5, 3.0
_REROUTE = 15
"""Steps between searches for the ways to him."""


def start(levels: Sequence[Level], seed: int, difficulty: Difficulty) -> "Keep":
    return Keep(levels[0], seed, difficulty)


class Keep:
    level_index = 0

    def __init__(self, level: Level, seed: int, difficulty: Difficulty = "normal") -> None:
        self.level, self.difficulty, self.tuning = level, difficulty, TUNING[difficulty]
        # Gates open in this game's own copy, so that the level can be played again.
        self.rooms = rooms = level.rooms.fork()
        self.ways, random = find_ways(rooms), np.random.default_rng(seed)
        self.hearths = Hearths(level, rooms)
        self.host = Host(rooms, self.ways, level.posts, self.tuning, random)
        self.gun, self.balls = Gun(self.host, rooms), Balls(self.host, rooms, random)
        self.hero = Walkers(rooms, level.places.start[:3])
        self.steps = self.jumps = self.felled = self.retries = 0
        self._teacher = Teacher()
        self.controls = Controls()
        """Those of the last step."""
        self._begin(level.places.start)
        self.host.rouse(self.hearths.lit[level.posts.fire], self.hero.feet[0], _RETRY_DELAY)
        # A step in which he stands still loads the kernels now, and not in the middle of play.
        self._move(self.controls)
        self.aim()

    @property
    def seconds(self) -> float:
        return self.steps * STEP

    @property
    def whereabouts(self) -> Floats:
        return self.hero.feet[0]

    @property
    def room(self) -> int:
        return int(self.hero.bodies.room[0])

    @property
    def progress(self) -> tuple[int, int]:
        """How many braziers he has lit, and how many were cold at the start."""
        return len(self.hearths.order), len(self.hearths.order) + len(self.hearths.cold)

    @property
    def outcome(self) -> Outcome:
        """A map with no cold brazier is for walking about in, and cannot be won."""
        lit, wanted = self.progress
        return "won" if 0 < lit == wanted else "lost" if self.health <= 0 else "unfinished"

    @property
    def lit(self) -> Bools:
        return self.hearths.lit

    @property
    def awake(self) -> int:
        return int(self.host.up.sum())

    @property
    def goal(self) -> Floats | None:
        """Where the next brazier is."""
        fire = self.hearths.next
        return None if fire is None else self.hearths.coals[fire]

    @property
    def is_at_brazier(self) -> bool:
        """Whether the next one is in range, and he is in its room or that of its checkpoint."""
        hearths, fire = self.hearths, self.hearths.next
        return (
            fire is not None
            and self.room in (self.level.fires.room[fire], hearths.vantage_room[fire])
            and math.dist(hearths.coals[fire, :2], self.hero.feet[0, :2]) < RANGE
        )

    @property
    def gun_ready(self) -> float:
        return self.gun.charge

    @property
    def lesson(self) -> Lesson | None:
        return self._teacher.lesson if self.outcome == "unfinished" else None

    @property
    def has_checkpoint(self) -> bool:
        return bool(self.hearths.order)

    @property
    def is_throwing(self) -> bool:
        return self.balls.is_throwing

    def step(self, controls: Controls) -> list[Event]:
        """Once the game is won or lost, nothing more happens."""
        if self.outcome != "unfinished":
            return []
        self.steps += 1
        before, self.controls = self.controls, controls
        if self.steps % _REROUTE == 0 or self.routes.goal_room != self.room:
            self._reroute()
        events = self._move(controls)
        faces = abs(turn_between(self.facing, controls.yaw)) < _GUN_ARC
        events += self.gun.step(controls.shoot, faces and not self.balls.is_winding_up, self.aim)
        events += self.balls.throw(controls.throw, self.aim)
        events += self._fly()
        self.hearths.step()
        self.felled += sum(event.kind == "fell" for event in events)
        hunted = bool((self.host.up & (self.host.headings.distance < _HUNTED_WITHIN)).any())
        self._teacher.step(before, controls, events, hunted, self.is_at_brazier)
        if (outcome := self.outcome) != "unfinished":
            events.append(Event(outcome, self.hero.feet[0], self.room))
        return events

    def retry(self) -> None:
        """Go back to the last brazier that he lit. Those that it woke are statues again."""
        fires, order = self.level.posts.fire, self.hearths.order
        latest = fires == order[-1] if order else self.hearths.lit[fires]
        self._begin(self.level.places.checkpoints[order[-1]] if order else self.level.places.start)
        self.host.reset(gone=self.hearths.lit[fires] & ~latest)
        self.host.rouse(latest, self.hero.feet[0], _RETRY_DELAY)
        self.balls.bodies.room[:] = NOWHERE
        self.retries += 1

    def aim(self, controls: Controls | None = None) -> Aim:
        """What a shot or a throw would do just now."""
        look, hearths = controls or self.controls, self.hearths
        place, coals = (self.rooms, self.room, self.hero.bodies.position[0]), hearths.cold_coals
        return take_aim(*place, (look.yaw, look.pitch), look.first_person, coals, self.host)

    def report(self) -> dict[str, object]:
        host, gun, balls = self.host, self.gun, self.balls
        counters = [self.steps, balls.since_throw, gun.charge, self.facing, self.health]
        state = [np.array(counters), self.hearths.lit, host.strength, *host.minds]
        for bodies in (self.hero.bodies, balls.bodies, host.walkers.bodies):
            state += [bodies.position, bodies.velocity, bodies.room]
        return (
            basic_report(self.outcome, self.steps, *state)
            | {
                "difficulty": self.difficulty,
                "braziers_lit": self.progress[0],
                "health": round(self.health, 3),
                "awake": self.awake,
                "felled": self.felled,
                "throws": balls.throws,
                "shots": gun.shots,
                "jumps": self.jumps,
                "retries": self.retries,
                "first_person": self.controls.first_person,
            }
            | walker_report(self.level, self.hero, self.controls)
        )

    def facts(self) -> list[str]:
        felled = [f"{counted(self.felled, 'sentinel')} felled"] if self.felled else []
        return ["{} of {} braziers lit".format(*self.progress), *felled]

    def _begin(self, place: Floats) -> None:
        """`place` is his feet, then his facing."""
        self.hero.stand(place[:3])
        self.facing = float(place[3])
        """Of his body, in radians anticlockwise from +Y."""
        self.controls = Controls(self.facing, first_person=self.controls.first_person)
        self.health, self.gun.charge, self._since_hurt = 1.0, 1.0, _REST_SECONDS
        self._reroute()
        self.hearths.choose_next(self.ways, self.routes)

    def _reroute(self) -> None:
        self.routes = routes_to(self.rooms, self.ways, self.hero.feet[0], self.room)

    def _move(self, controls: Controls) -> list[Event]:
        hero = self.hero
        wish = wish_of(controls, WALK_SPEED, RUN_SPEED)
        events = self._suffer(self.host.step(self.routes, hero, wish, self.steps))

        if deed := stride(hero, wish, controls.jump):
            self.jumps += deed == "jump"
            events.append(Event(deed, hero.feet[0], self.room))

        aims = controls.first_person or self.is_throwing or self.gun.is_raised
        wanted = controls.yaw if aims else yaw_of(wish) if wish.any() else self.facing
        haste = 2.5 if aims else 1
        rate = _TURN_RATE * turn_between(self.facing, wanted)
        self.facing += haste * STEP * min(_FASTEST_TURN, max(-_FASTEST_TURN, rate))
        return events

    def _suffer(self, deeds: list[Event]) -> list[Event]:
        """Take the first blow among the sentinels' deeds, unless he has just taken one."""
        self._since_hurt += STEP
        events = [deed for deed in deeds if deed.kind != "hurt"]
        blow = next((deed for deed in deeds if deed.kind == "hurt"), None)
        if blow and self._since_hurt > _GUARD_SECONDS:
            self.health, self._since_hurt = max(0.0, round(self.health - self.tuning.blow, 6)), 0.0
            way, body = unit(blow.vector * (1, 1, 0)), self.hero.bodies
            body.velocity[0] += _KNOCK * way
            events.append(Event("hurt", body.position[0].copy(), self.room, way))
        elif self._since_hurt > _REST_SECONDS:
            self.health = min(1.0, self.health + self.tuning.healing * STEP)
        return events

    def _fly(self) -> list[Event]:
        hearths = self.hearths
        events, caught = self.balls.fly(hearths.cold_coals)
        for fire in sorted(set(hearths.cold[caught].tolist())):
            events += hearths.light(fire)
            hearths.choose_next(self.ways, self.routes)
            self.host.rouse(self.level.posts.fire == fire, self.hero.feet[0], _WAKING_DELAY)
            self.health = 1.0
        return events
