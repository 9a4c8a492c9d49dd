"""A lit, checked floor on which acts are drawn, for pictures and for the viewer alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from panda3d import core

from pipeline.formats.bam import bam_bytes
from pipeline.models.character import Character
from pipeline.motion import rotations as rot
from pipeline.motion.humanoid import HEIGHT
from pipeline.studio.act import Act
from pipeline.studio.bones import SIDE_COLOURS, bone_figure
from pipeline.studio.footprints import MOST_FOOTPRINTS, Footprint
from yellowman.arrays import Floats
from yellowman.directions import direction
from yellowman.view.figure import Figure
from yellowman.view.resources import load_shader

BACKDROP = (0.25, 0.28, 0.34)
_FIELD_OF_VIEW = 24.0  # degrees
_SHADERS = Path(__file__).with_name("shaders")
# The order of drawing. Shadows and marks are painted over the floor, and bones over the skin.
_FLOOR, _SHADOW, _PRINT, _MARK, _FIGURE, _OVERLAY = range(6)
_PRINT_SECONDS = 12.0


@dataclass(frozen=True)
class View:
    """Where the camera stands, in radians: heading 0 sees the face of one who faces +Y."""

    heading: float = math.radians(55)
    """Round towards +X, his right."""
    pitch: float = math.radians(10)
    """Above the horizontal."""
    zoom: float = 1.0

    @property
    def outward(self) -> Floats:
        """(3,) the unit direction from what is seen to the camera."""
        return direction(-self.heading, self.pitch)


class Stage:
    """Draws one act into a display region."""

    def __init__(self, region: core.DisplayRegion, act: Act) -> None:
        self._region, self.act = region, act
        self._root = core.NodePath("stage")
        self._lens = core.PerspectiveLens()
        self._camera = self._root.attach_new_node(core.Camera("camera", self._lens))
        region.set_camera(self._camera)
        region.set_clear_color_active(True)
        region.set_clear_color((*BACKDROP, 1))
        region.set_clear_depth_active(True)
        self._root.set_antialias(core.AntialiasAttrib.M_multisample)
        self._root.node().set_bounds(core.OmniBoundingVolume())
        self._root.node().set_final(True)
        tile = 0.5 * 2.0 ** round(math.log2(act.size / HEIGHT))
        self._root.set_shader_inputs(backdrop=BACKDROP, tile=tile, tint=(1, 1, 1), flatten=0.0)

        self._floor = self._decal(_FLOOR)
        self._marks = {joint: self._decal(_MARK) for joint in act.contacts}
        for joint, mark in self._marks.items():
            mark.set_shader_input("tint", SIDE_COLOURS[act.sides[joint]])
            mark.set_shader(_shader("floor.vert", "mark.frag"))
            mark.set_transparency(core.TransparencyAttrib.M_alpha)
            mark.set_scale(0.065 * act.size)
        self._prints: list[core.NodePath[core.PandaNode]] = []
        body = act.character if act.character.meshes else bone_figure(act)
        figure, shadow = self._figure(body, "figure.frag"), self._figure(body, "floor.frag")
        figure.node.set_bin("fixed", _FIGURE)
        shadow.node.set_shader_inputs(flatten=1.0, tint=(0.62, 0.63, 0.68))
        shadow.node.set_two_sided(True)
        _paint_over(shadow.node, _SHADOW)
        self._bones = self._figure(bone_figure(act, 0.5), "figure.frag")
        _paint_over(self._bones.node, _OVERLAY)
        self._figures = figure, shadow, self._bones

    def show(
        self, frame: int, view: View, *, skeleton: bool = False, contacts: bool = True
    ) -> None:
        act = self.act
        rotations, positions = (values[frame] for values in act.clip.world)
        turns = rot.rotate(rotations[:, None], np.eye(3)).swapaxes(1, 2)
        shifts = positions - rot.rotate(rotations, act.clip.skeleton.rest_positions)
        self.pose(np.dstack([turns, shifts]), skeleton)
        for joint, mark in self._marks.items():
            mark.set_pos(positions[joint, 0], positions[joint, 1], 0)
            _reveal(mark, contacts and act.contacts[joint][frame])
        now = (act.first_frame + frame) * act.clip.frame_time
        self.lay(act.footprints if contacts else (), now)
        track, width, height = act.framing
        self.aim(track[frame], width, height, view)

    def pose(self, matrices: Floats, skeleton: bool) -> None:
        """`matrices` (joints, 3, 4) take the rest pose to the world."""
        for figure in self._figures:
            figure.show(matrices[None])
        _reveal(self._bones.node, skeleton and bool(self.act.character.meshes))

    def lay(self, footprints: Sequence[Footprint], now: float) -> None:
        """Those made by `now` are drawn, and fade with age."""
        made = [each for each in footprints if each.seconds <= now + 1e-6][-MOST_FOOTPRINTS:]
        while len(self._prints) > len(made):
            self._prints.pop().remove_node()
        while len(self._prints) < len(made):
            self._prints.append(self._decal(_PRINT))
            self._prints[-1].set_shader(_shader("floor.vert", "print.frag"))
            self._prints[-1].set_transparency(core.TransparencyAttrib.M_alpha)
        for node, each in zip(self._prints, made, strict=True):
            place, turn = (each.x, each.y, 0), (math.degrees(each.facing), 0, 0)
            node.set_pos_hpr_scale(place, turn, core.Vec3(0.55 * each.length))
            node.set_shader_inputs(
                tint=SIDE_COLOURS[each.side],
                side=float(each.side),
                freshness=max(1 - (now - each.seconds) / _PRINT_SECONDS, 0.0),
            )

    def aim(self, focus: Floats, width: float, height: float, view: View) -> None:
        """Take in so many metres round a point."""
        aspect = self._region.get_pixel_width() / max(self._region.get_pixel_height(), 1)
        half_view = math.tan(math.radians(_FIELD_OF_VIEW / 2))
        distance = max(height, width / aspect) / 2 / half_view / view.zoom
        eye = focus + distance * view.outward
        self._lens.set_fov(2 * math.degrees(math.atan(half_view * aspect)), _FIELD_OF_VIEW)
        self._lens.set_near_far(distance / 20, distance * 20)
        self._camera.set_pos(*eye)
        self._camera.look_at(*focus)
        horizon = 2.5 * max(width, height)
        self._floor.set_pos(focus[0], focus[1], 0)
        self._floor.set_scale(horizon)
        # The sun goes round with the camera, so that every side is well lit.
        sun = View(view.heading + 0.7, 0.9).outward
        self._root.set_shader_inputs(
            eye=core.Vec3(*eye),
            focus=core.Vec3(*focus),
            sun=core.Vec3(*sun),
            horizon=float(horizon),
        )

    def _decal(self, order: int) -> "core.NodePath[core.PandaNode]":
        card = core.CardMaker("floor")
        card.set_frame((-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0))
        node = self._root.attach_new_node(card.generate())
        node.set_shader(_shader("floor.vert", "floor.frag"))
        node.set_bin("fixed", order)
        node.set_depth_test(order == _FLOOR)
        return node

    def _figure(self, character: Character, fragment: str) -> Figure:
        """Through a .bam and the runtime's skinning, so that it bends as it will in a game."""
        model = core.NodePath(core.PandaNode.decode_from_bam_stream(bam_bytes(character)))
        figure = Figure(model, len(character.skeleton), count=1)
        figure.set_shader(_shader("figure.vert", fragment))
        figure.node.reparent_to(self._root)
        return figure


def _reveal(node: "core.NodePath[core.PandaNode]", shown: bool) -> None:
    if shown:
        node.show()
    else:
        node.hide()


def _paint_over(node: "core.NodePath[core.PandaNode]", order: int) -> None:
    node.set_bin("fixed", order)
    node.set_depth_test(False)
    node.set_depth_write(False)


def _shader(vertex: str, fragment: str) -> core.Shader:
    return load_shader(str(_SHADERS / vertex), str(_SHADERS / fragment))
