"""A part's shape, as triangles and quads, from the typed surface to shaded triangles."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.models.surface import Surface
from pipeline.motion import rotations as rot
from yellowman.arrays import Bools, Floats, Ints

_ON_MIRROR = 1e-6


@dataclass(frozen=True, eq=False)
class Shape:
    points: Floats
    """(points, 3)"""
    faces: Ints
    """(faces, 4), anticlockwise from outside. A triangle repeats its last corner."""
    two_sided: Bools
    """(faces,)"""

    def triangles(self) -> tuple[Ints, Ints]:
        """(triangles, 3), and the face of each."""
        quads = np.flatnonzero(self.faces[:, 2] != self.faces[:, 3])
        triangles = np.concatenate([self.faces[:, :3], self.faces[quads][:, [0, 2, 3]]])
        return triangles, np.r_[np.arange(len(self.faces)), quads]

    def face_normals(self) -> Floats:
        """(faces, 3), each twice as long as its face's area."""
        a, b, c, d = self.points[self.faces.T]
        return np.cross(c - a, d - b)

    def point_normals(self) -> Floats:
        """(points, 3), unit."""
        normals = np.zeros_like(self.points)
        np.add.at(normals, self.faces, self.face_normals()[:, None])
        return rot.unit(normals)


def shape_of(surface: Surface) -> Shape:
    """Two triangles that have a line to themselves and share an edge become one quad."""
    triangles = surface.triangles
    _, starts, counts = np.unique(surface.lines, return_index=True, return_counts=True)
    first = starts[counts == 2]
    same = triangles[first, :, None] == triangles[first + 1, None, :]
    joined = same.sum(axis=(1, 2)) == 2
    first, same = first[joined], same[joined]
    apex = same.any(axis=2).argmin(axis=1)
    opposite = triangles[first + 1, same.any(axis=1).argmin(axis=1)]
    before, tip, after = (triangles[first, (apex + step) % 3] for step in (-1, 0, 1))

    faces = triangles[:, [0, 1, 2, 2]]
    faces[first] = np.stack([before, tip, after, opposite], axis=1)
    kept = np.delete(np.arange(len(faces)), first + 1)
    return _tidy(Shape(surface.vertices, faces[kept], surface.two_sided[kept]))


def transformed(shape: Shape, matrix: Floats, shift: Floats | float = 0.0) -> Shape:
    """Through a (3, 3) matrix and then a shift, still facing outwards."""
    faces = shape.faces
    if np.linalg.det(matrix) < 0:
        is_triangle = faces[:, 2:3] == faces[:, 3:]
        faces = np.where(is_triangle, faces[:, [1, 0, 2, 3]], faces[:, [0, 3, 2, 1]])
    return replace(shape, points=shape.points @ matrix.T + shift, faces=faces)


def reflected(shape: Shape) -> Shape:
    """The mirror image across x = 0."""
    return transformed(shape, np.diag([-1.0, 1.0, 1.0]))


def is_half(shape: Shape) -> bool:
    """Whether it lies to one side of x = 0, with a face flat against that plane."""
    x = shape.points[:, 0]
    against = (np.abs(x) < _ON_MIRROR)[shape.faces].all(axis=1)
    one_side = x.min() > -_ON_MIRROR or x.max() < _ON_MIRROR
    return bool(one_side and against.any() and not against.all())


def made_whole(half: Shape) -> Shape:
    """A half and its mirror image as one surface, without the faces that they press together."""
    image, own = reflected(half), np.arange(len(half.points))
    seam = np.abs(half.points[:, 0]) < _ON_MIRROR
    outer = ~seam[half.faces].all(axis=1)
    twins = np.where(seam, own, own + len(own))
    faces = np.concatenate([half.faces[outer], twins[image.faces[outer]]])
    points = np.concatenate([half.points, image.points])
    return _tidy(Shape(points, faces, np.tile(half.two_sided[outer], 2)))


def shaded(shape: Shape, smooth: bool) -> tuple[Ints, Floats, Ints]:
    """Vertices for drawing: the point and the unit normal of each, and their triangles."""
    triangles, faces = shape.triangles()
    points: Ints
    if smooth:
        points, normals = np.arange(len(shape.points)), shape.point_normals()
    else:
        # The halves of a quad share their vertices, which a crowd would otherwise skin twice.
        corners, vertices = np.unique(
            faces[:, None] * len(shape.points) + triangles, return_inverse=True
        )
        owners, points = np.divmod(corners, len(shape.points))
        normals, triangles = rot.unit(shape.face_normals())[owners], vertices.reshape(-1, 3)
    normals[rot.length(normals) < 0.5] = rot.UP  # A face with no area has no normal of its own.
    behind, backs = np.unique(triangles[shape.two_sided[faces], ::-1], return_inverse=True)
    return (
        np.concatenate([points, points[behind]]),
        np.concatenate([normals, -normals[behind]]),
        np.concatenate([triangles, backs.reshape(-1, 3) + len(points)]),
    )


def _tidy(shape: Shape) -> Shape:
    """Without the points that no face uses."""
    used, faces = np.unique(shape.faces, return_inverse=True)
    return replace(shape, points=shape.points[used], faces=faces.reshape(-1, 4))
