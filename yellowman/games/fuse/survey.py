"""Whether the maze stands where it should. It has rooms of its own, so it is played in anyway."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from yellowman.directions import UP
from yellowman.games.fuse.garden import CELL
from yellowman.games.fuse.things import Hedges
from yellowman.world.level import Level
from yellowman.world.queries import floor_heights, locate
from yellowman.world.rooms import NOWHERE
from yellowman.world.things import Flaw

_FLAT, _LOW, _HIGH = 0.01, 0.2, 2.5
"""A prop under the second is part of the ground, and one over the third is overhead."""


def misplaced_maze(level: Level) -> Iterator[Flaw]:
    ((hedges, room, middle),) = level.things.of(Hedges)
    rooms, width = level.rooms, hedges.cells * CELL
    maze = f"has a maze {width:g} m across"
    ticks = np.linspace(-width / 2 + _FLAT, width / 2 - _FLAT, 2 * hedges.cells + 1)
    points = middle + np.stack(np.meshgrid(ticks, ticks, 0), axis=-1).reshape(-1, 3)
    bare = rooms.without_props()
    level_room = rooms.planes_of(room)[0, 2] > 1 - 1e-9
    if not level_room or (np.abs(floor_heights(bare, points) - middle[2]) > _FLAT).any():
        yield Flaw(f"{maze} on ground that is not level. Make it one flat floor.", middle, room)
    elif (locate(rooms, points + _LOW * UP) == NOWHERE).any():
        remedy = "Move it, give it fewer `cells`, or make the room larger."
        yield Flaw(f"{maze} that does not fit its room. {remedy}", middle, room)
    else:
        offsets = level.mesh.position - middle
        corners = offsets[level.mesh.triangles, 2]
        stands = (corners.max(axis=1) > _LOW) & (corners.min(axis=1) < _HIGH)
        plan = offsets[level.mesh.triangles[stands].ravel(), :2]
        plan = plan[np.abs(plan).max(axis=1) < width / 2 - _LOW]
        cell = tuple(((plan + width / 2) // CELL).astype(int).T)
        taken = np.zeros((hedges.cells,) * 2, bool)
        taken[cell] = True
        groups, count = ndimage.label(taken, np.ones((3, 3)))
        for group in range(1, count + 1):
            x, y = middle[:2] + plan[groups[cell] == group].mean(axis=0)
            cause = f"has a prop in its maze, near ({x:.1f}, {y:.1f})."
            remedy = f"Move it over {width / 2:g} m from the maze's middle, along x or y."
            yield Flaw(f"{cause} {remedy}", np.array([x, y, middle[2]]), room)
