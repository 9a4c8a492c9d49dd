"""Affine matrices, (..., 4, 4) acting on columns, to and from glTF's three-part transforms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pipeline.formats.gltf_schema import Node
from pipeline.motion import rotations as rot
from yellowman.arrays import Floats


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
        scale = rot.length(linear.T) * signed * (-1 if np.linalg.det(linear) < 0 else 1)
        return cls(matrix[:3, 3], rotation_of(linear), scale)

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
    columns = rot.unit(matrices[..., :3, :3].swapaxes(-1, -2))
    columns = columns * np.where(np.linalg.det(columns) < 0, -1.0, 1.0)[..., None, None]
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(columns, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components. The longest is the most exact.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
            [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
            [xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
        ]
    )
    best = np.einsum("ii...->i...", rows).argmax(0)
    return rot.unit(np.moveaxis(np.take_along_axis(rows, best[None, None], 0)[0], 0, -1))


def size_of(matrices: Floats) -> Floats:
    """(...) the mean scale."""
    return np.cbrt(np.abs(np.linalg.det(matrices[..., :3, :3])))
