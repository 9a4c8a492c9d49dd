"""Affine matrices, (..., 4, 4) acting on columns, to and from glTF's three-part transforms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pipeline.formats.gltf_schema import Node
from pipeline.motion import rotations as rot
from yellowman.algebra import Vector, cross, dot, normalise, put_quaternion, scale
from yellowman.arrays import Floats
from yellowman.jit import inline, kernel


class Transform(NamedTuple):
    """The fields are named as a node's properties and an animation's paths are."""

    translation: Floats
    rotation: Floats
    scale: Floats

    @classmethod
    def of(cls, node: Node) -> "Transform":
        if node.matrix:
            return cls.split(np.reshape(node.matrix, (4, 4)).T)
        parts = (node.translation, unit_rotations(np.array(node.rotation, float)), node.scale)
        return cls(*(np.array(part, float) for part in parts))

    @classmethod
    def split(cls, matrix: Floats, signs: ArrayLike = 1.0) -> "Transform":
        """Of one matrix, less any shear. The scale has these `signs`, or else their opposites."""
        signed = np.where(np.asarray(signs) < 0, -1.0, 1.0)
        linear = matrix[:3, :3] * signed
        sizes = rot.length(linear.T) * signed * (-1 if np.linalg.det(linear) < 0 else 1)
        return cls(matrix[:3, 3], rotation_of(linear), sizes)

    def matrix(self) -> Floats:
        columns = rot.rotate(self.rotation[..., None, :], np.eye(3)) * self.scale[..., None]
        batch = np.broadcast_shapes(columns.shape[:-2], self.translation.shape[:-1])
        matrix = np.tile(np.eye(4), (*batch, 1, 1))
        matrix[..., :3, :3] = columns.swapaxes(-1, -2)
        matrix[..., :3, 3] = self.translation
        return matrix


def unit_rotations(q: Floats) -> Floats:
    """Zero, which some exporters write, becomes the identity."""
    return np.where(rot.length(q)[..., None] > 1e-9, rot.unit(q), rot.IDENTITY)


def rotation_of(matrices: Floats) -> Floats:
    """(..., 4) with scale taken out. A mirror counts as a scale of -1 along every axis."""
    linear = np.array(matrices[..., :3, :3], float, order="C")
    turns = np.empty((*linear.shape[:-2], 4))
    _fill_rotations(linear.reshape(-1, 3, 3), turns.reshape(-1, 4))
    return turns


@kernel
def _fill_rotations(matrices: Floats, turns: Floats) -> None:
    for at in range(len(matrices)):
        x, y, z = _column(matrices[at], 0), _column(matrices[at], 1), _column(matrices[at], 2)
        sign = -1.0 if dot(cross(x, y), z) < 0 else 1.0
        (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = scale(x, sign), scale(y, sign), scale(z, sign)
        # Each row is the quaternion times one of its own components. The longest is the most exact.
        rows = (
            (1 + xx - yy - zz, xy + yx, xz + zx, yz - zy),
            (xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz),
            (xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx),
            (yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz),
        )
        best = 0
        for row in range(1, 4):
            if rows[row][row] > rows[best][best]:
                best = row
        put_quaternion(turns, at, normalise(rows[best]))


@inline
def _column(matrix: Floats, index: int) -> Vector:
    """Of unit length, or else zero."""
    column = matrix[0, index], matrix[1, index], matrix[2, index]
    return scale(column, 1 / max(np.sqrt(dot(column, column)), 1e-12))


def size_of(matrices: Floats) -> Floats:
    """(...) the mean scale."""
    return np.cbrt(np.abs(np.linalg.det(matrices[..., :3, :3])))
