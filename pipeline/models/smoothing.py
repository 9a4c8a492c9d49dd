"""Catmull-Clark subdivision."""

from dataclasses import replace

import numpy as np

from pipeline.models.shape import Shape
from yellowman.arrays import Floats, Ints


def smoothed(shape: Shape, times: int) -> Shape:
    """Subdivided, with every point on the surface that endless subdivision would give.

    So more `times` add detail, but do not shrink the shape away from its neighbours.
    """
    for _ in range(times):
        shape = _Corners(shape).subdivided()
    return _Corners(shape).at_limit() if times else shape


class _Corners:
    """Each corner of each face, with the edge that leaves it and the edge that arrives."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        points, following = shape.points, np.roll(shape.faces, -1, axis=1)
        self.face, slot = np.nonzero(shape.faces != following)
        self.point, self.next = shape.faces[self.face, slot], following[self.face, slot]
        keys = np.minimum(self.point, self.next) * len(points) + np.maximum(self.point, self.next)
        _, self.leaving, self.uses = np.unique(keys, return_inverse=True, return_counts=True)
        sides = np.bincount(self.face)[self.face]
        self.arriving = self.leaving[np.arange(len(slot)) - 1 + sides * (slot == 0)]
        self.centres = _means(points[self.point], self.face)
        self.middles = _means((points[self.point] + points[self.next]) / 2, self.leaving)

    def subdivided(self) -> Shape:
        """A quad for each corner."""
        inside = (self.middles + _means(self.centres[self.face], self.leaving)) / 2
        on_edges = np.where(self.uses[:, None] == 2, inside, self.middles)
        moved = self._drawn_in(by_faces=1, by_edges=2, along_rim=1 / 2)
        edges, centres = len(moved), len(moved) + len(on_edges)
        quads = [self.point, edges + self.leaving, centres + self.face, edges + self.arriving]
        points = np.concatenate([moved, on_edges, self.centres])
        return Shape(points, np.stack(quads, axis=1), self.shape.two_sided[self.face])

    def at_limit(self) -> Shape:
        """For a shape of quads only."""
        return replace(self.shape, points=self._drawn_in(by_faces=4, by_edges=4, along_rim=2 / 3))

    def _drawn_in(self, by_faces: int, by_edges: int, along_rim: float) -> Floats:
        """Each point, averaged with the centres of its faces and the middles of its edges."""
        points, own = self.shape.points, np.bincount(self.point)[:, None] - 3
        middles = (self.middles[self.leaving] + self.middles[self.arriving]) / 2
        around = _means(by_faces * self.centres[self.face] + by_edges * middles, self.point)
        moved = (own * points + around) / (own + by_faces + by_edges)

        # The rim of a hole is smoothed as a curve of its own.
        rim = self.uses[self.leaving] != 2
        on_rim, ends = np.unique(np.r_[self.point[rim], self.next[rim]], return_inverse=True)
        curve = _means(np.tile(self.middles[self.leaving[rim]], (2, 1)), ends)
        moved[on_rim] = points[on_rim] + along_rim * (curve - points[on_rim])
        return moved


def _means(vectors: Floats, groups: Ints) -> Floats:
    """The mean of the (count, 3) vectors in each group."""
    sums = np.stack([np.bincount(groups, axis) for axis in vectors.T], axis=1)
    return sums / np.bincount(groups)[:, None]
