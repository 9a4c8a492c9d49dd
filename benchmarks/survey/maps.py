"""Generated maps of 10 to 5,000 rooms. Each reading is that of the slowest of the layouts."""

import itertools
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.layouts import HEIGHT, LAYOUTS, SIDE, Cube, outline, write_map
from benchmarks.processes import measure
from benchmarks.timing import Reading, medians
from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.view.scenery import level_nodes
from yellowman.world import masonry
from yellowman.world.controls import STEP
from yellowman.world.level import load_level
from yellowman.world.mesh import Mesh, MeshBuilder
from yellowman.world.navigation import Headings, routes_to, steer
from yellowman.world.plan import Room
from yellowman.world.queries import cast, locate
from yellowman.world.rooms import NOWHERE, Rooms, build_rooms
from yellowman.world.visibility import room_windows
from yellowman.world.walkers import Walkers
from yellowman.world.waypoints import find_ways

_SIZES = (10, 100, 1000, 5000)
_MANY = 1000
_COMPILE = """
import pathlib, sys
from pipeline.levels.compiler import write_level
write_level(*map(pathlib.Path, sys.argv[1:]))
"""


def run() -> Iterator[Reading]:
    with tempfile.TemporaryDirectory() as folder:
        list(_readings(Path(folder), LAYOUTS[0](10)))  # So that every kernel is compiled.
        for size in _SIZES:
            table = [
                [
                    replace(each, note=layout.__name__)
                    for each in _readings(Path(folder), layout(size))
                ]
                for layout in LAYOUTS
            ]
            for row in zip(*table, strict=True):
                slowest = max(row, key=lambda each: each.seconds)
                yield replace(slowest, name=f"map-{size}: {slowest.name}")


def _readings(folder: Path, cubes: list[Cube]) -> Iterator[Reading]:
    source, compiled = folder / "map.toml", folder / "map.npz"
    write_map(source, cubes)
    for name, arguments in (
        ("check and compile", ["-c", _COMPILE, compiled, source]),
        ("preview", ["-m", "pipeline", "preview", source, "-o", folder / "plan.png"]),
    ):
        usage = measure([sys.executable, *map(str, arguments)])
        yield Reading(name, usage.cpu, megabytes=usage.megabytes)

    level, rounds = load_level(compiled), 1 if len(cubes) >= _MANY else 5
    rooms = level.rooms
    _check(len(rooms.solid) == len(cubes), "compiling")
    _check(np.array_equal(build_rooms(_shapes(cubes)).beyond, rooms.beyond), "building rooms")
    for name, work in (
        ("load", lambda: load_level(compiled)),
        ("nodes", lambda: level_nodes(level, 10)),
        ("build rooms", lambda: build_rooms(_shapes(cubes))),
        ("build mesh", lambda: _dress(rooms, cubes)),
        ("find ways", lambda: find_ways(rooms)),
    ):
        yield _timed(name, work, rounds)
    yield from _queries(rooms, cubes)
    yield from _walking(rooms, cubes)


def _shapes(cubes: list[Cube]) -> list[Room]:
    return [Room(outline(cube), floor=cube[2] * HEIGHT, height=HEIGHT) for cube in cubes]


def _dress(rooms: Rooms, cubes: list[Cube]) -> Mesh:
    mesh, random = MeshBuilder(), np.random.default_rng(0)
    for room, shape in enumerate(_shapes(cubes)):
        mesh.room = room
        masonry.surfaces(mesh, rooms)
        masonry.trim_walls(mesh, rooms, shape, random)
    return mesh.finish()


def _floors(cubes: list[Cube]) -> Floats:
    return np.add(cubes, (0.5, 0.5, 0)) * (SIDE, SIDE, HEIGHT)


def _queries(rooms: Rooms, cubes: list[Cube]) -> Iterator[Reading]:
    random = np.random.default_rng(0)
    room, moves = random.integers(len(cubes), size=_MANY), random.normal(0, 10, (_MANY, 3))
    points = _floors(cubes)[room] + UP
    _check(np.array_equal(locate(rooms, points), room), "locating")
    _check((cast(rooms, room, points, moves).face != NOWHERE).any(), "casting")
    yield _timed(f"locate {_MANY} points", lambda: locate(rooms, points))
    yield _timed(f"cast {_MANY} rays", lambda: cast(rooms, room, points, moves))

    # Northwards from the first room, with a right angle of view.
    eye, lens = _floors(cubes)[0] + UP, np.array([(1.0, 0, 0, 0), (0, 0, 1, 1), (0, 1, 0, 0)])
    to_screen = np.r_[lens, [-eye @ lens]]
    _check(np.isfinite(room_windows(rooms, 0, eye, to_screen)[0]).all(), "looking")
    yield _timed("visibility", lambda: room_windows(rooms, 0, eye, to_screen))


def _walking(rooms: Rooms, cubes: list[Cube]) -> Iterator[Reading]:
    floors, ways = _floors(cubes), find_ways(rooms)
    ground = floors[floors[:, 2] == 0]
    walkers = Walkers(rooms, ground[np.linspace(1, len(ground) - 1, _MANY).astype(int)])
    routes, headings = routes_to(rooms, ways, floors[0], 0), Headings.pool(_MANY)

    def walk() -> None:
        feet = walkers.feet
        steer(rooms, ways, routes, feet, walkers.bodies.room, np.arange(_MANY), headings)
        way = (headings.point - feet)[:, :2]
        walkers.step(3 * way / (np.linalg.norm(way, axis=1, keepdims=True) + 1e-9), False, STEP)

    walk()
    before = headings.distance.copy()
    yield _timed(f"steer and step {_MANY} walkers", walk, 40)
    _check(np.mean(headings.distance < before) > 0.7, "walking")

    shut = itertools.cycle((True, False))

    def turn() -> None:
        rooms.solid[len(ground) - 1] = next(shut)
        routes_to(rooms, ways, floors[0], 0)

    yield _timed("turn a room and route anew", turn)


def _timed(name: str, work: Callable[[], object], rounds: int = 15) -> Reading:
    return Reading(name, medians(work, rounds=rounds)[0])


def _check(is_done: object, work: str) -> None:
    if not is_done:
        raise RuntimeError(f"The benchmark of {work} did not do the work.")
