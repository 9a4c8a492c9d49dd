"""What the alley's rules tell the view and the sound."""

from typing import Literal

from yellowman.world import play

Cry = Literal["groan", "yell", "howl", "moan", "wail", "scream"]
CRIES: tuple[Cry, ...] = ("groan", "yell", "howl")
LADIES_CRIES: tuple[Cry, ...] = ("moan", "wail", "scream")
Kind = Literal[
    "shot",  # The player's. `vector` is its whole path.
    "volley",  # A gunman's, likewise.
    "ricochet",
    "hit",  # Somebody is struck. `vector` is the way that the bullet went.
    "kill",  # A gunman dies.
    "wrong",  # An innocent does.
    Cry,
    "thud",
    "alert",
    "cock",
    "hurt",  # The player is struck, from `position`.
    "whizz",  # Or just missed.
    "load",
    "aid",
    "checkpoint",  # He reaches a box that he does not need.
    "won",
    "lost",
]
Event = play.Event[Kind]
