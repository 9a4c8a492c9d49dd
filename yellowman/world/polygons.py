"""Convex polygons in space, cut by planes.

A plane is (a, b, c, d) with a unit normal, and its front is where ax + by + cz + d > 0. Corners
run anticlockwise as seen from the front. Plain tuples beat NumPy at these sizes.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from yellowman.algebra import Vector, add, cross, dot, scale, subtract
from yellowman.arrays import Floats

Plane = tuple[float, float, float, float]
Polygon = list[Vector]

_ON_PLANE = 1e-7
_BEYOND_ANY_MAP = 8192.0


def plane_through(point: Vector, normal: Vector) -> Plane:
    unit = scale(normal, 1 / math.hypot(*normal))
    return (*unit, -dot(unit, point))


def flipped(plane: Plane) -> Plane:
    return -plane[0], -plane[1], -plane[2], -plane[3]


def distance(plane: Plane, point: Vector) -> float:
    return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] + plane[3]


def axes(normal: Vector) -> tuple[Vector, Vector]:
    """Right and up, for someone who looks at the front of a plane. Right is level."""
    level = math.hypot(normal[0], normal[1])
    right = (-normal[1] / level, normal[0] / level, 0.0) if level > 1e-6 else (1.0, 0.0, 0.0)
    return right, cross(normal, right)


def clip(polygon: Polygon, planes: Iterable[Plane]) -> Polygon:
    """The part in front of all the planes. It is empty if that has no area."""
    for plane in planes:
        a, b, c, d = plane
        heights = [a * x + b * y + c * z + d for x, y, z in polygon]
        if not heights or max(heights) <= _ON_PLANE:
            return []
        if min(heights) >= -_ON_PLANE:
            continue
        kept = []
        for index, here in enumerate(heights):
            before = heights[index - 1]
            if min(here, before) < -_ON_PLANE and max(here, before) > _ON_PLANE:
                edge = subtract(polygon[index], polygon[index - 1])
                kept.append(add(polygon[index - 1], scale(edge, before / (before - here))))
            if here >= -_ON_PLANE:
                kept.append(polygon[index])
        polygon = kept
    return polygon


def section(plane: Plane, bounds: Iterable[Plane]) -> Polygon:
    """The part of a plane that lies in front of all the bounds."""
    right, up = (scale(axis, _BEYOND_ANY_MAP) for axis in axes(plane[:3]))
    middle = scale(plane[:3], -plane[3])
    square = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return clip([add(middle, add(scale(right, x), scale(up, y))) for x, y in square], bounds)


def cut_out(polygon: Polygon, bounds: list[Plane]) -> tuple[Polygon, list[Polygon]]:
    """The part in front of all the bounds, and the rest as convex pieces."""
    hole = clip(polygon, bounds)
    if not hole:
        return [], [polygon]
    if hole is polygon:
        return hole, []
    rest = []
    for plane in bounds:
        # A bound that misses the hole would only splinter the rest.
        if sum(abs(distance(plane, corner)) <= 10 * _ON_PLANE for corner in hole) >= 2:
            rest.append(clip(polygon, [flipped(plane)]))
            polygon = clip(polygon, [plane])
    return hole, [piece for piece in rest if piece]


def corners_of(polygons: Iterable[Polygon]) -> Floats:
    """(corners, 3), one polygon after another."""
    numbers = chain.from_iterable(chain.from_iterable(polygons))
    return np.fromiter(numbers, float).reshape(-1, 3)


def boxes_of(polygons: Sequence[Polygon]) -> Floats:
    """(N, 6): the lowest corner of each bounding box, then the highest. An empty one is zeros."""
    counts, corners = np.fromiter(map(len, polygons), int), corners_of(polygons)
    boxes, firsts = np.zeros((len(counts), 6)), (np.cumsum(counts) - counts)[counts > 0]
    boxes[counts > 0, :3] = np.minimum.reduceat(corners, firsts)
    boxes[counts > 0, 3:] = np.maximum.reduceat(corners, firsts)
    return boxes
