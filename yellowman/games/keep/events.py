"""What the rules tell the view and the sound."""

from typing import Literal, NamedTuple

from yellowman.arrays import Floats
from yellowman.world.mesh import UP

EventKind = Literal[
    "jump",
    "land",
    "throw",
    "burst",
    "lit",
    "gate",
    "shot",
    "ricochet",
    "hit",
    "fell",
    "wake",
    "swing",
    "hurt",
    "won",
    "lost",
]


class Event(NamedTuple):
    kind: EventKind
    position: Floats
    room: int
    vector: Floats = UP
    """A shot's whole path. For the others, the direction in which sparks fly."""
