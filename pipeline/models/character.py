"""A skinned character as plain data, whichever format it came from."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from yellowman.animation.skeleton import Skeleton
from yellowman.arrays import Floats, Ints

if TYPE_CHECKING:
    from pipeline.motion.space import Space


@dataclass(frozen=True, eq=False)
class SkinnedMesh:
    """Triangles of one material, on the skeleton's rest pose and in its model space."""

    positions: Floats
    """(vertices, 3)"""
    normals: Floats
    """(vertices, 3), unit."""
    colours: Floats
    """(vertices, 4): sRGB and alpha, from 0 to 1. They multiply the texture."""
    joints: Ints
    """(vertices, 4) into the skeleton."""
    weights: Floats
    """(vertices, 4); each row sums to 1."""
    triangles: Ints
    """(triangles, 3), anticlockwise from outside."""
    uvs: Floats | None = None
    """(vertices, 2), with v = 0 at the bottom of the texture. Without one, u is the glow."""
    texture: bytes | None = None
    """A PNG or JPEG file."""


@dataclass(frozen=True, eq=False)
class Character:
    """A bare rig has no meshes."""

    name: str
    skeleton: Skeleton
    meshes: tuple[SkinnedMesh, ...] = ()

    def moved(self, space: "Space") -> "Character":
        """In other units and axes."""
        meshes = tuple(
            replace(
                mesh,
                positions=space.points(mesh.positions),
                normals=space.points(mesh.normals) / space.scale,
            )
            for mesh in self.meshes
        )
        return Character(self.name, space.skeleton(self.skeleton), meshes)
