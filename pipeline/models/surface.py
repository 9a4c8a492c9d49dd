"""Turns typed triangles to face outwards, and says what is wrong with their surface."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pipeline.formats.tri import TriModel, read_tri
from yellowman.arrays import Bools, Floats, Ints
from yellowman.errors import UserError

_MOST_LISTED = 12


@dataclass(frozen=True, eq=False)
class Surface:
    vertices: Floats
    """(vertices, 3)"""
    triangles: Ints
    """(triangles, 3), anticlockwise from outside."""
    lines: Ints
    """(triangles,) where each was typed."""
    two_sided: Bools
    """(triangles,) those of a shell that has no outside: it is flat, or cannot be oriented."""
    closed: bool
    """Whether every edge has two triangles."""
    genus: int | None
    """The handles of all shells together; like `volume`, None unless closed and orientable."""
    volume: float | None
    warnings: tuple[str, ...]

    def log_warnings(self, path: Path) -> None:
        for warning in self.warnings:
            logging.getLogger(__name__).warning("warning: %s: %s", path, warning)


def load_surface(path: Path) -> Surface:
    model = read_tri(path)
    if not _proper(model.triangles).any():
        cause = "every triangle repeats a vertex. Give each three different indices."
        raise UserError(cause, path, int(model.lines[0]))
    return orient(model)


def orient(model: TriModel) -> Surface:
    proper = _proper(model.triangles)
    triangles, lines = model.triangles[proper], model.lines[proper]
    edges = _Edges(triangles)
    shells, flipped, twisted = _wind_alike(edges)
    wound = np.where(flipped[:, None], triangles[:, ::-1], triangles)
    volumes, flat = _shell_volumes(model.vertices[wound], shells)
    wound = np.where((volumes < 0)[shells, None], wound[:, ::-1], wound)

    warnings = _edge_warnings(edges, lines, model.first_index)
    if twisted.any():
        warnings.append(
            f"The surface that begins on line {lines[twisted][0]} cannot be oriented: like a "
            "Möbius strip it has only one side. It is built two-sided."
        )
    if not proper.all():
        where = _lines(model.lines[~proper])
        warnings.append(f"Triangles that repeat a vertex are left out: {where}.")
    unused = np.flatnonzero(np.bincount(triangles.ravel(), minlength=len(model.vertices)) == 0)
    if len(unused):
        warnings.append(f"No triangle uses these vertices: {_some(unused + model.first_index)}.")

    closed = bool((edges.uses == 2).all())
    solid = closed and not twisted.any()
    return Surface(
        model.vertices,
        wound,
        lines,
        twisted | flat[shells],
        closed,
        _genus(edges, len(volumes)) if solid else None,
        float(np.abs(volumes).sum()) if solid else None,
        tuple(warnings),
    )


class _Edges:
    """Side `3 * t + k` runs from corner k of triangle t to its next corner."""

    def __init__(self, triangles: Ints) -> None:
        self.starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
        self.ends_in_order = np.sort(np.stack([self.starts, ends], axis=1), axis=1)
        keys = self.ends_in_order @ (triangles.max() + 1, 1)
        self.sides = np.argsort(keys, kind="stable")
        self.first = np.flatnonzero(np.diff(keys[self.sides], prepend=-1))
        self.uses = np.diff(self.first, append=len(keys))

    def pairs(self) -> tuple[Ints, Ints, Bools]:
        """The two sides of each edge that has two, and whether they run the same way."""
        first = self.first[self.uses == 2]
        one, other = self.sides[first], self.sides[first + 1]
        return one, other, self.starts[one] == self.starts[other]


def _proper(triangles: Ints) -> Bools:
    return np.asarray((triangles != np.roll(triangles, 1, axis=1)).all(axis=1))


def _groups(count: int, one: Ints, other: Ints) -> Ints:
    """A label for each of `count` things, shared by those that are linked."""
    links = coo_array((np.ones(len(one), bool), (one, other)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def _wind_alike(edges: _Edges) -> tuple[Ints, Bools, Bools]:
    """For each triangle: its shell, whether to flip it, and whether no winding can agree.

    Faces 2t and 2t + 1 are the front and back of triangle t. Linking the faces that continue each
    other splits a shell into its two sides, or leaves one side if it cannot be oriented.
    """
    one, other, clash = edges.pairs()
    here, there = one // 3 * 2, other // 3 * 2 + clash
    sides = _groups(len(edges.starts) // 3 * 2, np.r_[here, here ^ 1], np.r_[there, there ^ 1])
    front, back = sides[::2], sides[1::2]
    shells = np.unique(np.minimum(front, back), return_inverse=True)[1]
    return shells, front > back, front == back


def _shell_volumes(corners: Floats, shells: Ints) -> tuple[Floats, Bools]:
    """Each shell's signed volume, and whether it has none. `corners` is (triangles, 3, 3)."""
    sums = np.stack([np.bincount(shells, axis) for axis in corners.mean(axis=1).T], axis=1)
    # Measured from the shell's own centre, so that one with a hole still gets the right sign.
    a, b, c = corners.swapaxes(0, 1) - (sums / np.bincount(shells)[:, None])[shells]
    normals = np.cross(b - a, c - a)
    volumes = np.bincount(shells, (a * normals).sum(axis=1)) / 6
    areas = np.bincount(shells, np.linalg.norm(normals, axis=1)) / 2
    return volumes, np.abs(volumes) <= 1e-9 * areas**1.5


def _genus(edges: _Edges, shells: int) -> int:
    """By Euler's formula. A vertex where the surface touches itself counts once for each fan."""
    one, other, same_way = edges.pairs()
    after_one, after_other = (side // 3 * 3 + (side + 1) % 3 for side in (one, other))
    meeting = np.r_[np.where(same_way, other, after_other), np.where(same_way, after_other, other)]
    fans = _groups(len(edges.starts), np.r_[one, after_one], meeting).max() + 1
    return int(shells - (fans - len(one) + len(edges.starts) // 3) // 2)


def _edge_warnings(edges: _Edges, lines: Ints, first_index: int) -> list[str]:
    def name(side: int) -> str:
        return "-".join(map(str, edges.ends_in_order[side] + first_index))

    warnings = []
    crowded = np.flatnonzero(edges.uses > 2)
    for edge in crowded[:_MOST_LISTED]:
        sides = edges.sides[edges.first[edge] :][: edges.uses[edge]]
        count = "three" if len(sides) == 3 else len(sides)
        warnings.append(
            f"Edge {name(sides[0])} has {count} triangles ({_lines(lines[sides // 3])}). "
            "A closed surface has two at every edge."
        )
    if len(crowded) > _MOST_LISTED:
        warnings.append(f"{len(crowded) - _MOST_LISTED} more edges have over two triangles.")

    rim = edges.sides[edges.first[edges.uses == 1]]
    ends = edges.ends_in_order[rim]
    hole_of = _groups(int(edges.starts.max()) + 1, ends[:, 0], ends[:, 1])[ends[:, 0]]
    holes = np.unique(hole_of)
    for hole in holes[:_MOST_LISTED]:
        sides = rim[hole_of == hole]
        listed = [f"{name(side)} (line {lines[side // 3]})" for side in sides[:_MOST_LISTED]]
        warnings.append(
            f"The surface has a hole, with the edges {_joined(listed, len(sides))}. "
            "Each needs a second triangle."
        )
    if len(holes) > _MOST_LISTED:
        warnings.append(f"The surface has {len(holes) - _MOST_LISTED} more holes.")
    return warnings


def _lines(lines: Ints) -> str:
    distinct = np.unique(lines)
    return f"line{'s' if len(distinct) > 1 else ''} {_some(distinct)}"


def _some(numbers: Ints) -> str:
    return _joined([str(number) for number in numbers[:_MOST_LISTED]], len(numbers))


def _joined(listed: list[str], total: int) -> str:
    return ", ".join(listed) + (f" and {total - len(listed)} more" if total > len(listed) else "")
