"""A crowd on a stage: lit by its fires, with shadows, and drawn only where it can be seen."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from panda3d.core import ColorBlendAttrib, TransparencyAttrib

from yellowman.animation.animator import Animator
from yellowman.animation.packing import PROBES
from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP
from yellowman.view.asset import Asset, load_asset
from yellowman.view.detail import Detail, choose_detail
from yellowman.view.figure import Figure
from yellowman.view.figure_light import FigureLight
from yellowman.view.resources import FloatBuffer, load_shader, never_cull
from yellowman.view.scenery import triangles_node
from yellowman.view.stage import Stage

DYES = 3
LACQUER, METAL = 1, 2
_DYED, _TEXELS = slice(5, 5 + DYES), 6 + DYES
"""For each character. See shaders/throng.glsl."""
_RELIT_A_FRAME = 24
_Light = tuple[float, float, float]


class Style(NamedTuple):
    """What sets one game's figures apart. Colours are linear light."""

    calm: _Light | None = None
    """The light of glowing parts. With None, each shines in its typed colour."""
    angry: _Light = (1.8, 0.11, 0.01)
    aura: float = 1.0
    """How much of those two lights spreads to the rest of a figure."""
    weathering: float = 0.0
    """From 0 to 1: how blotched they are, as stone is."""
    gloss: float = 0.35
    fill: float = 0.03
    """Light that comes from the eye."""
    rim: _Light = (0.0, 0.0, 0.0)
    """Light round their edges, which keeps their outlines in the dark."""
    opacity: float = 1.0
    """Under a sea, they may be translucent."""


_PLAIN = Style()


class Likenesses:
    """Draws characters who are posed elsewhere. Write their looks, and call `show` every frame."""

    def __init__(self, stage: Stage, asset: Asset, count: int, style: Style = _PLAIN) -> None:
        self.glow, self.anger, self.flash, self.decay = np.zeros((4, count))
        """Each from 0 to 1: its glowing parts shine; they turn hot; it turns white; it crumbles."""
        self.lean = np.zeros((count, 2))
        """How far the head is thrown aside, in metres."""
        self.dyes = np.ones((count, DYES, 3))
        """The sRGB colours, from 0 to 1, of each one's parts with `dye` 1, 2 and 3."""
        self.finish = np.zeros((count, DYES))
        """For each dye: 0 for matt, or LACQUER or METAL, which mirror an open sky."""
        self.shadow = np.ones((count, 2))
        """The size and the darkness of each one's shadow, as shares of a person's."""
        self.clear_within = 0.0
        """Whatever is nearer to the eye than this fades away."""
        self.shown: Ints = np.zeros(0, np.int64)
        self._stage, self._light = stage, FigureLight(stage.level, count)
        self._unlit_for = np.full(count, np.inf)
        self._given = -1.0, -1

        self._root = stage.root.attach_new_node("throng")
        self._rows = FloatBuffer("throng", count * _TEXELS)
        self._root.set_shader_inputs(
            throng=self._rows.texture,
            calm=(*(style.calm or (0.0, 0.0, 0.0)), float(style.calm is None)),
            angry=(*style.angry, style.aura),
            edge=(*style.rim, style.fill),
            weathering=style.weathering,
            gloss=style.gloss,
            opacity=style.opacity,
        )
        self._figure = Figure(asset.model, len(asset.skeleton), count)
        shading = "sea_figure.frag" if stage.sea else "throng.frag"
        self._figure.set_shader(load_shader("throng.vert", shading))
        if style.opacity < 1:
            self._figure.node.set_transparency(TransparencyAttrib.M_alpha)
            self._figure.node.set_depth_write(False)
            self._figure.node.set_bin("fixed", -3)  # After the open water, before the surface.
        self._figure.node.reparent_to(self._root)

        square = np.array([(-1.0, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        blots = triangles_node({"vertex": square}, np.array([(0, 1, 2), (0, 2, 3)]))
        blots.reparent_to(self._root)
        blots.set_shader(load_shader("blot.vert", "blot.frag"))
        blend = ColorBlendAttrib
        blots.set_attrib(blend.make(blend.M_add, blend.O_zero, blend.O_incoming_color))
        blots.set_depth_write(False)
        blots.set_bin("transparent", 0)
        never_cull(blots)
        self._blots = blots

    def choose(self, feet: Floats, wanted: Bools, room: Ints) -> Detail:
        """Who is to be drawn: those `wanted` who are in the picture, in rooms that are seen."""
        wanted, height = wanted & self._stage.visible[room], self._figure.height
        pixels = self._stage.output.get_y_size()
        detail = choose_detail(self._root, self._stage.camera, height, feet, wanted, pixels)
        self.shown = detail.shown
        return detail

    def show(
        self,
        seconds: float,
        detail: Detail,
        matrices: Floats,
        feet: Floats,
        room: Ints,
        ground: Floats,
        lamps: Floats,
    ) -> None:
        """`detail` is from `choose`, and `ground` (N, 3) are the normals of the floor."""
        self._relight(feet, room, lamps, seconds)
        shown, light = detail.shown, self._light
        looks = self.glow, self.anger, self.flash, self.decay
        fields = (light.fire, light.direct, *looks, feet, light.sky, ground[:, :2], self.lean)
        rows = np.zeros((len(shown), _TEXELS, 4), np.float32)
        rows[:, : _DYED.start] = np.column_stack(fields)[shown].reshape(-1, _DYED.start, 4)
        rows[:, _DYED, :3], rows[:, _DYED, 3] = self.dyes[shown], self.finish[shown]
        rows[:, -1, :2] = self.shadow[shown]
        # Shadows lie on the noses of the steps.
        rows[:, 3, 2] += 0.5 * self._stage.level.places.stairs[room[shown], 1]
        self._rows.changing()[: rows.size] = rows.ravel()
        if self._given != (given := (self.clear_within, len(shown))):
            self._given = given
            self._root.set_shader_input("clear_within", self.clear_within)
            self._blots.set_instance_count(len(shown))
        self._figure.show(matrices, detail)
        if len(shown):
            self._root.show()
        else:
            self._root.hide()

    def _relight(self, feet: Floats, room: Ints, lamps: Floats, seconds: float) -> None:
        """A few at a time, the stalest first. Those never yet seen cannot wait."""
        self._unlit_for += seconds
        waited = self._unlit_for[self.shown]
        due = self.shown[np.argsort(-waited)[: max(_RELIT_A_FRAME, np.isinf(waited).sum())]]
        if len(due):
            ease = 1 - np.exp(-5 * self._unlit_for[due])
            self._light.look(due, feet[due] + UP, room[due], lamps, ease)
            self._unlit_for[due] = 0


class Throng(Animator, Likenesses):
    """Poses them too, with levels of detail. Move them yourself, and call `draw` every frame."""

    def __init__(self, stage: Stage, path: Path, count: int, style: Style = _PLAIN) -> None:
        asset = load_asset(path)
        Animator.__init__(self, asset.repertoire(), count)
        Likenesses.__init__(self, stage, asset, count, style)
        self.root_motion = False
        self._figure.add_coarse_meshes()
        self._on_slopes = np.zeros(0, np.int64)

    def draw(
        self, seconds: float, wanted: Bools, room: Ints, ground: Floats, lamps: Floats
    ) -> None:
        """Pose all, and show those `wanted` in rooms that are seen. `ground` (N, 3) are normals."""
        detail = self.choose(self.position, wanted, room)
        self.pose_interval = detail.pose_interval
        self._on_slopes = detail.shown[ground[detail.shown, 2] < 0.999]
        self.update(seconds, self._heights)
        self.show(seconds, detail, self.matrices, self.position, room, ground, lamps)

    def _heights(self, probes: Floats) -> Floats:
        """Only feet that are seen on a slope or a stair need to look for the ground."""
        heights = np.full((len(self), PROBES), np.nan)
        if len(self._on_slopes):
            points = probes.reshape(-1, PROBES, 3)[self._on_slopes].reshape(-1, 3)
            heights[self._on_slopes] = self._stage.level.tread_heights(points).reshape(-1, PROBES)
        return heights
