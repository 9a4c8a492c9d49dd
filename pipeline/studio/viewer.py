"""A window in which to play, scrub and orbit scenes."""

import math
import os
import sys
from dataclasses import replace
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d import core

from pipeline.studio.captions import FONT_FILE, INK, PAPER, lanes
from pipeline.studio.scenes import Scene
from pipeline.studio.stage import Stage, View
from yellowman.errors import UserError

_SETTINGS = """
gl-version 3 2
win-size 1100 680
framebuffer-multisample true
multisamples 4
audio-library-name null
print-pipe-types false
notify-level-device fatal
notify-level-display fatal
model-cache-dir
textures-power-2 none
"""
_HELP = (
    "Drag: orbit, or scrub on this bar    Wheel: zoom    Space: play    ← →: step    "
    "↑ ↓: animation    S: skeleton    C: contacts    R: reset    Esc: quit"
)
_BAR, _LANES = 64, 34  # Pixels: the bar along the bottom, and the contact lanes at its top.
_RADIANS_A_PIXEL = 0.008


class Viewer:
    def __init__(self, scenes: list[Scene], view: View, skeleton: bool) -> None:
        self._scenes, self._home, self._view = scenes, view, view
        self._shown = {"skeleton": skeleton, "contacts": True}
        self._seconds, self._playing = 0.0, True
        self._dragging: core.Point2 | None = None
        self._scrubbing = False
        self._stages: list[Stage] = []
        self._regions: list[core.DisplayRegion] = []

        self._base = base = _open_window()
        self._font = core.DynamicTextFont(core.Filename.from_os_specific(str(FONT_FILE)))
        self._font.set_pixels_per_unit(26)
        self._bar = self._card(PAPER)
        self._lanes, self._playhead = self._card((255, 255, 255)), self._card(INK)
        self._help = self._text(_HELP)
        self._captions = [self._text("") for _ in scenes[0]]
        self._open(0)

        for events, action, *arguments in (
            ("space", self._play_or_pause),
            ("arrow_left arrow_left-repeat", self._step, -1),
            ("arrow_right arrow_right-repeat", self._step, 1),
            ("arrow_up", lambda: self._open(self._index - 1)),
            ("arrow_down", lambda: self._open(self._index + 1)),
            ("wheel_up + = +-repeat =-repeat", self._zoom, 1.15),
            ("wheel_down - --repeat", self._zoom, 1 / 1.15),
            ("s", self._toggle, "skeleton"),
            ("c", self._toggle, "contacts"),
            ("r", self._reset),
            ("mouse1", self._press),
            ("mouse1-up", self._release),
            ("escape", base.userExit),
        ):
            for event in events.split():
                base.accept(event, action, arguments)
        base.task_mgr.add(self._update, "viewer")

    def run(self) -> None:
        self._base.run()

    def _open(self, index: int) -> None:
        self._index, self._seconds = index % len(self._scenes), 0.0
        scene, window = self._scenes[self._index], self._base.win
        for region in self._regions:
            window.remove_display_region(region)
        self._regions = [window.make_display_region() for _ in scene]
        self._stages = list(map(Stage, self._regions, scene))
        self._act = scene[-1]
        picture, texture = lanes(self._act, 2048), core.Texture("lanes")
        texture.setup_2d_texture(*picture.size, core.Texture.T_unsigned_byte, core.Texture.F_rgb)
        texture.set_ram_image_as(picture.tobytes("raw", "RGB", 0, -1), "RGB")
        texture.set_magfilter(core.SamplerState.FT_nearest)
        self._lanes.set_texture(texture, 1)

    def _play_or_pause(self) -> None:
        self._playing = not self._playing

    def _step(self, frames: int) -> None:
        self._go_to((self._act.frame_at(self._seconds) + frames) % len(self._act.clip))

    def _go_to(self, frame: int) -> None:
        self._seconds, self._playing = frame * self._act.clip.frame_time, False

    def _zoom(self, factor: float) -> None:
        self._view = replace(self._view, zoom=min(max(self._view.zoom * factor, 0.2), 6))

    def _toggle(self, layer: str) -> None:
        self._shown[layer] = not self._shown[layer]

    def _reset(self) -> None:
        self._view = self._home

    def _pointer(self) -> core.Point2:
        pointer = self._base.win.get_pointer(0)
        return core.Point2(pointer.x, pointer.y)

    def _press(self) -> None:
        self._dragging = self._pointer()
        self._scrubbing = self._dragging.y > self._base.win.get_y_size() - _BAR

    def _release(self) -> None:
        self._drag()
        self._dragging = None

    def _drag(self) -> None:
        if self._dragging is None:
            return
        pointer, frames = self._pointer(), len(self._act.clip)
        moved, self._dragging = (pointer - self._dragging) * _RADIANS_A_PIXEL, pointer
        if self._scrubbing:
            share = pointer.x / self._base.win.get_x_size()
            self._go_to(min(max(int(share * frames), 0), frames - 1))
        else:
            pitch = min(max(self._view.pitch + moved.y, -1.5), 1.5)
            heading = (self._view.heading + moved.x) % math.tau
            self._view = replace(self._view, heading=heading, pitch=pitch)

    def _update(self, task: Any) -> Any:
        self._drag()
        clip = self._act.clip
        if self._playing:
            self._seconds += core.ClockObject.get_global_clock().get_dt()
            self._seconds %= len(clip) * clip.frame_time
        frame = self._act.frame_at(self._seconds)
        self._lay_out(frame)
        for stage in self._stages:
            stage.show(frame, self._view, **self._shown)
        return task.cont

    def _lay_out(self, frame: int) -> None:
        window, act = self._base.win, self._act
        width, height = window.get_x_size(), max(window.get_y_size(), 2 * _BAR)
        for column, (region, stage) in enumerate(zip(self._regions, self._stages, strict=True)):
            left, right = column / len(self._stages), (column + 1) / len(self._stages)
            region.set_dimensions(left, right, _BAR / height, 1)
            self._captions[column].node().text = f"{stage.act.title}\n{act.moment(frame)}"
            self._captions[column].set_pos(left * width + 12, 0, -22)
        playhead = (frame + 0.5) / len(act.clip) * width - 1
        for card, x, across, down in (
            (self._bar, 0, width, _BAR),
            (self._lanes, 0, width, _LANES),
            (self._playhead, playhead, 2, _LANES),
        ):
            card.set_pos_hpr_scale((x, 0, _BAR - height), (0, 0, 0), (across, 1, down))
        self._help.set_pos(12, 0, 11 - height)

        place = f" ({self._index + 1} of {len(self._scenes)})" if len(self._scenes) > 1 else ""
        title = f"{act.title}{place}{'' if self._playing else f', paused at frame {frame}'}"
        if title != window.get_properties().title:
            window.request_properties(core.WindowProperties(title=title))

    def _card(self, colour: tuple[int, int, int]) -> "core.NodePath[core.PandaNode]":
        card = core.CardMaker("card")
        card.set_frame(0, 1, -1, 0)
        node = self._base.pixel2d.attach_new_node(card.generate())
        node.set_color(*(value / 255 for value in colour))
        return node

    def _text(self, text: str) -> "core.NodePath[core.TextNode]":
        node = core.TextNode("text")
        node.font, node.text = self._font, text
        path = self._base.pixel2d.attach_new_node(node)
        path.set_scale(13)
        return path


def _open_window() -> Any:
    instead = "To draw a picture without one, add -o OUT.png or -o OUT.gif."
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise UserError(f"The viewer needs a display, and DISPLAY is not set. {instead}")
    core.load_prc_file_data("viewer", _SETTINGS)
    base = ShowBase(windowType="none")
    pipe = core.GraphicsPipeSelection.get_global_ptr().make_module_pipe("pandagl")
    if (
        not pipe
        or not pipe.is_valid()
        or not base.open_main_window(type="onscreen", pipe=pipe, requireWindow=False)
    ):
        cause = "The viewer could not open an OpenGL 3.2 window. Update the graphics driver."
        raise UserError(f"{cause} {instead}")
    base.setup_render2d()
    base.disable_mouse()
    return base
