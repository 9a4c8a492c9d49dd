"""Drawing with no window, no display and no ShowBase."""

import sys
from functools import cache

from panda3d.core import (
    FrameBufferProperties,
    GraphicsEngine,
    GraphicsOutput,
    GraphicsPipe,
    GraphicsPipeSelection,
    WindowProperties,
    load_prc_file_data,
)
from PIL import Image

from yellowman.errors import UserError

_LINUX = sys.platform == "linux"
_REMEDY = (
    "Install a graphics driver with EGL, or Mesa's software one "
    "(Debian and Ubuntu: apt install libgl1 libgl1-mesa-dri libegl1 libegl-mesa0)."
    if _LINUX
    else "Update the graphics driver, and run this from a desktop session."
)


def open_buffer(width: int, height: int) -> GraphicsOutput:
    """An OpenGL 3.2 core buffer. Free it with `buffer.engine.remove_window(buffer)`."""
    properties = FrameBufferProperties()
    properties.set_rgba_bits(8, 8, 8, 0)
    properties.set_depth_bits(24)
    pipe = _pipe()
    buffer = pipe and GraphicsEngine.get_global_ptr().make_output(
        pipe,
        "offscreen",
        0,
        properties,
        WindowProperties(size=(width, height)),
        GraphicsPipe.BF_refuse_window,
    )
    if not buffer:
        raise UserError(f"Drawing needs OpenGL 3.2, which could not be started. {_REMEDY}")
    return buffer


def photograph(output: GraphicsOutput) -> Image.Image:
    """Draw a frame and return it as RGB, since a buffer's alpha is 0 in the background."""
    output.engine.render_frame()
    shot = output.get_screenshot()
    pixels = bytes(shot.get_ram_image_as("RGB"))
    return Image.frombytes("RGB", (shot.x_size, shot.y_size), pixels, "raw", "RGB", 0, -1)


@cache
def _pipe() -> GraphicsPipe | None:
    # With no display, EGL warns about its first choice and then succeeds with its second.
    load_prc_file_data("offscreen", "gl-version 3 2\nnotify-level-egldisplay error")
    # Linux's ordinary pipe needs an X server; the EGL one does not.
    module = "p3headlessgl" if _LINUX else "pandagl"
    pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
    return pipe if pipe and pipe.is_valid() else None
