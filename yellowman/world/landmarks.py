"""Where a compass points."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.world.navigation import Routes, Ways, can_walk
from yellowman.world.rooms import NOWHERE, Rooms

_LOOK_AHEAD, _SLIM = 8, 0.1
"""How many waypoints on the compass may point, and the radius that must pass straight there."""


def landmark(
    rooms: Rooms, ways: Ways, routes: Routes, feet: Floats, room: int, heading: Floats
) -> Floats:
    """The furthest of the waypoints from `heading` on that a walker can go straight to."""
    points, at = [heading], np.flatnonzero((ways.point == heading).all(axis=1))
    onward = routes.onward[at[routes.distance[at].argmin()]] if len(at) else NOWHERE
    while onward != NOWHERE and len(points) < _LOOK_AHEAD:
        points.append(ways.point[onward])
        onward = routes.onward[onward]
    ends = np.array(points)
    is_clear = can_walk(rooms, np.full(len(ends), room), np.full(ends.shape, feet), ends, _SLIM)
    return ends[int(is_clear[1:].cumprod().sum())]
