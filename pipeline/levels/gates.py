"""What shuts a doorway, and the check that every doorway can be opened."""

import math

import numpy as np

from pipeline.levels.faults import Faults, RoomError
from pipeline.levels.layout import THICKEST_WALL, Passage
from pipeline.levels.schema import Door
from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.world.level import Gates, Leaves
from yellowman.world.lighting import Fires
from yellowman.world.mesh import MeshBuilder
from yellowman.world.plan import Material, Room
from yellowman.world.rooms import NOWHERE, Rooms

_BAR_SPACING = 0.3
_IRON = 2.2
"""Brighter than other iron, so that a shut gate shows in the dark."""


def hang(mesh: MeshBuilder, shut: list[tuple[int, Passage, int]]) -> tuple[Gates, Leaves]:
    """Build a gate in each doorway, given as its room, its passage and its fire."""
    sills = np.reshape([_sill(passage.room) for _, passage, _ in shut], (-1, 3))
    rows = []
    for gate, (mesh.room, (room, _, _, text), _) in enumerate(shut):
        doors = isinstance(text, Door) and text.gate == "doors"
        for side in (-1, 1) if doors else (0,):
            first = mesh.count
            hinge = sills[gate] + np.array([*room.across, 0]) * side * (text.width / 2 - 0.1)
            if doors:
                _leaf(mesh, room, side)
            else:
                _portcullis(mesh, room)
            rise = 0 if doors else text.height - 0.55
            rows.append((gate, first, mesh.count, *hinge, rise, -side * math.radians(88)))
    table = np.reshape(rows, (-1, 8))
    whole = table[:, :3].astype(np.int64)
    room_of, fire_of = (np.array([row[column] for row in shut], np.int64) for column in (0, 2))
    leaves = Leaves(whole[:, 0], whole[:, 1:], table[:, 3:6], table[:, 6:])
    return Gates(room_of, fire_of, sills), leaves


def check_order(
    rooms: Rooms, names: list[str], start: int, gates: Gates, fires: Fires, faults: Faults
) -> None:
    """Every room must be reached in the end, by lighting what can be reached already."""
    keys = dict(zip(gates.room.tolist(), gates.fire.tolist(), strict=True))
    reached, boxes = {NOWHERE}, rooms.cell_box[: len(names)].tolist()
    locked: dict[int, list[int]] = {}

    def spread(*firsts: int) -> None:
        reached.update(waiting := list(firsts))
        while waiting:
            here = waiting.pop()
            beside = {*rooms.beyond[rooms.faces_of(here)].tolist(), *locked.pop(here, [])}
            for room in beside - reached:
                key = keys.get(room)
                if key is not None and not fires.lit[key] and fires.room[key] not in reached:
                    locked.setdefault(int(fires.room[key]), []).append(room)
                else:
                    reached.add(room)
                    waiting.append(room)

    spread(start)
    # What was left out may have led to any room beside it.
    spread(
        *(
            room
            for room, (west, south, _, east, north, _) in enumerate(boxes)
            if room not in reached
            and faults.lacks_way_near((west, south), (east, north), THICKEST_WALL)
        )
    )
    is_cut = False
    for other in range(len(names)):
        while locked:
            home, doorways = next(iter(locked.items()))
            del locked[home]
            cause = f"waits for a brazier in {names[home]!r}, which cannot be reached before it"
            cause = f"{cause} opens. Give it another `fire`."
            sill = gates.position[gates.room == doorways[0]][0]
            faults.add(RoomError(names[doorways[0]], cause, sill))
            is_cut = True
            spread(*doorways)
        if other not in reached:
            remedy = "Let it share an edge with a room that is, or give it a door."
            middle = rooms.polygon(rooms.faces_of(other)[0]).mean(axis=0)
            cause = f"is not joined to the start. {remedy}"
            faults.add(RoomError(names[other], cause, middle, key="outline"))
            is_cut = True
            keys.clear()
            spread(other)
    if is_cut:
        faults.lose_way(None)


def _sill(doorway: Room) -> Floats:
    return np.array([*np.mean(doorway.outline, axis=0), doorway.floor])


def _frame(doorway: Room) -> tuple[Floats, Floats, Floats]:
    """The directions across and through a doorway, and its arch (K, 2) about its middle."""
    arch = doorway.arch()
    arch[:, 0] -= arch[:, 0].mean()
    return np.array([*doorway.across, 0]), np.array([*doorway.axis, 0]), arch


def _portcullis(mesh: MeshBuilder, doorway: Room) -> None:
    across, axis, arch = _frame(doorway)
    sill, half, top = _sill(doorway), arch[-1, 0], arch[:, 1].max()
    for x in np.linspace(-half, half, round(2 * half / _BAR_SPACING) + 2)[1:-1]:
        bar = ((0, 0), (0.045, 0.22), (0.036, top))
        mesh.lathe(sill + across * x, bar, Material.IRON, 4, _IRON)
    for height in np.arange(0.45, top, 0.55):
        rail = (across * 2 * half, axis * 0.09, 0.07 * UP)
        mesh.block(sill - across * half - axis * 0.045 + height * UP, rail, Material.IRON, _IRON)


def _leaf(mesh: MeshBuilder, doorway: Room, side: int) -> None:
    across, axis, arch = _frame(doorway)
    sill, half = _sill(doorway), arch[-1, 0]
    outline = np.r_[
        [(0.008, 0), (half, 0)], arch[: len(arch) // 2 : -1], [(0.008, arch[:, 1].max())]
    ]
    face = sill + np.outer(outline[:, 0], across * side) + np.outer(outline[:, 1], UP)
    for way in (1, -1):
        mesh.polygon((face - axis * 0.05 * way)[:: way * side], Material.WOOD, 1.4)
    edge = (across * side * 0.09, axis * 0.13, (arch[:, 1].max() - 0.05) * UP)
    mesh.block(face[0] - axis * 0.065, edge, Material.IRON)
    for height in np.linspace(0.35, doorway.height - 0.15, 3):
        strap = (across * side * (half - 0.01), axis * 0.14, 0.13 * UP)
        mesh.block(face[0] - axis * 0.07 + height * UP, strap, Material.IRON)
