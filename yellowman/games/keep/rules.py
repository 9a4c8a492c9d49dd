"""The keep's rules. They need no window: only a level, a seed and the controls."""

import hashlib
import math
from typing import Literal

import numpy as np

from yellowman.arrays import Floats
from yellowman.games.keep.events import Event as Event
from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.controls import STEP, Controls, direction, rightward, turn_between, yaw_of
from yellowman.world.level import Level
from yellowman.world.mesh import UP
from yellowman.world.queries import cast
from yellowman.world.rooms import NOWHERE
from yellowman.world.walkers import Walkers

WALK_SPEED, RUN_SPEED = 1.4, 4.2
THROW_SPEED = 13.0
LOFT = math.radians(11)
"""A ball leaves this far above the line of sight, so that it comes down through the crosshair."""
BALL_RADIUS = 0.11

_RELEASE, _RECOVERY = round(0.25 / STEP), round(0.65 / STEP)
"""Steps from the start of a throw until the ball leaves, and until he can throw again."""
_SCATTER = 0.004
_CATCH = 0.85
"""A ball this close to a cold brazier's flame, with nothing between them, lights it."""
_TURN_RATE, _FASTEST_TURN = 9.0, math.radians(520)
_MOST_BALLS = 16


Difficulty = Literal["easy", "normal", "hard"]
Outcome = Literal["won", "lost", "unfinished"]
Lesson = Literal["look", "move", "run", "jump", "throw", "lob", "shoot", "view"]


class Keep:
    def __init__(self, level: Level, seed: int, difficulty: Difficulty = "normal") -> None:
        self.difficulty, self.health, self.gun_ready, self.awake = difficulty, 1.0, 1.0, 0
        self.lesson: Lesson | None = "look"
        self.has_checkpoint = False
        self.level, self.rooms = level, level.rooms
        self.hero = Walkers(level.rooms, level.places.start[:3])
        self.facing = float(level.places.start[3])
        """Of his body, in radians anticlockwise from +Y."""
        self.balls = Bodies.pool(_MOST_BALLS)
        self.lit = level.fires.lit.copy()
        self.steps = self.throws = self.jumps = 0
        self.controls = Controls(yaw=self.facing)
        """Those of the last step."""
        self._since_throw = _RECOVERY
        self._random = np.random.default_rng(seed)

    @property
    def seconds(self) -> float:
        return self.steps * STEP

    @property
    def room(self) -> int:
        return int(self.hero.bodies.room[0])

    @property
    def progress(self) -> tuple[int, int]:
        """How many braziers he has lit, and how many were cold at the start."""
        cold = ~self.level.fires.lit
        return int(self.lit[cold].sum()), int(cold.sum())

    @property
    def outcome(self) -> Outcome:
        """A map with no cold brazier is for walking about in, and never ends."""
        lit, wanted = self.progress
        return "won" if 0 < lit == wanted else "unfinished"

    @property
    def goal(self) -> Floats | None:
        cold = np.flatnonzero(~self.lit)
        return self.target(int(cold[0])) if len(cold) else None

    def retry(self) -> None:
        self.health = 1.0

    @property
    def is_throwing(self) -> bool:
        return self._since_throw < _RECOVERY

    def step(self, controls: Controls) -> list[Event]:
        self.steps += 1
        self.controls = controls
        return self._move(controls) + self._throw(controls) + self._fly()

    def hand(self, yaw: float) -> tuple[Floats, int]:
        """Where a ball leaves from, and its room. It is never beyond a wall that he stands at."""
        reach = 0.3 * rightward(yaw) + 0.4 * direction(yaw) + 0.65 * UP
        hit = cast(self.rooms, self.room, self.hero.bodies.position[0], reach, BALL_RADIUS)
        return hit.position[0], int(hit.room[0])

    def target(self, fire: int) -> Floats:
        return self.level.fires.position[fire] + 0.25 * UP

    def report(self) -> dict[str, object]:
        body, balls = self.hero.bodies, self.balls
        counters = np.array([self.steps, self.throws, self._since_throw, self.facing])
        state = (body.position, body.velocity, balls.position, balls.velocity, balls.room, self.lit)
        digest = hashlib.sha256(b"".join(part.tobytes() for part in (counters, *state)))
        return {
            "outcome": self.outcome,
            "seconds": round(self.seconds, 3),
            "state_hash": digest.hexdigest()[:16],
            "braziers_lit": self.progress[0],
            "throws": self.throws,
            "jumps": self.jumps,
            "first_person": self.controls.first_person,
            "yaw": round(math.degrees(turn_between(0, self.controls.yaw)), 1),
            "room": str(self.level.places.room_names[self.room]),
            "position": (self.hero.feet[0].round(3) + 0.0).tolist(),
        }

    def _move(self, controls: Controls) -> list[Event]:
        way = controls.forward * direction(controls.yaw) + controls.right * rightward(controls.yaw)
        push = math.hypot(controls.forward, controls.right)
        wish = way[:2] * (RUN_SPEED if controls.run else WALK_SPEED) / max(1.0, push)
        jumps = controls.jump and bool(self.hero.grounded[0])
        self.hero.step(wish, jumps, STEP)
        self.jumps += jumps

        aims = controls.first_person or self.is_throwing
        wanted = controls.yaw if aims else yaw_of(way) if push else self.facing
        rate = _TURN_RATE * turn_between(self.facing, wanted)
        self.facing += STEP * min(_FASTEST_TURN, max(-_FASTEST_TURN, rate))
        return [Event("jump", self.hero.feet[0], self.room)] if jumps else []

    def _throw(self, controls: Controls) -> list[Event]:
        self._since_throw += 1
        if controls.throw and not self.is_throwing:
            self._since_throw = 0
            return [Event("throw", *self.hand(controls.yaw))]
        if self._since_throw == _RELEASE:
            yaw, pitch = self._random.normal((controls.yaw, controls.pitch + LOFT), _SCATTER)
            position, room = self.hand(controls.yaw)
            velocity = THROW_SPEED * direction(yaw, min(pitch, math.pi / 2))
            slot = self.throws % _MOST_BALLS
            self.balls.spawn(slot, room, position, velocity, BALL_RADIUS, Substance(friction=1e6))
            self.throws += 1
        return []

    def _fly(self) -> list[Event]:
        balls, events = self.balls, []
        advance(self.rooms, balls, STEP)
        for ball in balls.live():
            position, room = balls.position[ball].copy(), int(balls.room[ball])
            cold = np.flatnonzero(~self.lit).tolist()
            caught = [fire for fire in cold if self._catches(fire, position, room)]
            for fire in caught:
                self.lit[fire] = True
                events.append(Event("lit", self.target(fire), int(self.level.fires.room[fire])))
            if caught or balls.struck[ball] != NOWHERE:
                normal = UP if caught else self.rooms.plane_of(balls.struck[ball])[:3]
                events.append(Event("burst", position, room, normal))
                balls.room[ball] = NOWHERE
        return events

    def _catches(self, fire: int, position: Floats, room: int) -> bool:
        way = self.target(fire) - position
        return bool(way @ way < _CATCH**2 and cast(self.rooms, room, position, way).share[0] == 1)
