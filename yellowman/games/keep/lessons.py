"""Teaches the controls one at a time, each until it has been tried."""

from typing import Literal

from yellowman.directions import turn_between
from yellowman.games.keep.events import Event
from yellowman.world.controls import STEP, Controls

Lesson = Literal["look", "move", "run", "jump", "wisp", "throw", "lob", "shoot", "view"]

_PATIENCE: dict[Lesson, float] = {
    "shoot": 25,
    "look": 8,
    "move": 20,
    "lob": 30,
    "run": 8,
    "wisp": 7,
    "jump": 7,
    "throw": 10,
    "view": 7,
}
"""The most urgent first, each with the seconds after which it is given up."""
_SHORTEST, _PAUSE = 1.5, 0.5
"""Seconds: the least that a lesson shows for, and the gap before the next."""


class Teacher:
    def __init__(self) -> None:
        self.lesson: Lesson | None = "look"
        self._practice = dict.fromkeys(_PATIENCE, 0.0)
        """A lesson is learnt at 1."""
        self._seconds = 0.0

    def step(
        self, before: Controls, now: Controls, events: list[Event], hunted: bool, at_brazier: bool
    ) -> None:
        practice, moving = self._practice, bool(now.forward or now.right)
        practice["look"] += abs(turn_between(before.yaw, now.yaw)) + abs(now.pitch - before.pitch)
        practice["move"] += moving * STEP / 1.2
        practice["run"] += (moving and now.run) * STEP / 0.8
        practice["jump"] += now.jump
        practice["throw"] += now.throw
        kinds = {event.kind for event in events}
        if "lit" in kinds:
            practice["lob"] = 1
        elif "burst" in kinds and at_brazier and not hunted:
            practice["lob"] = 0  # He has missed, and is told again.
        practice["shoot"] += now.shoot and hunted
        practice["view"] += now.first_person != before.first_person

        self._seconds += STEP
        if self.lesson:
            practice[self.lesson] += self._seconds > _PATIENCE[self.lesson]
        is_apt = {
            "shoot": hunted,
            "lob": at_brazier and not hunted,
            "wisp": not (at_brazier or hunted),
            "view": not hunted,
        }
        due = (lesson for lesson in _PATIENCE if practice[lesson] < 1 and is_apt.get(lesson, True))
        wanted = next(due, None)
        if wanted != self.lesson and self._seconds > (_SHORTEST if self.lesson else _PAUSE):
            self.lesson, self._seconds = None if self.lesson else wanted, 0.0
