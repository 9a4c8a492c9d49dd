"""Gives the shaders a level's look: the colours of its light, its fog and its textures."""

import numpy as np
from panda3d.core import GraphicsOutput, LVector3f, NodePath, PTA_LVecBase4f, SamplerState

from yellowman.view.resources import load_picture
from yellowman.world.level import Level
from yellowman.world.lighting import MAX_FIRES, MOON, reach
from yellowman.world.look import Look, palette
from yellowman.world.plan import Material


def fog_colour(look: Look) -> LVector3f:
    """As develop.glsl shows it."""
    fog = np.array(look.fog)
    fog *= 1.7 * (fog + 0.014) / (fog + 0.04)
    return LVector3f(*np.sqrt(fog / (1 + 0.85 * fog)))


_WIDEST = (1024, 4096, 4096)
"""At each quality. A whole sky is 19 MB of a software renderer's memory."""


def set_look(
    root: NodePath, level: Level, quality: int, can_filter: bool, output: GraphicsOutput
) -> None:
    look, layers, fires = level.look, level.look.layers(), PTA_LVecBase4f.empty_array(MAX_FIRES)
    np.asarray(fires)[:] = 1
    np.asarray(fires)[: len(level.fires.size)] = np.c_[level.fires.colour, reach(level.fires.size)]
    for name in ("moonlight", "skylight", "gloom", "glow", "fog", "mist"):
        root.set_shader_input(name.upper(), LVector3f(*getattr(look, name)))
    for material in (Material.CLOTH, Material.WATER, Material.BEAM):
        root.set_shader_input(material.name, float(layers[material]))
    unlit = float(sum(not material.glows for material in palette(look.materials)))
    root.set_shader_inputs(GLOWING=unlit, haze=look.haze, fire_looks=fires, moon=LVector3f(*MOON))

    files = {"colours": "colour", "reliefs": "relief"} if quality else {"colours": "embossed"}
    has_sky = look.sky and (not level.cubes.kind.size or level.cubes.sky)
    files = (files if look.materials else {}) | ({"sky": "sky"} if has_sky else {})
    files = {name: f"{look.game}/{file}" for name, file in files.items()}
    if level.cubes.kind.size:
        files |= {name: name for name in ("claddings", "cladding_reliefs")[: 1 + bool(quality)]}
    for name, file in files.items():
        picture = load_picture(f"{file}.png", True, can_filter, _WIDEST[quality])
        if name == "sky":
            picture.minfilter = SamplerState.FT_linear
        elif can_filter:
            picture.anisotropic_degree = 8 * quality
        # Uploaded first, its copy in RAM is gone by the time that the meshes follow.
        picture.prepare(output.get_gsg().get_prepared_objects())
        root.set_shader_input(name, picture)
