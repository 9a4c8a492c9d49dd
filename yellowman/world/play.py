"""What the rules of every game have in common."""

import hashlib
import math
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats
from yellowman.directions import UP, direction, rightward, turn_between
from yellowman.world.controls import STEP, Controls
from yellowman.world.level import Level
from yellowman.world.walkers import Walkers

Outcome = Literal["won", "lost", "unfinished"]
_Kind = TypeVar("_Kind", bound=str, covariant=True)
_HARD_LANDING = 2.0
"""Metres a second downwards, over which a landing is an event."""


class Event(NamedTuple, Generic[_Kind]):
    """What the rules tell the view and the sound. Each game has a `Literal` of its own kinds."""

    kind: _Kind
    position: Floats
    room: int
    vector: Floats = UP
    """A shot's whole path. For the others, the direction in which sparks fly."""


def basic_report(outcome: Outcome, steps: int, *state: ArrayLike) -> dict[str, object]:
    """How every report starts. `state` is all that one seed must repeat exactly."""
    digest = hashlib.sha256(b"".join(np.asarray(part).tobytes() for part in state))
    seconds = round(steps * STEP, 3)
    return {"outcome": outcome, "seconds": seconds, "state_hash": digest.hexdigest()[:16]}


def walker_report(level: Level, hero: Walkers, controls: Controls) -> dict[str, object]:
    """How a report ends if the player is on foot."""
    return {
        "yaw": round(math.degrees(turn_between(0, controls.yaw)), 1),
        "room": str(level.places.room_names[hero.bodies.room[0]]),
        "position": (hero.feet[0].round(3) + 0.0).tolist(),  # The sum turns -0.0 into 0.0.
    }


def counted(count: int, noun: str) -> str:
    """Such as `1 wound` or `3 wounds`."""
    return f"{count} {noun}{'s' * (count != 1)}"


def stride(hero: Walkers, wish: Floats, jump: bool) -> Literal["jump", "land"] | None:
    """Step the player, and say whether he has left the ground or come down hard."""
    jumps = jump and bool(hero.grounded[0])
    was_falling = not hero.grounded[0] and -hero.bodies.velocity[0, 2] > _HARD_LANDING
    hero.step(wish, jumps, STEP)
    return "jump" if jumps else "land" if was_falling and hero.grounded[0] else None


def wish_of(controls: Controls, walk_speed: float, run_speed: float) -> Floats:
    """The level velocity (2,) that the controls ask of a walker. Diagonals are no faster."""
    way = controls.forward * direction(controls.yaw) + controls.right * rightward(controls.yaw)
    push = math.hypot(controls.forward, controls.right)
    return way[:2] * (run_speed if controls.run else walk_speed) / max(1.0, push)
