"""What the rules tell the view and the sound."""

from typing import Literal

from yellowman.world import play

EventKind = Literal[
    "shot",
    "vanish",
    "resist",
    "empty",
    "return",
    "jump",
    "land",
    "battery",
    "powered",
    "chest",
    "unpowered",
    "teleport",
    "scent",
    "baffled",
    "leap",
    "trapped",
    "reform",
    "caught",
    "crushed",
    "surrender",
    "won",
    "lost",
]
Event = play.Event[EventKind]
