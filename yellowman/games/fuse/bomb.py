"""The state of one bomb and of one blast, and the figures that the rules play by."""

from dataclasses import dataclass, field

from yellowman.arrays import Floats

RADIUS = 0.5
SPEED, BACKWARD_SPEED, TURN_RATE = 3.8, 2.0, 3.3
FUSE_SECONDS = 120.0
PLUNGE_SECONDS = 0.8
"""From a detonator's being pushed to its bomb's going off."""
SWING_SECONDS, BLOW_AT = 0.55, 0.2
MATCH_REACH, MATCH_ARC = 2.0, 1.1
"""Between the bombs' middles, and radians to either side."""
DIZZY_SECONDS = 2.5
"""One that is struck with a match stands for this long."""
BLAST_SPEED, BLAST_REACH = 2.7, 7.0


@dataclass
class Bomb:
    feet: Floats
    facing: float
    speed: float = 0.0
    """Forwards."""
    is_alive: bool = True
    has_match: bool = False
    has_scissors: bool = False
    is_armed: bool = False
    """Whether its self-destruct key works."""
    fuse: float | None = None
    """Seconds left, if it is lit."""
    doom: float | None = None
    """Seconds left, if its detonator has been pushed."""
    swing: float | None = None
    """Seconds since a swing of the match began."""
    dizzy: float = 0.0
    trail: set[int] = field(default_factory=set)
    """The cells that it has been in."""


@dataclass
class Blast:
    """A ring that grows over the hedges, and sets off any bomb whose middle it reaches."""

    centre: Floats
    owner: int
    radius: float = RADIUS

    @property
    def is_spent(self) -> bool:
        return self.radius >= BLAST_REACH
