"""A camera behind something that swims or flies. It pitches and rolls with it, a little late."""

import math

import numpy as np

from yellowman.animation.attitudes import angles_of, attitude
from yellowman.arrays import Floats
from yellowman.directions import unit
from yellowman.view.camera import Shot, Tremor
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms

CLEARANCE = 0.4
"""From the rooms' faces. Less than a swimmer's own, and more than rough rock stands out."""
_ABOVE, _BEHIND = 1.8, 3.9
_SPARE = 0.3
"""It sits this far short of the end of its arm, since a drawn corner is rounded."""
_DOWNWARD = math.radians(-14)
_SURFACING = 1.1
"""Until its subject is this near the surface, it stoops to stay in the water."""
_TURNING, _GLIDING = 9.0, 3.0
_FILM = 0.13
"""It keeps this far from the surface at z = 0, which would otherwise cut the picture in two."""


class ChaseCamera:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._tremor = rooms, Tremor()
        self.shake = self._tremor.start
        self._axes: Floats | None = None
        self._behind = _BEHIND

    def follow(
        self, centre: Floats, room: int, axes: Floats, seconds: float, further: float = 0.0
    ) -> Shot:
        """`axes` is the attitude to take up. The arm may be `further` metres longer."""
        late = axes if self._axes is None else self._axes
        _, forward, up = late + (axes - late) * (1 - math.exp(-_TURNING * seconds))
        forward = unit(forward)
        up = unit(up - forward * (up @ forward))
        self._axes = np.array([np.cross(forward, up), forward, up])
        # The arm shortens at once for the ground, and glides back out.
        self._behind += (_BEHIND + further - self._behind) * (1 - math.exp(-_GLIDING * seconds))
        rise = min(_ABOVE, _SURFACING - _FILM + abs(centre[2] + _SURFACING))
        pivot = cast(self._rooms, room, centre, rise * up, CLEARANCE)
        eye = cast(self._rooms, pivot.room, pivot.position, -self._behind * forward, CLEARANCE)
        self._behind *= eye.share[0]
        spare = min(_SPARE, self._behind)
        turn, tilt = self._tremor.angles(seconds)
        yaw, pitch, roll = angles_of(attitude(turn, _DOWNWARD * rise / _ABOVE + tilt) @ self._axes)
        place = off_the_surface(eye.position[0] + spare * forward)
        return Shot(place, int(eye.room[0]), yaw, pitch, math.dist(place, centre), roll)

    def watch(self, target: Floats, room: int, away: Floats) -> Shot:
        """Look at a point from `away` (3,) beside it, or from as far as the ground allows."""
        eye = cast(self._rooms, room, target, away, CLEARANCE)
        yaw, pitch = math.atan2(away[0], -away[1]), -math.atan2(away[2], math.hypot(*away[:2]))
        place = off_the_surface(eye.position[0])
        return Shot(place, int(eye.room[0]), yaw, pitch, math.dist(place, target))


def off_the_surface(point: Floats) -> Floats:
    return np.r_[point[:2], math.copysign(max(abs(point[2]), _FILM), point[2])]
