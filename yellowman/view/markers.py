"""Plain shapes that show a designer what a game does not draw."""

import colorsys
import zlib
from itertools import product

import numpy as np
from panda3d.core import NodePath

from yellowman.arrays import Floats, Ints
from yellowman.directions import turned
from yellowman.view.resources import load_shader
from yellowman.view.scenery import triangles_node
from yellowman.world.cladding import CUBE
from yellowman.world.cubes import Cubes, Kind
from yellowman.world.mesh import BLOCK_SIDES

PIN_HEIGHT = 1.3
_PIN = np.array(
    [(0.25, 0, 1), (-0.25, 0, 1), (0, 0.25, 1), (0, -0.25, 1), (0, 0, PIN_HEIGHT), (0, 0, 0)]
)
_ARROW = np.array(
    [(0.4, -0.3, 0.1), (-0.4, -0.3, 0.1), (0, 0.9, 0.1), (0, -0.1, 0.1), (0, 0, 0.3), (0, 0, 0)]
)
_OCTAHEDRON = np.array(list(product((0, 1), (2, 3), (4, 5))))
_BLOCK = np.array(list(product((-0.496, 0.496), repeat=3)))[:, ::-1] * CUBE
"""A little small, so that a cube's own faces show wherever it has any."""
_SIDES = np.array(BLOCK_SIDES)[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)
_HARD, _SOFT = (0.25, 0.27, 0.33), (0.72, 0.42, 0.16)


def pins(kinds: list[str], feet: Floats) -> NodePath:
    """Each kind has a colour of its own."""
    hues = (zlib.crc32(kind.encode()) % 360 / 360 for kind in kinds)
    colours = np.reshape([colorsys.hsv_to_rgb(hue, 0.7, 1) for hue in hues], (-1, 3))
    return _copies(_PIN, _OCTAHEDRON, feet, colours)


def start_arrow(start: Floats) -> NodePath:
    shape = _ARROW @ turned(start[3]).T
    return _copies(shape, _OCTAHEDRON, start[None, :3], np.array([(1, 0.85, 0.1)]))


def cut_cubes(cubes: Cubes, layer: int) -> NodePath:
    """Fills the solid cubes of a layer, which have no faces where they met the layer above."""
    kinds = cubes.kind[1:-1, 1:-1, layer]
    cells = np.argwhere((kinds == Kind.HARD) | (kinds == Kind.SOFT))
    colours = np.where((kinds[*cells.T] == Kind.HARD)[:, None], _HARD, _SOFT)
    middles = (np.c_[cells + 1, np.full(len(cells), layer)] + 0.5) * CUBE
    return _copies(_BLOCK, _SIDES, middles, colours)


def _copies(shape: Floats, triangles: Ints, places: Floats, colours: Floats) -> NodePath:
    if not len(places):
        return NodePath("no markers")
    columns = {
        "vertex": (places[:, None] + shape).reshape(-1, 3),
        "colour": colours.repeat(len(shape), axis=0),
    }
    every = triangles + len(shape) * np.arange(len(places))[:, None, None]
    node = triangles_node(columns, every.reshape(-1, 3))
    node.set_shader(load_shader("marker.vert", "marker.frag"))
    node.set_two_sided(True)
    return node
