"""Where the line through the crosshair starts. The camera and the rules share it."""

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats
from yellowman.directions import rightward
from yellowman.world.queries import Hits, cast
from yellowman.world.rooms import Rooms

EYE = np.array([0.0, 0.0, 0.68])
"""Above the middle of a walker."""
SHOULDER, _OVER_SHOULDER = 0.85, 0.22
"""How far to his right, and how much higher, the line runs in third person."""
CLEARANCE = 0.18
"""What a camera keeps from walls: more than the distance to the corners of its near plane."""


def over_shoulder(yaw: ArrayLike) -> Floats:
    """(..., 3): from his eye to that line."""
    return SHOULDER * rightward(yaw) + (0, 0, _OVER_SHOULDER)


def gaze_origin(rooms: Rooms, room: int, centre: Floats, head: Floats, aside: Floats) -> Hits:
    """Sweep from a walker's `centre` to his `head`, and then `aside` (N, 3) as far as is free."""
    eye = cast(rooms, room, centre, head - centre, CLEARANCE)
    # Further off the wall than a camera needs, which leaves it room to swing back from here.
    return cast(rooms, eye.room, eye.position, aside, CLEARANCE + 0.06)
