"""The game's window, and its keyboard and mouse as controls."""

import os
import sys

from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    ButtonThrower,
    FrameBufferProperties,
    GraphicsWindow,
    ModifierButtons,
    WindowProperties,
    load_prc_file_data,
)

from yellowman.errors import UserError
from yellowman.view.stage import is_software
from yellowman.world.controls import MAX_PITCH, Controls

_SETTINGS = """
gl-version 3 2
load-display pandagl
audio-library-name null
print-pipe-types false
textures-power-2 none
notify-level-device fatal
notify-level-display fatal
notify-level-ShowBase error
"""
_INSTEAD = "To run with no window, add --headless --autoplay --screenshot keep.png."
_RADIANS_A_PIXEL = 0.0028
_BUTTONS = {
    **{f"raw-{key}": key for key in ("w", "a", "s", "d", "space", "lshift", "rshift")},
    **{f"raw-{key}": key for key in ("lcontrol", "rcontrol")},
    "mouse1": "throw",
}
"""Raw keys go by position, so that W A S D is the same cross on every layout."""


class Window:
    def __init__(self, title: str, yaw: float) -> None:
        load_prc_file_data("window", _SETTINGS)
        self._base = base = ShowBase(windowType="none")
        self._title = title
        self.output = self._open(f"{title} (loading)")
        self.is_open = True
        self._look = Controls(yaw=yaw, pitch=-0.06)
        self._held: set[str] = set()
        self._tapped: set[str] = set()
        self._pointer: tuple[float, float] | None = None

        base.disable_mouse()
        base.camNode.set_active(False)
        # With no modifiers, Shift does not rename the other buttons' events.
        base.mouseWatcherNode.set_modifier_buttons(ModifierButtons())
        thrower = base.mouseWatcher.get_child(0).node()
        assert isinstance(thrower, ButtonThrower)
        thrower.set_modifier_buttons(ModifierButtons())
        for event, button in _BUTTONS.items():
            base.accept(event, self._press, [button])
            base.accept(f"{event}-up", self._held.discard, [button])
        base.accept("mouse3", self._switch_view)
        base.accept("c", self._press_c)
        base.accept("escape", self._close)
        base.accept("window-closed", self._close)
        self.output.set_close_request_event("window-closed")

    def begin(self, capture_mouse: bool) -> None:
        """Call when loading is over."""
        wanted = WindowProperties(title=self._title, cursor_hidden=capture_mouse)
        if capture_mouse:
            # Unlike relative mode, this is granted everywhere, so there is one path to keep right.
            wanted.set_mouse_mode(WindowProperties.M_confined)
        self.output.request_properties(wanted)

    def frame(self) -> None:
        """Draw, and take in what the player has done meanwhile."""
        self._base.task_mgr.step()
        properties = self.output.get_properties()
        if properties.has_foreground() and not properties.get_foreground():
            self._pointer = None
        elif properties.get_cursor_hidden():
            self._follow_mouse()

    @property
    def look(self) -> Controls:
        """Where the player looks now, which may be ahead of the rules."""
        return self._look

    def controls(self) -> Controls:
        """For one step. A tap counts even if it was over before the frame was."""
        down = self._held | self._tapped
        self._tapped.clear()
        return self._look._replace(
            forward=float(("w" in down) - ("s" in down)),
            right=float(("d" in down) - ("a" in down)),
            run=bool(down & {"lshift", "rshift"}),
            jump="space" in down,
            throw="throw" in down,
        )

    def _open(self, title: str) -> GraphicsWindow:
        base = self._base
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            cause = "There is no display: DISPLAY is not set. Start the game from a desktop."
            raise UserError(f"{cause} {_INSTEAD}")
        base.make_default_pipe(printPipeTypes=False)
        for size, samples in (((1280, 720), 4), ((960, 540), 0)):
            buffers = FrameBufferProperties(FrameBufferProperties.get_default())
            buffers.set_multisamples(samples)
            properties = WindowProperties(title=title, size=size)
            base.open_main_window(
                type="onscreen", props=properties, fbprops=buffers, requireWindow=False
            )
            # A software renderer is playable only with fewer pixels, and one sample of each.
            if not base.win or not is_software(base.win):
                break
        if not isinstance(base.win, GraphicsWindow):
            raise UserError(
                "No window with OpenGL 3.2 could be opened. Check that the display can be reached, "
                "and update the graphics driver (Debian and Ubuntu: apt install libgl1 "
                f"libgl1-mesa-dri libglx-mesa0). {_INSTEAD}"
            )
        return base.win

    def _follow_mouse(self) -> None:
        """Look by how far the pointer moved, and bring it back before it meets the window's edge.

        Differences are taken between readings, never from the centre, so the view does not spin
        where the system delays or refuses the move back.
        """
        pointer = self.output.get_pointer(0)
        if not pointer.in_window:
            self._pointer = None
            return
        x, y = pointer.x, pointer.y
        if self._pointer:
            yaw = self._look.yaw - (x - self._pointer[0]) * _RADIANS_A_PIXEL
            pitch = self._look.pitch - (y - self._pointer[1]) * _RADIANS_A_PIXEL
            self._look = self._look._replace(yaw=yaw, pitch=min(MAX_PITCH, max(-MAX_PITCH, pitch)))
        middle = self.output.get_x_size() // 2, self.output.get_y_size() // 2
        if max(abs(x - middle[0]), abs(y - middle[1])) > min(middle) / 4:
            self.output.move_pointer(0, *middle)
            pointer = self.output.get_pointer(0)
        self._pointer = pointer.x, pointer.y

    def _press(self, button: str) -> None:
        self._held.add(button)
        self._tapped.add(button)

    def _press_c(self) -> None:
        if self._held & {"lcontrol", "rcontrol"}:
            self._switch_view()

    def _switch_view(self) -> None:
        self._look = self._look._replace(first_person=not self._look.first_person)

    def _close(self) -> None:
        self.is_open = False
