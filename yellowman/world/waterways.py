"""Ways through the rooms for a swimmer, who may go anywhere below the surface."""

import math
from itertools import combinations

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP, unit
from yellowman.world.navigation import Routes, Ways, routes_by
from yellowman.world.pairs import near_pairs
from yellowman.world.queries import cast, locate
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.swimming import RADIUS

_SPACING, _MOST_POINTS = 4.0, 20_000
_WIDE, _SLIM = RADIUS + 0.1, RADIUS - 0.05
"""Links leave her a margin. A way from where she is must allow for her touching a wall."""
_BELOW, _ABOVE, _BESIDE = 0.7, 1.3, 0.9
"""How far points are from the surface, the floor and a portal."""
_ARMS_LENGTH = 1.6
_NARROW, _MOST_DOORS = 1.5, 6
"""A room whose middle is this near a wall is threaded from door to door, if it has few."""
_LOOK_AHEAD, _TRIES = 14.0, 32


class Waterways:
    """A lattice of points in the water, and a row from each portal to the middle of its room."""

    def __init__(self, rooms: Rooms, surface: float) -> None:
        self._rooms, self._surface = rooms, surface
        boxes = rooms.room_boxes.copy()
        boxes[:, 5] = np.minimum(boxes[:, 5], surface - _BELOW)
        volume = np.prod((boxes[:, 3:] - boxes[:, :3]).clip(0), axis=1).sum()
        spacing = max(_SPACING, float(volume / _MOST_POINTS) ** (1 / 3))
        point = np.concatenate(
            [*_lattice(rooms, boxes, spacing), *_spokes(rooms, surface, spacing)]
        )
        room = locate(rooms, point)
        keep = np.flatnonzero((room != NOWHERE) & (point[:, 2] < surface - _BELOW / 2))
        keep = keep[np.argsort(room[keep], kind="stable")]
        point, room = point[keep], room[keep]
        source, target = _neighbours(point, 1.5 * spacing)
        move = point[target] - point[source]
        clear = cast(rooms, room[source], point[source], move, _WIDE).share == 1
        # Both ways, so that a point inside a prop, which can only be left, has no links.
        clear &= clear[np.lexsort((target, source))]
        self.ways = Ways(
            point,
            room,
            np.searchsorted(room, np.arange(len(boxes) + 1)),
            np.searchsorted(target[clear], np.arange(len(point) + 1)),
            source[clear],
            np.linalg.norm(move[clear], axis=1),
            np.zeros(clear.sum(), bool),
        )

    def routes_to(self, goal: Floats, room: int) -> Routes:
        """To within an arm's length of a point, which may lie on the floor."""
        near, length = self._approaches(goal)
        return routes_by(self._rooms, self.ways, goal, room, near, length)

    def routes_up(self) -> Routes:
        """To the open surface. Its `goal` is far overhead."""
        ways = self.ways
        depth = self._surface - ways.point[:, 2]
        is_open = cast(self._rooms, ways.room, ways.point, np.outer(depth, UP), _WIDE).share == 1
        near = np.flatnonzero(is_open)
        return routes_by(self._rooms, self.ways, np.full(3, np.inf), NOWHERE, near, depth[near])

    def distance(self, routes: Routes, goal: Floats) -> float:
        """How far it is to swim between the routes' goal and another. Infinite if she cannot."""
        near, length = self._approaches(goal)
        return float(np.min(routes.distance[near] + length, initial=math.inf))

    def heading(self, routes: Routes, position: Floats, room: int) -> tuple[Floats, float]:
        """Where to swim straight to, and how far the goal is."""
        if routes.goal_room == NOWHERE:
            goal = np.array([*position[:2], self._surface])
        else:
            goal = routes.goal
        if self._arrives(np.array([room]), position[None], goal)[0]:
            return goal, math.dist(position, goal)
        ways = self.ways
        length = np.linalg.norm(ways.point - position, axis=1)
        total = routes.distance + length
        near = np.flatnonzero((length < _LOOK_AHEAD) & (length > 0.3) & (total < math.inf))
        near = near[np.argsort(total[near] - 0.01 * length[near])]
        for some in np.split(near, [_TRIES]):
            hits = cast(self._rooms, room, position, ways.point[some] - position, _SLIM)
            for best in some[hits.share == 1][:1]:
                return ways.point[best], float(total[best])
        return goal, math.inf

    def _approaches(self, goal: Floats) -> tuple[Ints, Floats]:
        """The points from which she can swim straight to a goal, and how far each is from it."""
        ways = self.ways
        length = np.linalg.norm(ways.point - goal, axis=1)
        near = np.argpartition(length, min(_TRIES, len(length) - 1))[:_TRIES]
        near = near[self._arrives(ways.room[near], ways.point[near], goal)]
        return near, length[near]

    def _arrives(self, room: Ints, start: Floats, goal: Floats) -> Bools:
        rooms = self._rooms
        hits = cast(rooms, room, start, goal - start, _SLIM)
        rest = goal - hits.position
        is_seen = cast(rooms, hits.room, hits.position, rest).share == 1
        arrives: Bools = is_seen & (np.linalg.norm(rest, axis=1) < _ARMS_LENGTH)
        return arrives


def _lattice(rooms: Rooms, boxes: Floats, spacing: float) -> list[Floats]:
    """Columns of points, from just over each room's floor to just under its top."""
    points = []
    for room, box in enumerate(boxes):
        counts = np.ceil((box[3:] - box[:3]) / spacing).clip(1).astype(int)
        x, y = (
            box[axis] + (np.arange(counts[axis]) + 0.5) * (box[axis + 3] - box[axis]) / counts[axis]
            for axis in (0, 1)
        )
        grid = np.stack(np.meshgrid(x, y, np.arange(counts[2] + 1.0)), axis=-1).reshape(-1, 3)
        planes = rooms.planes_of(room)
        floor = -(grid[:, :2] @ planes[0, :2] + planes[0, 3]) / planes[0, 2]
        low = floor + np.minimum(_ABOVE, (box[5] - floor) / 2)
        grid[:, 2] = low + spacing * grid[:, 2]
        is_inside = (grid @ planes[:, :3].T + planes[:, 3]).min(axis=1) > 0
        points.append(grid[is_inside & (grid[:, 2] <= box[5])])
    return points


def _spokes(rooms: Rooms, surface: float, spacing: float) -> list[Floats]:
    """They lead through a room that is too narrow for the lattice."""
    points, normals = [], unit(rooms.areas())
    corners = np.minimum(rooms.corners, (np.inf, np.inf, surface))

    def middle(first_face: int, end_face: int) -> Floats:
        some = corners[rooms.first_corner[first_face] : rooms.first_corner[end_face]]
        return np.asarray(some.min(axis=0) + some.max(axis=0)) / 2

    def row(start: Floats, end: Floats, apart: float) -> Floats:
        return np.linspace(start, end, int(math.dist(start, end) / apart) + 1, endpoint=False)

    for room in range(len(rooms.solid)):
        faces = rooms.faces_of(room)
        doors = [face for face in faces if rooms.beyond[face] != NOWHERE]
        points.append((hub := middle(faces.start, faces.stop))[None])
        points += [row(middle(at, at + 1) + _BESIDE * normals[at], hub, spacing) for at in doors]
        floor = rooms.corners[slice(*rooms.first_corner[[faces.start, faces.start + 1]])]
        centre, planes = np.r_[floor[:, :2].mean(axis=0), hub[2]], rooms.planes_of(room)
        walls = planes[planes[:, 2] == 0]
        if (walls[:, :3] @ centre + walls[:, 3]).min() < _NARROW and len(doors) <= _MOST_DOORS:
            ends = [middle(at, at + 1) + 0.01 * normals[at] for at in doors] + [centre]
            points += [row(*pair, spacing / 2) for pair in combinations(ends, 2)]
            points.append(np.array(ends))
    return points


def _neighbours(point: Floats, reach: float) -> tuple[Ints, Ints]:
    """Every ordered pair of points within reach of each other, sorted by the second."""
    boxes = np.tile(point, 2)
    pairs: list[Ints] = [np.zeros((2, 0), np.int64)]
    for ours, theirs in near_pairs(boxes, boxes, reach):
        length = np.linalg.norm(point[ours] - point[theirs], axis=1)
        pairs.append(np.array([ours, theirs])[:, (length < reach) & (ours != theirs)])
    source, target = np.concatenate(pairs, axis=1)
    order = np.lexsort((source, target))
    return source[order], target[order]
