"""Makes a room a street: props in place of its walls, and pavements along them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline.levels.faults import Faults, RoomError
from pipeline.levels.layout import nearest_wall, show
from pipeline.levels.props import Props
from pipeline.levels.schema import RoomText
from yellowman.arrays import Floats
from yellowman.directions import UP, unit
from yellowman.errors import UserError
from yellowman.world.masonry import solid_runs
from yellowman.world.mesh import MeshBuilder
from yellowman.world.plan import Material, Room
from yellowman.world.polygons import Plane, plane_through
from yellowman.world.rooms import Rooms

_MOST_SQUEEZED, _MOST_STRETCHED = 0.85, 1.6
_PAVED, _KERB = 0.02, 0.11
"""Heights. Bodies walk on the floor, so a pavement is thin, and its kerb stands proud of it."""
_KERB_SECTION = np.array(((0.3, 0), (0.26, _KERB), (0.08, _KERB), (-0.1, _PAVED)))
_OVER_DOORWAYS = 4.0


class Frontage(NamedTuple):
    """A stretch of wall, and the props that stand side by side in its place."""

    frame: list[Plane]
    """Between its two ends."""
    edge: int
    props: list[tuple[str, Floats, Floats]]
    """Each one's name, matrix and foot."""


def frontages(
    text: RoomText, room: Room, rooms: Rooms, index: int, library: Props, faults: Faults
) -> Iterator[Frontage]:
    chosen = {}
    for front in text.fronts:
        with faults.noting():
            if front.at:
                chosen[front] = nearest_wall(room, front.at)
    usual = [name for front in text.fronts if not front.at for name in front.props]
    for edge, wall in enumerate(room.walls if text.fronts else ()):
        for right, left in solid_runs(rooms, index, room, edge, 0.2):
            way, length = unit(left - right), math.dist(left, right)
            names: Sequence[str] = usual if room.wall_top(edge) in (None, room.height) else ()
            named = None
            for front, (on, point, _) in list(chosen.items()):
                if on == edge and 0 <= (point - right) @ way <= length:
                    names, named = front.props, point
                    del chosen[front]
            row = []
            with faults.noting(room.name, named):
                if not (row := _row(names, length, library, room.name)) and named is not None:
                    cause = f"has a front at {show(named)} that is too wide for its {length:.3g} m"
                    cause = f"{cause} of wall, or leaves much bare. Add a narrower prop."
                    raise RoomError(room.name, cause, named)
            if not row:
                continue
            stretch = length / sum(width for _, width in row)
            matrix, props, done = np.array([way * stretch, wall[:3], UP]).T, [], 0.0
            for name, width in row:
                props.append((name, matrix, left - way * stretch * (done + width / 2)))
                done += width
            level = unit(way * (1, 1, 0))
            ends = [
                plane_through(tuple(right), tuple(level)),
                plane_through(tuple(left), tuple(-level)),
            ]
            yield Frontage(ends, edge, props)
            usual = usual[1:] + usual[:1]  # So that two walls do not begin alike.
    for place in chosen.values():
        cause = f"has a front at {show(place.point)}, where its wall is open."
        faults.add(RoomError(room.name, f"{cause} Move it along the wall.", place.point))


def _row(names: Sequence[str], length: float, library: Props, room: str) -> list[tuple[str, float]]:
    """Props and their widths, taken in turn, passing over any that is too wide for what is left."""
    widths: list[float] = []
    for name in names:
        try:
            widths.append(library.model(name).width or 0.0)
        except UserError as error:
            placed = RoomError(room, f"has a front that {error}", key="fronts")
            raise error if error.path else placed from None
        if not widths[-1]:
            cause = f"has {name!r} as a front. Give that prop a `width`."
            raise RoomError(room, cause, key="fronts")
    row, used, before = [], 0.0, -1.0
    while before < used:
        before = used
        for name, width in zip(names, widths, strict=True):
            if used + width / 2 < length >= _MOST_SQUEEZED * (used + width):
                row.append((name, width))
                used += width
    return row if used * _MOST_STRETCHED >= length else []


def pave(mesh: MeshBuilder, rooms: Rooms, room: Room, width: float) -> None:
    """A kerbed pavement along each wall, mitred where two meet."""
    height = min(_OVER_DOORWAYS, room.height - 0.1)
    runs = [
        (np.array(ends), np.array(wall[:3]))
        for edge, wall in enumerate(room.walls)
        for ends in solid_runs(rooms, mesh.room, room, edge, height)
    ]
    for ends, inward in runs:
        ways = np.array([inward, inward])
        for end in range(2):
            for others, across in runs:
                if math.dist(ends[end], others[1 - end]) < 1e-3:
                    ways[end] = (inward + across) / (1 + inward @ across)
        ways[:, 2] = ways[:, :2] @ room.slope
        mesh.polygon(np.r_[ends, (ends + ways * width)[::-1]] + _PAVED * UP, Material.PAVING)
        pieces = math.ceil(math.dist(*ends) / 1.4) + 1
        rails = [ends[::-1] + ways[::-1] * (width + out) + up * UP for out, up in _KERB_SECTION]
        mesh.loft(np.array([np.linspace(a, b, pieces) for a, b in rails]), Material.DRESSED, 0.8)
