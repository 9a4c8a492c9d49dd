"""Draws a character in a host's scenes: `lit_scenes.py ASSET.bam actor|crowd OUT.npz [SETTING]`.

It runs in a process of its own, since a process has one kind of OpenGL context.
"""

import sys

import numpy as np
from panda3d import core


def light(scene, source, colour, place=(0, 0, 0), **properties):
    source.color = (*colour, 1)
    for name, value in properties.items():
        setattr(source, name, value)
    node = scene.attach_new_node(source)
    node.set_pos(place)
    node.look_at(0, 0, 1)
    scene.set_light(node)
    return node


def ambient(scene):
    light(scene, core.AmbientLight("sky"), (0.2, 0.3, 0.4))
    light(scene, core.AmbientLight("glow"), (0.3, 0.1, 0.1))


def directional(scene):
    light(scene, core.DirectionalLight("sun"), (0.9, 0.8, 0.6), (3, 3, 4))


def point(scene):
    light(scene, core.PointLight("lamp"), (1, 1, 1), (-1, 1.2, 1.6), attenuation=(0.5, 0.2, 0.2))


def spot(scene, exponent=25):
    node = light(scene, core.Spotlight("torch"), (1, 1, 1), (0.5, 2.5, 1.5), exponent=exponent)
    node.node().get_lens().set_fov(50 if exponent else 30)


def dazzling(scene):
    """Light over 1 is cut off before the texture and the fog."""
    light(scene, core.AmbientLight("sky"), (4, 4, 4))
    fog(scene, core.Fog.M_exponential, exp_density=0.1)


def fog(scene, mode, **properties):
    haze = core.Fog("haze")
    haze.color = (0.1, 0.3, 0.9, 1)
    for name, value in properties.items():
        setattr(haze, name, value)
    if mode == core.Fog.M_linear:
        haze.set_linear_range(3, 6)
    haze.mode = mode
    scene.set_fog(haze)


def everything(scene):
    for add in (ambient, directional, point, spot):
        add(scene)
    fog(scene, core.Fog.M_exponential, exp_density=0.1)


def switched_off(scene):
    everything(scene)
    figure = scene.find("figure")
    figure.set_light_off()
    figure.set_fog_off()


def tinted_and_scaled(scene):
    ambient(scene)
    directional(scene)
    scene.find("figure").set_color_scale(0.5, 0.9, 1, 1)
    scene.find("figure").set_hpr_scale((60, 0, 0), (0.8, 0.8, 0.8))


def material(scene):
    ambient(scene)
    directional(scene)
    metal = core.Material()
    metal.diffuse, metal.ambient = (0.2, 0.4, 0.9, 1), (0.9, 0.2, 0.2, 1)
    metal.emission, metal.specular, metal.shininess = (0, 0.2, 0, 1), (0.6, 0.6, 0.6, 1), 8
    scene.find("figure").set_material(metal)


SCENES = {
    "unlit": lambda scene: None,
    **{add.__name__: add for add in (ambient, directional, point, spot, dazzling, everything)},
    "hard_spot": lambda scene: spot(scene, exponent=0),
    "linear_fog": lambda scene: fog(scene, core.Fog.M_linear),
    "exponential_fog": lambda scene: fog(scene, core.Fog.M_exponential, exp_density=0.2),
    "squared_fog": lambda scene: fog(scene, core.Fog.M_exponential_squared, exp_density=0.3),
    **{add.__name__: add for add in (switched_off, tinted_and_scaled, material)},
}


def main(asset, kind, out, setting=""):
    from direct.actor.Actor import Actor
    from direct.showbase.ShowBase import ShowBase

    from yellowman.view.crowd import Crowd
    from yellowman.view.offscreen import photograph

    display = "p3headlessgl" if sys.platform == "linux" else "pandagl"
    settings = f"load-display {display}\nwin-size 160 240\naudio-library-name null\n{setting}"
    core.load_prc_file_data("", settings + "\nmodel-cache-dir")
    base = ShowBase(windowType="offscreen")
    base.set_background_color(1, 0, 1)
    base.camera.set_pos(0, 4, 1)
    base.camera.look_at(0, 0, 1)
    if kind == "actor":
        figure = Actor(core.Filename.from_os_specific(asset))
        figure.pose("move", 0)
    else:
        crowd = Crowd(asset)
        crowd.play("move")
        crowd.set(speed=1.4)
        figure = crowd.node
    pictures = {}
    for name, arrange in SCENES.items():
        scene = base.render.attach_new_node("scene")
        figure.reparent_to(scene.attach_new_node("figure"))
        arrange(scene)
        if kind == "crowd":
            crowd.update(0)
        pictures[name] = np.asarray(photograph(base.win))
        scene.remove_node()
    np.savez(out, **pictures)


if __name__ == "__main__":
    main(*sys.argv[1:])
