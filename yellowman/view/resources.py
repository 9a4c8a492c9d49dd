"""The scenery's shaders and pictures."""

from pathlib import Path

from panda3d.core import Filename, SamplerState, Shader, Texture
from PIL import Image

from yellowman.errors import UserError
from yellowman.paths import assets_folder


def load_shader(vertex: str, fragment: str) -> Shader:
    folder = Path(__file__).parent / "shaders"
    files = (Filename.from_os_specific(str(folder / name)) for name in (vertex, fragment))
    return Shader.load(Shader.SL_GLSL, *files)


def load_picture(name: str, layered: bool = False, blend_sizes: bool = True) -> Texture:
    """A built picture. A layered one is a column of squares, the first at the bottom.

    Blending between mipmaps doubles what a software renderer pays for each texel.
    """
    path = assets_folder() / "textures" / name
    try:
        with Image.open(path) as image:
            pixels, (width, height) = (
                image.convert("RGBA").tobytes("raw", "BGRA", 0, -1),
                image.size,
            )
    except OSError as error:
        raise UserError("cannot be read. Run `invoke build-assets`.", path) from error
    texture = Texture(name)
    if layered:
        texture.setup_2d_texture_array(
            width, width, height // width, Texture.T_unsigned_byte, Texture.F_rgba8
        )
    else:
        texture.setup_2d_texture(width, height, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(pixels)
    texture.keep_ram_image = False
    if blend_sizes:
        texture.minfilter = SamplerState.FT_linear_mipmap_linear
    else:
        texture.minfilter = SamplerState.FT_linear_mipmap_nearest
    return texture
