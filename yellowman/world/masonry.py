"""Dresses bare rooms as buildings: their surfaces, mouldings, ribs, arches and battlements."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from yellowman.arrays import Floats
from yellowman.directions import UP, unit
from yellowman.world.mesh import MeshBuilder
from yellowman.world.plan import Material, Point, Prop, Room, circle
from yellowman.world.polygons import Plane, Polygon, cut_out, flipped, plane_through, section
from yellowman.world.rooms import NOWHERE, Rooms

# Profiles are (out from the wall, up), listed upwards.
_PLINTH = ((0.09, -0.15), (0.09, 0.36), (0.0, 0.46))
_CORNICE = ((0.0, -0.24), (0.13, -0.1), (0.13, 0.0), (0.0, 0.05))
_RIB = np.array(((-1, -0.1), (-1, 0.7), (-0.4, 1.4), (0.4, 1.4), (1, 0.7), (1, -0.1)))
_BATTLEMENT_DEPTH = 0.38
_MERLON = 0.85
_HEAD_HEIGHT = 2.5
_VOUSSOIR = (0, 1, 1, 0.8, 0, 0)
"""Its back is in the wall, and its ends are against its neighbours."""
_VOUSSOIR_TINTS = ((0.82, 0.98), (1.15, 1.35))
"""Dark and pale in turn. An open joint would be thinner than a pixel, and look like a crack."""
_RISER = 0.19


def surfaces(
    mesh: MeshBuilder,
    rooms: Rooms,
    floor: bool = True,
    left_out: Sequence[tuple[int, list[Plane]]] = (),
) -> None:
    """The surfaces of `mesh.room`. Sky shows in the parts `left_out`: each an edge and a frame."""
    for side, plane in enumerate(range(*rooms.first_plane[mesh.room : mesh.room + 2])):
        for face in range(*rooms.first_face[plane : plane + 2]):
            if rooms.beyond[face] != NOWHERE or not (floor or side):
                continue
            rest: list[Polygon] = [rooms.polygon(face).tolist()]
            for frame in (frame for edge, frame in left_out if edge + 1 == side):
                cuts = [cut_out(piece, frame) for piece in rest]
                rest = [piece for _, around in cuts for piece in around]
                for hole in filter(None, (hole for hole, _ in cuts)):
                    mesh.polygon(np.array(hole), Material.SKY)
            for piece in rest:
                mesh.polygon(np.array(piece), Material(rooms.material[face]))


def steps(mesh: MeshBuilder, room: Room) -> tuple[float, float]:
    """Cut a sloping floor into steps whose middles lie on it. Returns the lowest, and the riser."""
    heights = [room.floor_at(*corner) for corner in room.outline]
    levels = np.linspace(min(heights), max(heights), max(1, round(np.ptp(heights) / _RISER)) + 1)
    riser, pitch = float(levels[1] - levels[0]), math.hypot(*room.slope)
    uphill = np.array([*room.slope, 0]) / pitch
    for level in levels.tolist():
        start, end = (uphill * (level + side * riser / 2 - room.floor) / pitch for side in (-1, 1))
        nose, back = plane_through(tuple(start), tuple(uphill)), (*-uphill, end @ uphill)
        # A worn, pale edge shows each step in any light, from above or below.
        worn = (*nose[:3], nose[3] - 0.07)
        for bounds, tint in (((nose, flipped(worn)), 1.6), ((worn, back), 0.75)):
            if tread := section((0, 0, 1, -level), [*room.walls, *bounds]):
                mesh.polygon(np.array(tread), Material.DRESSED, tint)
        for low, high, tint in ((level - 0.05, level, 1.5), (level - riser, level - 0.05, 0.55)):
            if face := section(flipped(nose), [*room.walls, (0, 0, 1, -low), (0, 0, -1, high)]):
                mesh.polygon(np.array(face), Material.DRESSED, tint)
    return float(levels[0]), riser


def beams(mesh: MeshBuilder, room: Room, bays: int) -> None:
    """Divide a flat ceiling into bays by timbers, each braced from a corbel at both ends."""
    across, axis = np.array([[*room.across, 0], [*room.axis, 0]])
    for along in np.linspace(*_extent(room, room.axis), bays + 1)[1:-1]:
        cut = section(plane_through(tuple(axis * along), tuple(axis)), room.bounds)
        sides = np.array(cut) @ across
        ends = np.outer([sides.min(), sides.max()], across) + axis * (along - 0.16)
        ends[:, 2] = room.floor + ends[:, :2] @ room.slope + room.height - 0.38
        mesh.block(ends[0], (ends[1] - ends[0], axis * 0.32, 0.4 * UP), Material.WOOD)
        drop = min(1.3, max(0.3, room.height - 3.0))
        for end, out in zip(ends, (across, -across), strict=True):
            brace = ((out + UP) * drop, axis * 0.2, 0.3 * UP)
            mesh.block(end + axis * 0.06 - (drop + 0.1) * UP, brace, Material.WOOD)
            corbel = (out * 0.3, axis * 0.32, 0.3 * UP)
            mesh.block(end - (drop + 0.25) * UP, corbel, Material.DRESSED)


def _extent(room: Room, way: Point) -> tuple[float, float]:
    reach = np.array(room.outline) @ way
    return reach.min(), reach.max()


def trim_walls(mesh: MeshBuilder, rooms: Rooms, room: Room, random: Generator) -> None:
    """A plinth along each wall, and a cornice or battlements above. They stop at openings."""
    for edge, plane in enumerate(room.walls):
        inward, top = np.array(plane[:3]), room.wall_top(edge)
        for start, end in solid_runs(rooms, mesh.room, room, edge, 0.2):
            _moulding(mesh, start, end, inward, _PLINTH)
        height = room.height if top is None else top
        for start, end in solid_runs(rooms, mesh.room, room, edge, height - 0.1):
            _moulding(mesh, start + height * UP, end + height * UP, inward, _CORNICE)
            if top is not None:
                _battlement(mesh, start + top * UP, end + top * UP, inward, top, random)


def parapets(rooms: Rooms, index: int, room: Room) -> Iterator[Prop]:
    """The solids of battlements that are low enough to walk into."""
    for edge, plane in enumerate(room.walls):
        if (top := room.wall_top(edge)) is not None and 0 < top < _HEAD_HEIGHT:
            deep = np.multiply(plane[:3], _BATTLEMENT_DEPTH)
            for a, b in solid_runs(rooms, index, room, edge, top - 0.1):
                outline = tuple((x, y) for x, y, _ in (a, b, b + deep, a + deep))
                yield Prop(outline, min(a[2], b[2]), max(a[2], b[2]) + top + _MERLON)


def ribs(mesh: MeshBuilder, room: Room, bays: int) -> Iterator[Prop]:
    """Divide a vault into bays by ribs, each on two columns. Yields the columns' solids."""
    arch, (across, axis) = room.arch(), np.array([[*room.across, 0], [*room.axis, 0]])
    first, last = _extent(room, room.axis)
    size = float(np.clip(np.ptp(arch[:, 0]) / 45, 0.11, 0.25))
    for along in np.linspace(first, last, bays + 1):
        line = np.outer(arch[:, 0], across) + along * axis
        line[:, 2] = room.floor + line[:, :2] @ room.slope + arch[:, 1]
        inward = unit(np.cross(axis, np.gradient(line, axis=0)))
        rails = [line + size * (side * axis + out * inward) for side, out in _RIB]
        mesh.loft(np.array(rails[::-1]), Material.DRESSED)
        for top, side in ((line[0], 1), (line[-1], -1)):
            foot = top + across * side * size * 0.5 - room.height * UP
            if first < along < last:
                yield column(mesh, foot, size * 1.25, room.height)
    ends = np.outer([first, last], axis) + arch[len(arch) // 2, 0] * across
    ends[:, 2] = room.floor + ends[:, :2] @ room.slope + room.height + room.rise
    ridge = np.linspace(ends[0], ends[1], math.ceil((last - first) / 2) + 1)
    rails = [ridge + 0.8 * size * (side * across - out * UP) for side, out in _RIB]
    mesh.loft(np.array(rails), Material.DRESSED)


def column(
    mesh: MeshBuilder, foot: Floats, radius: float, height: float, broken: bool = False
) -> Prop:
    """A round shaft on a moulded base. Unless it is broken off, it has a capital."""
    base = np.array(((1.45, -1), (1.45, 1.0), (1.25, 1.2), (1.35, 1.35), (1.25, 1.5), (1, 1.7)))
    capital = np.array(((1, -1.7), (1.2, -1.55), (1, -1.4), (1.6, -0.45), (1.6, 0), (0, 0)))
    stump = np.array(((1, -0.3), (0.7, -0.05), (0.4, -0.2), (0, 0)))
    size = (radius, min(radius, height / 4))
    profile = np.r_[base * size, (stump if broken else capital) * size + (0, height)]
    mesh.lathe(foot, profile, Material.DRESSED, 12 if radius > 0.35 else 8)
    return Prop(circle((foot[0], foot[1]), radius * 1.15), foot[2] - 0.5, foot[2] + height)


def archway(mesh: MeshBuilder, passage: Room, end: int, random: Generator) -> None:
    """Frame one end of a passage (0 or 1 along its axis) with jamb stones and voussoirs."""
    arch, (across, axis) = passage.arch(), np.array([[*passage.across, 0], [*passage.axis, 0]])
    along = np.sort(np.array(passage.outline) @ passage.axis)[-end]
    courses = np.linspace(0, passage.height, max(1, round(passage.height / 0.6)), endpoint=False)
    jambs = [np.column_stack([np.full(len(courses), x), courses]) for x in arch[[0, -1], 0]]
    profile = np.r_[jambs[0], arch, jambs[1][::-1]]
    line = np.outer(profile[:, 0], across) + along * axis
    line[:, 2] = passage.floor + line[:, :2] @ passage.slope + profile[:, 1]
    outward = unit(np.cross(np.gradient(line, axis=0), axis))
    proud = axis * (1 if end else -1)
    width = float(np.clip(np.ptp(arch[:, 0]) / 7, 0.2, 0.42))
    depths = np.outer((-0.22, 0.1), proud)[:, None, None]
    # The outer edge is bevelled, since a square one turns from the light into a black line.
    bevel = np.array((0.26, 0.0))

    def corners(ends: list[int], inner: Floats, outer: Floats) -> Floats:
        spans = np.multiply.outer(np.c_[inner, outer], outward[ends])
        return np.reshape(depths + line[ends] + spans, (8, 3))

    soffit = np.full(2, -0.03)
    for stone, (a, b) in enumerate(pairwise(range(len(line)))):
        is_long = stone % 2
        reach, tint = width * (1 + 0.35 * is_long), random.uniform(*_VOUSSOIR_TINTS[is_long])
        mesh.hexahedron(corners([a, b], soffit, reach + bevel), Material.DRESSED, tint, _VOUSSOIR)
        # Of its ends, only what no neighbour covers.
        for side, point in enumerate((a, b)):
            is_joint = 0 < point < len(line) - 1
            if is_long or not is_joint:
                bare = corners([a, b], width + bevel if is_joint else soffit, reach + bevel)
                mesh.hexahedron(bare, Material.DRESSED, tint, (0, 0, 0, 0, 1 - side, side))


def solid_runs(
    rooms: Rooms, index: int, room: Room, edge: int, height: float
) -> Iterator[tuple[Floats, Floats]]:
    """The stretches of an edge, as points on the floor, that no portal crosses at a height."""
    (ax, ay), (bx, by) = a, b = room.outline[edge], room.outline[(edge + 1) % len(room.outline)]
    plane, gaps, length = rooms.first_plane[index] + 1 + edge, [], math.dist(a, b)
    for face in range(rooms.first_face[plane], rooms.first_face[plane + 1]):
        if rooms.beyond[face] != NOWHERE:
            corners = rooms.polygon(face).tolist()
            heights = [z - room.floor_at(x, y) for x, y, z in corners]
            if min(heights) < height < max(heights):
                along = [(x - ax) * (bx - ax) + (y - ay) * (by - ay) for x, y, _ in corners]
                gaps.append((min(along) / length**2, max(along) / length**2))
    done = 0.0
    for opens, closes in [*sorted(gaps), (1.0, 1.0)]:
        if (opens - done) * length > 0.05:
            ends = [(ax + (bx - ax) * share, ay + (by - ay) * share) for share in (done, opens)]
            start, end = (np.array([*point, room.floor_at(*point)]) for point in ends)
            yield start, end
        done = max(done, closes)


def _moulding(
    mesh: MeshBuilder,
    start: Floats,
    end: Floats,
    inward: Floats,
    profile: tuple[tuple[float, float], ...],
) -> None:
    pieces = math.ceil(math.dist(start, end) / 1.4)
    line = end + np.arange(pieces + 1)[:, None] * ((start - end) / pieces)
    mesh.loft(line + np.dot(profile, (inward, UP))[:, None], Material.DRESSED, 0.85)


def _battlement(
    mesh: MeshBuilder, start: Floats, end: Floats, inward: Floats, top: float, random: Generator
) -> None:
    """Merlons, some of them fallen. They stand inside the room, since the sky hides all beyond."""
    count = max(1, round(np.linalg.norm(end - start) / 1.7))
    step, deep = (end - start) / count, inward * _BATTLEMENT_DEPTH
    footing = top if top < _HEAD_HEIGHT else 0.45
    mesh.block(start - footing * UP, (end - start, deep, footing * UP), Material.ASHLAR)
    for merlon in range(count):
        corner = start + step * (merlon + 0.2)
        height = _MERLON * random.choice((1, 1, 1, 1, 0.6, 0.3))
        mesh.block(corner, (step * 0.6, deep, height * UP), Material.ASHLAR)
        if top >= _HEAD_HEIGHT:
            for share in (0.0, 0.5):
                corbel = corner + step * share - (footing + 0.35) * UP
                mesh.block(corbel, (step * 0.13, deep * 0.75, 0.35 * UP), Material.DRESSED)
