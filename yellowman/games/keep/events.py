"""What the rules tell the view and the sound."""

from typing import Literal

from yellowman.world import play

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

Event = play.Event[EventKind]
