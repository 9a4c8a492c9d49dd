"""Catmull-Clark subdivision."""

import numpy as np

from pipeline.models.shape import Shape
from yellowman.arrays import Floats, Ints


def subdivided(shape: Shape) -> Shape:
    """A rounder shape, with a quad for each corner of each face. Open edges stay open."""
    points, following = shape.points, np.roll(shape.faces, -1, axis=1)
    face, slot = np.nonzero(shape.faces != following)
    start, end = shape.faces[face, slot], following[face, slot]
    keys = np.minimum(start, end) * len(points) + np.maximum(start, end)
    _, edge, uses = np.unique(keys, return_inverse=True, return_counts=True)
    edge_at = np.zeros_like(shape.faces)
    edge_at[face, slot] = edge
    edge_at[:, 2] = np.where(shape.faces[:, 2] == shape.faces[:, 3], edge_at[:, 1], edge_at[:, 2])
    edge_before = edge_at[face, slot - 1]

    centres = _means(points[start], face)
    middles = _means((points[start] + points[end]) / 2, edge)
    on_edges = np.where(uses[:, None] == 2, (middles + _means(centres[face], edge)) / 2, middles)
    valence = np.bincount(start)[:, None]
    around = _means(centres[face] + middles[edge] + middles[edge_before], start)
    moved = (around + (valence - 3) * points) / valence

    rim = uses[edge] != 2
    on_rim, rim_end = np.unique(np.r_[start[rim], end[rim]], return_inverse=True)
    moved[on_rim] = (points[on_rim] + _means(np.tile(middles[edge[rim]], (2, 1)), rim_end)) / 2

    edges_from, centres_from = len(points), len(points) + len(on_edges)
    quads = np.stack([start, edges_from + edge, centres_from + face, edges_from + edge_before], 1)
    return Shape(np.concatenate([moved, on_edges, centres]), quads, shape.two_sided[face])


def _means(vectors: Floats, groups: Ints) -> Floats:
    """The mean of the (count, 3) vectors in each group."""
    sums = np.stack([np.bincount(groups, axis) for axis in vectors.T], axis=1)
    return sums / np.bincount(groups)[:, None]
