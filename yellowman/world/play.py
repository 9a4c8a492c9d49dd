"""What the rules of every game have in common."""

import hashlib
import math
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats
from yellowman.world.controls import STEP, Controls, direction, rightward
from yellowman.world.mesh import UP

Outcome = Literal["won", "lost", "unfinished"]
_Kind = TypeVar("_Kind", bound=str, covariant=True)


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


def wish_of(controls: Controls, walk_speed: float, run_speed: float) -> Floats:
    """The level velocity (2,) that the controls ask of a walker. Diagonals are no faster."""
    way = controls.forward * direction(controls.yaw) + controls.right * rightward(controls.yaw)
    push = math.hypot(controls.forward, controls.right)
    return way[:2] * (run_speed if controls.run else walk_speed) / max(1.0, push)
