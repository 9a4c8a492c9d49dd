"""The order in which the parts of a stage are drawn."""

from functools import cache

from panda3d.core import CullBinManager, DepthOffsetAttrib, NodePath

DEPTHS = ((0.0, 0.5), (0.5, 0.99), (0.995, 0.995))
"""The parts of the depth buffer for the rooms, the skyline and the sky."""


@cache
def near_to_far() -> str:
    """The name of a bin in which near patches are drawn first, to save shading what they hide."""
    bins = CullBinManager.get_global_ptr()
    bins.add_bin("scenery", CullBinManager.BT_front_to_back, 25)  # After figures, before glass.
    return "scenery"


def put_behind(node: NodePath, layer: int) -> None:
    """Draw it late and far away, so that it fills only what nearer layers leave bare."""
    node.set_attrib(DepthOffsetAttrib.make(0, *DEPTHS[layer]))
    node.set_bin("fixed", layer - len(DEPTHS), 1)
