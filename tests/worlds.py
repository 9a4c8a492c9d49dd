"""Small maps for tests, and random awkward ones."""

import numpy as np
from scipy.spatial import Delaunay

from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.controls import STEP
from yellowman.world.plan import Prop, Room, circle
from yellowman.world.queries import locate
from yellowman.world.rooms import NOWHERE

TWO_ROOMS = """
[[room]]
name = "yard"
outline = [[0, 0], [6, 0], [6, 6], [0, 6]]
sky = true
doors = [{ at = [3, 6], width = 1.6, height = 2.6 }]
things = [{ kind = "start", at = [3, 2] }]

[[room]]
name = "chapelle été"
outline = [[0, 7], [6, 7], [6, 12], [0, 12]]
vault = 2
things = [{ kind = "brazier", at = [1.5, 11] }]
"""


def box(left, bottom, right, top, **fields):
    return Room(((left, bottom), (right, bottom), (right, top), (left, top)), **fields)


def ball(rooms, position, velocity, radius=0.1, substance=None, stretch=0.0):
    bodies = Bodies.pool(1)
    substance = substance or Substance(weight=0)
    bodies.spawn(0, locate(rooms, position)[0], position, velocity, radius, substance, stretch)
    return bodies


def simulate(rooms, bodies, seconds):
    for _ in range(round(seconds / STEP)):
        advance(rooms, bodies, STEP)
    return bodies.position[0]


def awkward_map(random):
    """Thin triangles with sharp corners and narrow portals, steps, slopes, vaults and pillars."""
    points = random.uniform(0, 14, (14, 2))
    points[-4:] = points[:4] + random.normal(0, 0.15, (4, 2))
    rooms = []
    for corners in points[Delaunay(points).simplices]:
        angle = random.uniform(0, 7)
        rooms.append(
            Room(
                tuple(map(tuple, corners.tolist())),
                floor=random.choice([0, 0, random.uniform(-1, 1)]),
                slope=tuple(random.uniform(-0.1, 0.1, 2) * random.integers(2)),
                height=random.uniform(2, 5),
                roof=random.choice(["flat", "vault", "sky"]),
                rise=random.uniform(0.3, 4),
                axis=(np.cos(angle), np.sin(angle)),
            )
        )
    pillars = [
        circle(tuple(at), random.uniform(0.1, 0.6), 5) for at in random.uniform(0, 14, (4, 2))
    ]
    return rooms, [Prop(outline, -3, random.uniform(0.5, 3)) for outline in pillars]


def distance_to_solids(rooms, points):
    """By brute force over every solid face, sharing no code with the sweep."""
    least = np.full(len(points), np.inf)
    for face in np.flatnonzero((rooms.beyond == NOWHERE) | rooms.solid[rooms.beyond]):
        corners, plane = rooms.polygon(face), rooms.plane_of(face)
        edges, offsets = np.roll(corners, -1, axis=0) - corners, points[:, None] - corners
        along = np.clip((offsets * edges).sum(axis=2) / (edges * edges).sum(axis=1), 0, 1)
        to_rim = np.linalg.norm(offsets - along[..., None] * edges, axis=2).min(axis=1)
        over = ((offsets * np.cross(plane[:3], edges)).sum(axis=2) >= 0).all(axis=1)
        least = np.minimum(least, np.where(over, np.abs(points @ plane[:3] + plane[3]), to_rim))
    return least
