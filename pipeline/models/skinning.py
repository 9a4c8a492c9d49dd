"""Skin weights by heat diffusion: each bone warms the skin nearest to it, and the heat spreads."""

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.linalg import splu

from pipeline.models.shape import Shape
from pipeline.motion import rotations as rot
from yellowman.animation.skeleton import Skeleton
from yellowman.arrays import Floats, Ints

_HEAT = 3.0
"""More keeps each bend closer to its joint."""
_INFLUENCES = 4


def skin(shape: Shape, skeleton: Skeleton, joints: list[int]) -> tuple[Ints, Floats]:
    """For each point, four of `joints` and their weights, heaviest first: (points, 4) each."""
    heat = np.zeros((len(shape.points), max(len(joints), _INFLUENCES)))
    heat[:, : len(joints)] = _diffuse(shape, skeleton, joints) if len(joints) > 1 else 1.0
    heaviest = np.argsort(-heat, axis=1, kind="stable")[:, :_INFLUENCES]
    weights = np.take_along_axis(heat, heaviest, axis=1).clip(0)
    chosen = np.array(joints, np.int32)[np.where(weights > 0, heaviest, heaviest[:, :1])]
    return chosen, weights / weights.sum(axis=1, keepdims=True)


def _diffuse(shape: Shape, skeleton: Skeleton, joints: list[int]) -> Floats:
    """(points, joints), each row summing to 1."""
    normals = shape.point_normals()
    distances = np.stack([_distances(shape.points, normals, skeleton, j) for j in joints], axis=1)
    nearest = distances.min(axis=1, keepdims=True)
    # Bones that tie share the point, so that a symmetric shape gets symmetric weights.
    sources = distances <= nearest * (1 + 1e-6)

    # Finite volumes: heat flows from a point to the middle of each side of each of its faces.
    count = len(shape.points)
    start, end = shape.faces.ravel(), np.roll(shape.faces, -1, axis=1).ravel()
    areas = rot.length(shape.face_normals()).repeat(4) / 2 + 1e-12
    spans = np.maximum(rot.length(shape.points[start] - shape.points[end]), 1e-6)
    flow = coo_array(((start != end) * areas / spans**2 / 2, (start, end)), shape=(count, count))
    flow = flow + flow.T
    warmth = _HEAT * np.bincount(start, areas / 4) / nearest[:, 0] ** 2
    system = diags_array(flow.sum(axis=1) + warmth) - flow
    return splu(system.tocsc()).solve(warmth[:, None] * sources / sources.sum(1, keepdims=True))


def _distances(points: Floats, normals: Floats, skeleton: Skeleton, joint: int) -> Floats:
    """From each point to a joint's nearest bone. A bone outside the skin counts as far away."""
    bones = np.array([*skeleton.offsets[skeleton.children[joint]], skeleton.tips[joint]])
    away = points - skeleton.rest_positions[joint]
    along = (away @ bones.T / np.maximum(rot.length(bones) ** 2, 1e-12)).clip(0, 1)
    away = away[:, None] - along[..., None] * bones
    outside = (away * normals[:, None]).sum(axis=2) < 0
    return (np.maximum(rot.length(away), 1e-4) * np.where(outside, 4.0, 1.0)).min(axis=1)
