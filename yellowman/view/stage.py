"""A lit level, drawn into a window or a buffer."""

import math
from collections.abc import Callable

import numpy as np
from panda3d.core import (
    AntialiasAttrib,
    BitMask32,
    Camera,
    ConfigVariableBool,
    CullFaceAttrib,
    DepthOffsetAttrib,
    GraphicsOutput,
    LMatrix4f,
    LVector3f,
    LVector4f,
    NodePath,
    OmniBoundingVolume,
    PerspectiveLens,
    PTA_LVecBase3f,
    PTA_LVecBase4f,
    ScissorEffect,
    TransparencyAttrib,
)

from yellowman.arrays import Bools, Floats
from yellowman.view.gates import MovingGates
from yellowman.view.layers import DEPTHS, near_to_far, put_behind
from yellowman.view.look import Pictures, fog_colour, set_look
from yellowman.view.resources import load_shader
from yellowman.view.scenery import level_nodes, plane_node, sky_node, skyline_node
from yellowman.view.sea import Sea
from yellowman.view.shadows import ShadowMap, remove_shadow_maps, skip_shadow_maps
from yellowman.view.sprites import SpriteBatch
from yellowman.view.stereo import Stereo, Viewpoint
from yellowman.view.weather import Rain, add_light, sheen_node
from yellowman.world.level import Level
from yellowman.world.lighting import MAX_FIRES, MOON, Light
from yellowman.world.mesh import BUILDINGS, CRAG, Mesh
from yellowman.world.plan import Material
from yellowman.world.polygons import axes
from yellowman.world.rooms import NOWHERE
from yellowman.world.visibility import room_windows, windows_from_above

MAX_GLOWS = 4
FIELD_OF_VIEW = math.radians(58)
"""From the bottom of the picture to its top."""
_FROM_INSIDE, _FROM_ABOVE = BitMask32.bit(4), BitMask32.bit(5)
_FURTHEST = 1500.0
_MOON_TEXELS_A_METRE, _LARGEST_MOON_MAP = (12, 20, 26), (4096, 4096, 8192)
_SHADOW_BATCHES = 8
_HERO_SHADOWS = ("hero_moon_shadow", "hero_fire_shadow")
_DETAIL_RANGE = (24.0, 50.0, 120.0)
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


def is_software(output: GraphicsOutput) -> bool:
    return any(name in output.get_gsg().driver_renderer.lower() for name in _SOFTWARE_RENDERERS)


def _without_mesh(level: Level) -> Level:
    mesh = Mesh._make(array[:0].copy() for array in level.mesh)
    light = Light._make(array[:0].copy() for array in level.light)
    return level._replace(mesh=mesh, light=light)


def _reflect(room: NodePath, built: NodePath, pool: NodePath, height: float) -> None:
    """Hang a room upside down under its water."""
    image = built.copy_to(room)
    image.set_shader_input("mirror", (1.0, height))
    image.set_attrib(CullFaceAttrib.make_reverse())
    image.node().set_bounds(OmniBoundingVolume())
    image.node().set_final(True)
    pool.set_transparency(TransparencyAttrib.M_alpha)
    pool.set_bin("transparent", 0)


def _frame(window: list[float]) -> list[float]:
    """A little more than a portal's window, as shares of the screen: left, bottom, right, top."""
    return [
        min(1.0, max(0.0, (edge + 1) / 2 + margin))
        for edge, margin in zip(window, (-0.01, -0.01, 0.01, 0.01), strict=True)
    ]


def _clip(node: NodePath, frame: list[float]) -> None:
    left, bottom, right, top = frame
    node.set_effect(ScissorEffect.make_screen((left, max(left, right), bottom, max(bottom, top))))


class Stage:
    def __init__(
        self,
        output: GraphicsOutput,
        level: Level,
        quality: int = 2,
        pictures: Pictures | None = None,
    ) -> None:
        """`quality` is 0, 1 or 2. Stages of one look and quality can share their `pictures`."""
        self.output, self.level, self.quality = output, level, quality
        self.root = NodePath("stage")
        self.root.set_antialias(AntialiasAttrib.M_multisample)
        self.root.set_attrib(DepthOffsetAttrib.make(0, *DEPTHS[0]))
        self._is_software = is_software(output)
        self._can_filter = quality > 0 and not self._is_software
        # For the sake of some Intel drivers, Panda3D gives shadow maps colours that nothing reads.
        ConfigVariableBool("gl-force-fbo-color", True).set_value(not self._is_software)
        self._outdoors = level.rooms.is_outdoors()
        self.visible = np.ones(len(level.rooms.solid), bool)
        """Which rooms the camera sees."""
        self._eye: Floats = np.zeros(3)
        self._room = NOWHERE
        self._is_eagle: bool | None = None
        self.sight = level.through_bars()
        """The rooms that the camera looks through. A game may put its own here."""
        self._stereo: Stereo | None = None
        self._lens = PerspectiveLens()
        self._lens.set_near_far(0.08, _FURTHEST)
        self.camera = self.root.attach_new_node(Camera("eye", self._lens))
        self._region = output.make_display_region()
        self._region.camera, self._region.active = self.camera, False  # Until the first look.
        output.set_clear_color(LVector4f(fog_colour(level.look), 1))
        output.set_clear_color_active(True)

        # What changes every frame is written into arrays, since new render states are slow to make.
        fires, glows = (PTA_LVecBase4f.empty_array(most) for most in (MAX_FIRES, MAX_GLOWS))
        self._fires, self._glows = np.asarray(fires), np.asarray(glows)
        self._fires[:] = 0  # It comes uncleared, and even a level with no fires reads the first.
        self._eye_input, self._hero_input = (
            PTA_LVecBase3f.empty_array(1),
            PTA_LVecBase4f.empty_array(1),
        )
        self.lamps = np.c_[level.fires.lamp, level.fires.power * ~level.fires.is_flame]
        """(F, 4): each steady lamp's position and power. Flames are dark until `set_fires`."""
        self.set_fires(self.lamps)
        set_look(self.root, level, quality, self._can_filter, output, pictures or Pictures({}))
        self.root.set_shader_inputs(
            eye=self._eye_input,
            hero=self._hero_input,
            fires=fires,
            glows=glows,
            glow_count=0,
            mirror=(0.0, 0.0),
        )
        self._whole, self._cutaway = (
            load_shader(f"scenery{quality}.vert", f"{name}{quality}.frag")
            for name in ("scenery", "cutaway")
        )
        self._scenery = self.root.attach_new_node("scenery")
        self._scenery.set_shader(self._whole)
        self._sheens: list[NodePath] = []
        self._gates, casters = MovingGates(level.leaves, []), NodePath("casters")
        self.sea = Sea(self.root, level, quality, self._can_filter) if level.look.sea else None
        if self.sea:
            self.level = _without_mesh(level)
        self._rooms = self._build_rooms(casters) if len(self.level.mesh.room) else []
        """None if the level has no mesh. Then the game draws its rooms, under `root`."""
        self._cast_moon_shadows(casters)
        self._rain = Rain(self.root, level.fires, level.look.rain) if level.look.rain else None
        self._skyline = self._build_skyline()
        self._sprites = SpriteBatch(self.root, self._can_filter)
        self.level = _without_mesh(level)
        """Without its mesh, nine tenths of its size, which only a new stage would need."""
        self._fixtures = self.root.get_children()

    def look(
        self,
        eye: Floats,
        room: int,
        yaw: float,
        pitch: float,
        fov: float = FIELD_OF_VIEW,
        eagle: bool = False,
        roll: float = 0.0,
    ) -> None:
        """Place the camera, and show only the rooms that it sees. `fov` is upright, in radians.

        An eagle's eye may be anywhere above the roofs. Its `room` is the one that it watches.
        """
        width, height = self._region.get_pixel_size()
        across = 2 * math.atan(math.tan(fov / 2) * width / max(height, 1))
        self._lens.set_fov(math.degrees(across), math.degrees(fov))
        place = self._eye_input[0] = LVector3f(*eye.tolist())
        self.camera.set_pos_hpr(place, (math.degrees(yaw), math.degrees(pitch), math.degrees(roll)))
        self._eye, self._region.active = eye, True
        if room != self._room and self._rooms:
            self._room = room
            self._unload_meshes()
        if eagle != self._is_eagle:
            self._is_eagle = eagle
            self._scenery.set_shader(self._cutaway if eagle else self._whole)
            self._scenery.set_shader_input("from_above", float(eagle))
            self.camera.node().camera_mask = _FROM_ABOVE if eagle else _FROM_INSIDE

        views = [Viewpoint(self.camera, eye, room)]
        if self._stereo:
            views = self._stereo.look(views[0], None if eagle else self.sight)
        if self.sea:  # Its rock is not where the rooms' walls are, so portals say little.
            self.sea.look(eye)
            return
        windows = windows_from_above(self.level.rooms, room) if eagle else self._windows(views)
        visible = windows[:, 0] < windows[:, 2]
        if self._rooms:
            self._show_rooms(visible, windows, eagle)
        if self._rain:
            self._rain.look(eye, visible)
        self.visible = visible

    def set_part(self, left: float, right: float) -> None:
        """Draw between these shares of the output's width, from the next look."""
        self._region.set_dimensions(left, right, 0, 1)

    def hide(self) -> None:
        """Until the next look."""
        self.set_stereo(False)
        self._region.active = False

    def set_stereo(self, wanted: bool) -> None:
        """It counts from the next look."""
        if wanted == bool(self._stereo):
            return
        if self._stereo:
            self._stereo.destroy()
        self._stereo = Stereo(self._region, self.camera) if wanted else None
        self._region.camera = self._stereo.viewer if self._stereo else self.camera
        self._region.active = False

    def _windows(self, views: list[Viewpoint]) -> Floats:
        """Both eyes draw the same nodes, so each room's window holds what either sees of it."""
        opaque, found = np.zeros(len(self.visible), bool), []
        opaque[self.level.gates.room[self._gates.opaque]] = True
        for camera, eye, room in views:
            matrix = (
                LMatrix4f(self.root.get_mat(camera)) * camera.node().get_lens().get_projection_mat()
            )
            found.append(room_windows(self.sight, room, eye, np.array(matrix, float), opaque))
        windows, *others = found
        for other in others:
            windows = np.c_[np.minimum(windows, other)[:, :2], np.maximum(windows, other)[:, 2:]]
        return windows

    def _show_rooms(self, visible: Bools, windows: Floats, eagle: bool) -> None:
        for changed in (visible != self.visible).nonzero()[0]:
            for node in (self._rooms[changed], *self._sheens[changed : changed + 1]):
                (node.unstash if visible[changed] else node.stash)()
        bare = [1.0, 1.0, 0.0, 0.0]
        for index in visible.nonzero()[0].tolist():
            frame = _frame(windows[index].tolist())
            _clip(self._rooms[index], frame)
            if self._sheens:  # It lies on the ground before the room too.
                _clip(self._sheens[index], [frame[0], 0.0, *frame[2:]])
            if eagle or self._outdoors[index]:
                bare = [*map(min, bare[:2], frame[:2]), *map(max, bare[2:], frame[2:])]
        _clip(self._skyline, bare)

    def set_gates(self, is_open: Bools, seconds: float) -> None:
        """Move the gates (G,) on by some time. With none, they are put in place at once."""
        self._gates.move(is_open, seconds)

    def set_built(self, node: NodePath) -> None:
        """Draw a copy of scenery that was built in play, in place of the last, with its shadows."""
        for parent in (self._scenery, self._casters):
            parent.find_all_matches("built in play").detach()
            node.copy_to(parent).name = "built in play"
        for part in self._casters.find_all_matches("+GeomNode"):
            part.show()
        self._moon.buffer.set_clear_depth_active(True)
        self._moon.buffer.set_one_shot(True)
        self._moon.buffer.active = True

    def cast_shadows(self, draw_frame: Callable[[], None]) -> None:
        """Draw the moon's shadows over several frames, and not all in the first.

        A software renderer keeps, for good, the memory that its largest frame needed.
        """
        if self.sea or not any(self.level.look.moonlight):
            return
        buffer, parts = self._moon.buffer, list(self._casters.find_all_matches("+GeomNode"))
        for batch in range(_SHADOW_BATCHES):
            for index, part in enumerate(parts):
                (part.show if index % _SHADOW_BATCHES == batch else part.hide)()
            buffer.set_one_shot(True)
            buffer.active = True
            draw_frame()
            buffer.disable_clears()
            self._unload_meshes()

    def clear(self) -> None:
        """Remove all that stands on it, to start afresh in the same level."""
        for node in self.root.get_children():
            if not self._fixtures.has_path(node):
                node.remove_node()
        remove_shadow_maps(self.root, keep=1)
        self.hide()

    def destroy(self) -> None:
        """Free what it draws with, and the shadow maps of all that stood on it."""
        self.set_stereo(False)
        self.output.remove_display_region(self._region)
        remove_shadow_maps(self.root)
        self.root.remove_node()
        self._rooms.clear()
        self._sheens.clear()

    def set_fires(self, lamps: Floats) -> None:
        """(F, 4): each fire's position and power."""
        self._fires[: len(lamps)] = lamps

    def set_glows(self, glows: Floats) -> None:
        """(N, 4): the position and power of moving lights. Those that show most are used."""
        if len(glows) > MAX_GLOWS:
            showing = glows[:, 3] / (4 + np.square(glows[:, :3] - self._eye).sum(axis=1))
            glows = glows[np.argsort(-showing)[:MAX_GLOWS]]
        self._glows[: len(glows)] = glows
        self.root.set_shader_input("glow_count", len(glows))

    def set_hero(self, feet: Floats, one_sidedness: float) -> None:
        """Where his shadows fall, and how much of the firelight on him comes from one side."""
        self._hero_input[0] = LVector4f(LVector3f(*feet.tolist()), one_sidedness)

    def set_sprites(self, rows: Floats) -> None:
        self._sprites.show(rows, self._eye)

    def _unload_meshes(self) -> None:
        """A software renderer's copies are in RAM too, and it soon makes those in sight again."""
        if self._is_software:
            uploads = self.output.get_gsg().get_prepared_objects()
            uploads.release_all_vertex_buffers()
            uploads.release_all_index_buffers()

    def _build_rooms(self, casters: NodePath) -> list[NodePath]:
        look, rooms = self.level.look, list[NodePath]()
        casters.set_shader(load_shader("plain.vert", "depth.frag"))
        casters.set_two_sided(True)
        heavens = load_shader("plain.vert", "sky.frag")
        *parts, leaves = level_nodes(self.level, _DETAIL_RANGE[self.quality])
        for built, sky, pool, detail, props, glowing, beams in zip(*parts, strict=True):
            put_behind(sky, 2)
            sky.hide(_FROM_ABOVE if look.sky else BitMask32.all_on())
            if look.rain:
                self._sheens.append(sheen_node(self.level, len(rooms), glowing))
                self._sheens[-1].reparent_to(self.root)
            add_light(beams, "beam")
            props.reparent_to(built)
            if any(look.moonlight):
                built.copy_to(casters)
            for fading in (props, detail):
                fading.set_shader(self._cutaway)
            rooms.append(self._scenery.attach_new_node("room"))
            rooms[-1].set_bin(near_to_far(), 0)
            for node in (built, pool, detail, sky, glowing, beams):
                node.reparent_to(rooms[-1])
            sky.set_shader(heavens)
            if self.quality and pool.node().get_num_geoms():
                _reflect(rooms[-1], built, pool, self.level.rooms.cell_box[len(rooms) - 1, 2])
        for leaf, gate in zip(leaves, self.level.leaves.gate, strict=True):
            leaf.reparent_to(rooms[self.level.gates.room[gate]])
        self._gates = MovingGates(self.level.leaves, leaves)
        return rooms

    def _build_skyline(self) -> NodePath:
        """An eagle sees the crag without the buildings, and has no room's sky to show the land."""
        mesh, skyline = self.level.skyline, self.root.attach_new_node("skyline")
        put_behind(skyline, 1)
        if not len(mesh.room):
            self.root.set_shader_input("valley", float(self.level.rooms.cell_box[:, 2].min()) - 30)
            if self.level.look.sky and not self._rooms and self._outdoors.any():
                sky = sky_node(_FURTHEST / 2)
                sky.reparent_to(self.root)
                sky.set_shader(load_shader("plain.vert", "sky.frag"))
                put_behind(sky, 2)
            return skyline
        for part, shader in ((BUILDINGS, "skyline.frag"), (CRAG, "crag.frag")):
            node = skyline_node(mesh, self.level.look, part)
            node.reparent_to(skyline)
            node.set_shader(load_shader("skyline.vert", shader))
            if part == BUILDINGS:
                node.hide(_FROM_ABOVE)

        valley = float(mesh.position[:, 2].min())
        self.root.set_shader_input("valley", valley)
        land = plane_node(valley, _FURTHEST)
        land.reparent_to(self.root)
        land.set_shader(load_shader("plain.vert", "sky.frag"))
        put_behind(land, 2)
        land.hide(_FROM_INSIDE)
        return skyline

    def _cast_moon_shadows(self, casters: NodePath) -> None:
        """Neither the moon nor the walls move, so this is drawn once."""
        mesh = self.level.mesh
        frame = np.array([*axes(tuple(MOON)), MOON])
        points = mesh.position[mesh.texel[:, 2] != Material.SKY]
        if not (len(points) and any(self.level.look.moonlight)):
            points = np.zeros((1, 3), np.float32)  # The shaders still want a map.
        seen = points @ frame.T.astype(np.float32)
        size = np.ptp(seen, axis=0) + 2
        texels = np.minimum(
            size[:2] * _MOON_TEXELS_A_METRE[self.quality], _LARGEST_MOON_MAP[self.quality]
        )
        shadow = ShadowMap(self.output, "moon_shadow", texels, casters, self.root)
        middle = (seen.min(axis=0) + seen.max(axis=0)) / 2 @ frame
        shadow.aim(middle, MOON, size[:2], (-size[2] / 2, size[2] / 2))
        shadow.buffer.set_one_shot(True)
        self._moon, self._casters = shadow, casters
        # Until there is a hero, his shadows fall nowhere.
        self.set_hero(np.array([0.0, 0.0, -1e4]), 0.0)
        skip_shadow_maps(self.root, () if self.quality else _HERO_SHADOWS)
        for name in _HERO_SHADOWS:
            self.root.set_shader_input(
                name, self.root.get_shader_input("moon_shadow").get_texture()
            )
            self.root.set_shader_input(f"to_{name}", LMatrix4f.zeros_mat())
