"""The maze as rooms: one for each cell, and one for each gap between two, which a hedge may fill.

They are joined once. A new maze only changes which gaps are solid, so it costs no time or memory.
"""

import numpy as np

from yellowman.arrays import Bools, Floats
from yellowman.directions import UP
from yellowman.games.fuse.maze import Maze, all_gaps
from yellowman.games.fuse.things import Hedges
from yellowman.world.level import Level
from yellowman.world.plan import Room, rectangle
from yellowman.world.queries import locate
from yellowman.world.rooms import build_rooms
from yellowman.world.things import Placed

CELL = 3.0
_LANE = 2.0
"""Narrower than it is drawn, since a bomb is fatter than a walker's capsule."""


def _draft(level: Level) -> Placed[Hedges]:
    """The smallest maze, round the start of a map that has none yet."""
    start = level.places.start[:3]
    return Placed(Hedges(at=(0, 0), cells=7), int(locate(level.rooms, start + UP / 4)[0]), start)


class Garden:
    def __init__(self, level: Level) -> None:
        hedges, self.room, self.middle = next(iter(level.things.of(Hedges)), None) or _draft(level)
        """`room` is the level's own room, in which all this stands."""
        self.side: int = hedges.cells
        row, column = np.divmod(np.arange(self.side**2), self.side)
        places = np.c_[column - self.side // 2, row - self.side // 2, 0 * row]
        self.centres: Floats = self.middle + CELL * places
        """(cells, 3), on the ground."""
        self.gaps = all_gaps(self.side)
        boxes = [(centre, (_LANE, _LANE)) for centre in self.centres]
        for a, b in self.gaps:
            size = (CELL - _LANE, _LANE) if b == a + 1 else (_LANE, CELL - _LANE)
            boxes.append(((self.centres[a] + self.centres[b]) / 2, size))
        floor = float(self.middle[2])
        self.rooms = build_rooms(
            [Room(rectangle(at[:2].tolist(), size), floor=floor, roof="sky") for at, size in boxes]
        )

    @property
    def hedged(self) -> Bools:
        """For each of `gaps`, whether a hedge fills it."""
        return self.rooms.solid[len(self.centres) :]

    def plant(self, maze: Maze) -> None:
        self.hedged[:] = [b not in maze.ways[a] for a, b in self.gaps]

    def cell_at(self, point: Floats) -> int:
        x, y, _ = ((point - self.centres[0]) / CELL).tolist()
        return round(x) + self.side * round(y)
