"""What the reef's rules tell the view and the sound."""

from typing import Literal

from yellowman.world import play

Wound = Literal["bite", "pinch", "sting", "prick"]
WOUNDS: tuple[Wound, ...] = ("bite", "pinch", "sting", "prick")
"""From a shark, a lobster, a jellyfish and an urchin, at `position`."""
Kind = Literal[
    "stroke",
    "bump",  # `vector` is the change in her velocity.
    "splash",  # She passes through the surface, either way.
    "breathe",
    "gulp",  # She takes the air of a bubble.
    "pop",
    "cough",
    "alert",  # A hunter starts to chase her.
    Wound,
    "rustle",
    "take",
    "choose",
    "drop",
    "land",
    "refuse",
    "unlock",  # A chest opens.
    "crack",
    "eat",
    "zap",  # `vector` is its whole path.
    "freeze",
    "thaw",
    "pearl",
    "gift",
    "won",
    "lost",
]
Event = play.Event[Kind]
