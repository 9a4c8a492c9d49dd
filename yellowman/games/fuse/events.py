"""What the rules tell the view and the sound."""

from typing import Literal

from yellowman.world import play

Kind = Literal[
    "round",  # A new maze.
    "count",  # Each second of the countdown.
    "go",
    "match",  # Picked up, as the scissors are.
    "scissors",
    "swing",
    "lit",
    "cut",
    "armed",
    "plunge",  # At the detonator, whose bomb is about to go off.
    "blast",
    "bump",
    "tick",  # Each of a fuse's last seconds.
    "score",
    "draw",
    "over",
]
Event = play.Event[Kind]
