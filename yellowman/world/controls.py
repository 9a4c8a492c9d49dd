"""What a player, or a bot, asks for during one step of the rules."""

import math
from typing import NamedTuple

STEP = 1 / 60
"""Seconds. The rules step at this rate, whatever the frame rate."""
MAX_PITCH = math.radians(85)


class Controls(NamedTuple):
    yaw: float = 0.0
    """Where he looks: radians anticlockwise from +Y."""
    pitch: float = 0.0
    """Radians above the horizon."""
    forward: float = 0.0
    right: float = 0.0
    """Each from -1 to 1, relative to where he looks."""
    run: bool = False
    jump: bool = False
    throw: bool = False
    first_person: bool = False
    shoot: bool = False
    seen: float = 1.0
    """How far through the last step the picture was that the player is acting on, from 0 to 1."""
    turn: float = 0.0
    tilt: float = 0.0
    """Radians asked for since the last step, to a swimmer's own left and up. Neither is limited."""
    roll: float = 0.0
    rise: float = 0.0
    """Each from -1 to 1: to her right, and towards her back."""
    take: bool = False
    use: bool = False
    drop: bool = False
    slot: int = -1
    """That of the inventory which was chosen in this step, if any."""
    cycle: int = 0
    """How many slots to move the choice on by."""
    others: tuple["Controls", ...] = ()
    """Those of the other people at the same screen."""
