"""A profile swept along a path: horns, straps, barrels and blades."""

from itertools import pairwise

import numpy as np
from panda3d.core import Triangulator

from pipeline.formats.tri import TriModel
from pipeline.models.description import Sweep
from pipeline.models.surface import Surface, orient
from pipeline.motion import rotations as rot
from yellowman.arrays import Floats, Ints
from yellowman.errors import UserError

_SHARPEST_BEND = 150
"""Degrees. A mitre grows without bound as the path doubles back."""


def swept(sweep: Sweep) -> Surface:
    """A closed solid, as if typed with a quad to each line."""
    profile, path = _profile(sweep), np.array(sweep.path, float)
    sizes = np.broadcast_to(sweep.sizes, len(path))
    points = path[:, None] + sizes[:, None, None] * (profile @ _ring_axes(path))
    rings = np.arange(len(path) * len(profile)).reshape(len(path), -1)
    rings[sizes == 0] = rings[sizes == 0, :1]

    near, far = rings[:-1], rings[1:]
    near_next, far_next = np.roll(near, -1, axis=1), np.roll(far, -1, axis=1)
    sides = np.stack([near, near_next, far_next, near, far_next, far], axis=-1).reshape(-1, 3)
    cap = _cap(profile)
    triangles = np.concatenate([sides, rings[0, cap], rings[-1, cap]])
    # Sharing a line makes two triangles one quad, which an end is only if it has four corners.
    lines = np.arange(len(triangles))
    lines[: len(triangles) if len(cap) == 2 else len(sides)] //= 2

    proper = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    used, corners = np.unique(triangles[proper], return_inverse=True)
    return orient(TriModel(points.reshape(-1, 3)[used], corners.reshape(-1, 3), lines[proper], 0))


def _profile(sweep: Sweep) -> Floats:
    """(corners, 2)"""
    if isinstance(sweep.profile, int):
        angles = np.linspace(0, 2 * np.pi, sweep.profile, endpoint=False)
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)
    profile = np.array(sweep.profile, float)
    starts = profile @ np.array([1, 1j])
    ends = np.roll(starts, -1)
    if len(np.unique(starts)) < len(starts):
        raise UserError("repeats a corner of its `profile`. List each once: it closes by itself.")
    # Each corner (columns) as seen from each edge (rows), which then runs from 0 to 1.
    seen = (starts - starts[:, None]) / (ends - starts)[:, None]
    side = np.sign(seen.imag.round(9))
    straddles = side * np.roll(side, -1, axis=1) < 0
    touches = (side == 0) & (np.abs(seen.real - 0.5) < 0.5 - 1e-9)
    if (straddles & straddles.T).any() or touches.any():
        raise UserError("has a `profile` that is flat or crosses itself. List its corners in turn.")
    return profile


def _ring_axes(path: Floats) -> Floats:
    """(points, 2, 3): the profile's axes at each point, untwisted, and mitred at the bends."""
    legs = np.diff(path, axis=0)
    if (repeats := np.flatnonzero(rot.length(legs) < 1e-9)).size:
        raise UserError(f"repeats point {repeats[0] + 1} of its `path`. Remove one.")
    legs = rot.unit(legs)
    wanted = rot.RIGHT if abs(legs[0, 0]) < 0.9 else rot.FORWARD
    across = rot.unit(wanted - (wanted @ legs[0]) * legs[0])
    axes = np.array([across, np.cross(legs[0], across)])
    rings = [axes]
    for number, (arriving, leaving) in enumerate(pairwise(legs), 2):
        if arriving @ leaving < np.cos(np.radians(_SHARPEST_BEND)):
            raise UserError(
                f"turns by over {_SHARPEST_BEND}° at point {number} of its `path`. "
                "Round the bend with more points."
            )
        mitre = arriving + leaving
        slide = axes @ mitre / (arriving @ mitre)
        rings.append(axes - np.outer(slide, arriving))
        axes = axes - np.outer(slide, mitre)
    return np.array([*rings, axes])


def _cap(profile: Floats) -> Ints:
    """(corners - 2, 3): triangles that fill the profile, which may be concave."""
    filler = Triangulator()
    for x, y in (profile - profile.mean(axis=0)) / np.ptp(profile, axis=0):
        filler.add_polygon_vertex(filler.add_vertex(x, y))
    filler.triangulate()
    corners = (filler.get_triangle_v0, filler.get_triangle_v1, filler.get_triangle_v2)
    return np.array([[corner(n) for corner in corners] for n in range(filler.get_num_triangles())])
