"""A weapon or a tool, held in front of the eye.

Its parts are in metres from its grip: X to the right, Y along the barrel and Z up.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import (
    DepthOffsetAttrib,
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    LVector3f,
    LVector4f,
    PTA_LVecBase4f,
)

from yellowman.arrays import Floats
from yellowman.directions import turn_between, unit
from yellowman.view.camera import Shot
from yellowman.view.eye import Eye
from yellowman.view.resources import load_shader
from yellowman.view.stage import Stage
from yellowman.world.polygons import axes

Part = Floats
"""(V, 10): the position, normal, colour and glow of each corner of its triangles."""
_ENLARGED = 3.0
"""It is drawn so much larger and further off, which looks the same and is easier in stereo."""
_NEAREST_DEPTHS = (0.0, 0.02)
"""A part of the depth buffer that no wall comes near enough to reach."""
_SIDES = 16
_OCTAGON = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_MOST_SWAY = 0.09


def block(
    centre: ArrayLike, size: ArrayLike, colour: ArrayLike, tilt: float = 0, glow: float = 0
) -> Part:
    """A box with bevelled edges, tipped `tilt` radians nose up. At a `glow` of 1 it is unlit."""
    half = np.divide(size, 2)
    bevel = 0.3 * half.min()
    rings = []
    for along, inset in ((-1, 1), (-1, 0), (1, 0), (1, 1)):
        y, ring = along * (half[1] - (1 - inset) * bevel), []
        width, height = half[::2] - inset * bevel
        for right, up in _OCTAGON:
            pair = [
                (right * width, y, up * (height - bevel)),
                (right * (width - bevel), y, up * height),
            ]
            ring += pair[:: right * up]
        rings.append(ring)
    cos, sin = math.cos(tilt), math.sin(tilt)
    turned = np.array(rings) @ np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    return _loft(turned + np.asarray(centre), colour, glow)


def tube(
    start: ArrayLike, end: ArrayLike, radii: Sequence[float], colour: ArrayLike, glow: float = 0
) -> Part:
    """A turned shape, whose two or more radii are spread evenly from one end to the other."""
    way = unit(np.subtract(end, start).astype(float))
    first = np.array(axes(tuple(way))[0])
    angles = np.linspace(0, math.tau, _SIDES, endpoint=False)[:, None]
    circle = np.cos(angles) * first + np.sin(angles) * np.cross(first, way)
    middles = np.linspace(np.asarray(start), np.asarray(end), len(radii))
    return _loft(middles[:, None] + np.multiply.outer(radii, circle), colour, glow)


def _loft(rings: Floats, colour: ArrayLike, glow: float) -> Part:
    """Flat facets over rings (R, K, 3), each clockwise as seen from the next, and over the ends."""
    ends = np.broadcast_to(rings.mean(axis=1, keepdims=True), rings.shape)
    rings = np.concatenate([ends[:1], rings, ends[-1:]])
    here, beside = rings, np.roll(rings, -1, axis=1)
    corners = here[:-1], here[1:], beside[1:], here[:-1], beside[1:], beside[:-1]
    triangles = np.stack(corners, axis=2).reshape(-1, 3, 3)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    has_area = normals.any(axis=1)
    points, normals = triangles[has_area].reshape(-1, 3), unit(normals[has_area]).repeat(3, axis=0)
    return np.hstack([points, normals, np.tile(np.append(colour, glow), (len(points), 1))])


class Held:
    def __init__(
        self,
        stage: Stage,
        parts: Sequence[Part],
        muzzle: tuple[float, float, float] = (0.0, 0.25, 0.06),
        grip: tuple[float, float, float] = (0.17, 0.42, -0.19),
    ) -> None:
        """`muzzle` is among its parts, and `grip` is where it is held, from the eye."""
        self._stage, self._muzzle, self._grip = stage, muzzle, grip
        self.node = stage.root.attach_new_node(_geom_node(np.concatenate(parts)))
        self.node.set_shader(load_shader("held.vert", "held.frag"))
        self.node.set_attrib(DepthOffsetAttrib.make(0, *_NEAREST_DEPTHS))
        self.node.set_bin("background", 0)
        self._light = PTA_LVecBase4f.empty_array(1)
        self.node.set_shader_input("light", self._light)
        self.node.hide()
        self.is_lowered = False
        """While this is set, it sinks out of sight."""
        self.shift: Floats = np.zeros(3)
        self.turn: Floats = np.zeros(3)
        """A pose, as for reloading: metres from its usual place, and its yaw, pitch and roll."""
        self.glow = 1.0
        """How brightly its glowing parts shine."""
        self.muzzle: Floats = np.zeros(3)
        """Where it is in the world, as of the last update."""
        self._look: tuple[float, float] | None = None
        self._sway: Floats = np.zeros(2)
        self._kick, self._kicked, self._lowness = 0.0, 0.0, 1.0

    def recoil(self, strength: float = 1.0) -> None:
        self._kick = strength

    def update(self, shot: Shot, eye: Eye, seconds: float, light: ArrayLike = (1, 1, 1)) -> None:
        """Call after `Stage.look`. `light` is the colour that falls on it, about 1 by day."""
        before, self._look = self._look or (shot.yaw, shot.pitch), (shot.yaw, shot.pitch)
        turned = turn_between(before[0], shot.yaw), shot.pitch - before[1]
        self._sway = self._sway * math.exp(-11 * seconds) - 0.22 * np.array(turned)
        self._sway = self._sway.clip(-_MOST_SWAY, _MOST_SWAY)
        self._kicked += (self._kick - self._kicked) * min(1.0, 45 * seconds)
        self._kick *= math.exp(-11 * seconds)
        self._lowness += (self.is_lowered - self._lowness) * min(1.0, 6 * seconds)

        (x, y, z), (turn, tilt), swing = self._grip, self._sway.tolist(), math.pi * eye.strides
        x += 0.009 * eye.briskness * math.sin(swing) - 0.2 * turn
        z += 0.005 * eye.briskness * math.cos(2 * swing) + 0.2 * tilt - 0.4 * self._lowness
        place = x, y - 0.06 * self._kicked, z + 0.012 * self._kicked
        angles = 0.06 + turn, 0.03 + tilt + 0.24 * self._kicked - 0.6 * self._lowness, -turn
        camera, node = self._stage.camera, self.node
        far, degrees = _ENLARGED * (self.shift + place), np.degrees(self.turn + angles)
        pose = LVector3f(*far.tolist()), LVector3f(*degrees.tolist()), LVector3f(_ENLARGED)
        node.set_pos_hpr_scale(camera, *pose)
        (node.hide if self._lowness > 0.98 else node.show)()
        drawn = np.array(self._stage.root.get_relative_point(node, self._muzzle))
        self.muzzle = shot.eye + (drawn - shot.eye) / _ENLARGED
        self._light[0] = LVector4f(LVector3f(*np.broadcast_to(light, 3).tolist()), self.glow)


def _geom_node(corners: Floats) -> GeomNode:
    columns = GeomVertexArrayFormat()
    columns.add_column("vertex", 3, Geom.NT_float32, Geom.C_point)
    columns.add_column("normal", 3, Geom.NT_float32, Geom.C_normal)
    columns.add_column("paint", 4, Geom.NT_float32, Geom.C_other)
    data = GeomVertexData("held", GeomVertexFormat.register_format(columns), Geom.UH_static)
    data.modify_array_handle(0).set_data(corners.astype(np.float32).tobytes())
    triangles, geom, node = GeomTriangles(Geom.UH_static), Geom(data), GeomNode("held")
    triangles.add_next_vertices(len(corners))
    geom.add_primitive(triangles)
    node.add_geom(geom)
    return node
