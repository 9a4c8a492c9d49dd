"""Where the benchmarks put things in the keep."""

import numpy as np

from yellowman.arrays import Floats, Ints
from yellowman.paths import assets_folder
from yellowman.world.level import load_level
from yellowman.world.queries import cast, locate, nearest_rooms
from yellowman.world.rooms import Rooms


def keep_rooms() -> Rooms:
    return load_level(assets_folder() / "maps" / "keep.npz").rooms


def clear_places(rooms: Rooms, count: int, random: np.random.Generator) -> tuple[Ints, Floats]:
    """Rooms and points all over a map, up to 3 m above the floor and clear of walls and props."""
    low, high = np.split(rooms.cell_box[: len(rooms.solid)], 2, axis=1)
    size = np.c_[(high - low)[:, :2], np.full(len(low), 3)]
    homes = random.choice(len(low), 10 * count, p=size.prod(axis=1) / size.prod(axis=1).sum())
    points = low[homes] + size[homes] * random.random((len(homes), 3))
    room, depth = nearest_rooms(rooms, points)
    clear = (depth > 0.3) & (cast(rooms, locate(rooms, points), points, (0, 0, -3)).share < 1)
    for box in rooms.cell_box[len(rooms.solid) :]:
        clear &= ((points < box[:3] - 0.3) | (points > box[3:] + 0.3)).any(axis=1)
    return room[clear][:count], points[clear][:count]
