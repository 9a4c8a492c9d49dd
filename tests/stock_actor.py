"""Plays a .bam with Panda3D alone: `python stock_actor.py FILE.bam OUT.pickle [PICTURE.png]`.

Writes, by animation: its rate, every joint's place and quaternion in every frame, and the skinned
vertices of its last frame.
"""

import pickle
import sys

import numpy as np
from direct.actor.Actor import Actor
from panda3d import core


def played(actor, name):
    joints = actor.get_joints()
    places, turns, matrix = {}, {}, core.Mat4()
    for frame in range(actor.get_num_frames(name)):
        actor.pose(name, frame)
        actor.update(force=True)
        for joint in joints:
            if isinstance(joint, core.CharacterJoint):
                joint.get_net_transform(matrix)
                places.setdefault(joint.name, []).append(tuple(matrix.get_row3(3)))
    for joint in places:
        channel = actor.get_anim_control(name).get_anim().find_child(joint)
        tables = [np.array(channel.get_table(letter)) for letter in (b"h", b"p", b"r")]
        for hpr in zip(*np.broadcast_arrays(*tables), strict=True):
            quaternion = core.Quat()
            quaternion.set_hpr(core.Vec3(*hpr))
            turns.setdefault(joint, []).append(tuple(quaternion))
    return {
        "fps": actor.get_frame_rate(name),
        "places": places,
        "turns": turns,
        "skin": skin(actor),
    }


def skin(actor):
    """The corners of every triangle."""
    corners = []
    for geom in actor.find("**/+GeomNode").node().get_geoms():
        data = geom.get_animated_vertex_data(True)
        rows = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32)
        indices = np.frombuffer(geom.get_primitive(0).get_vertices().get_handle().get_data(), "u4")
        corners.append(rows.reshape(data.get_num_rows(), -1)[indices, :3])
    return np.concatenate(corners) if corners else None


def photograph(actor, file):
    """From the front, under a lamp, with no shader."""
    from direct.showbase.ShowBase import ShowBase

    if sys.platform == "linux":
        core.load_prc_file_data("", "load-display p3headlessgl")
    core.load_prc_file_data("", "win-size 300 400\naudio-library-name null")
    base = ShowBase(windowType="offscreen")
    base.set_background_color(0, 0, 1)
    actor.reparent_to(base.render)
    low, high = np.percentile(skin(actor), [0, 100], axis=0)
    middle = core.Point3(*(low + high) / 2)
    base.cam.set_pos(middle + core.Vec3(1.5, 3.5, 0.3))
    base.cam.look_at(middle)
    sky = core.AmbientLight("sky")
    sky.set_color((0.25, 0.25, 0.25, 1))
    for light in (sky, core.DirectionalLight("lamp")):
        base.render.set_light(base.cam.attach_new_node(light))
    base.graphics_engine.render_frame()
    base.graphics_engine.render_frame()
    base.win.save_screenshot(core.Filename.from_os_specific(file))


if __name__ == "__main__":
    core.load_prc_file_data("", "model-cache-dir")
    actor = Actor(core.Filename.from_os_specific(sys.argv[1]))
    results = {name: played(actor, name) for name in actor.get_anim_names()}
    if sys.argv[3:]:
        photograph(actor, sys.argv[3])
    assert not {"pipeline", "yellowman"} & set(sys.modules)
    with open(sys.argv[2], "wb") as out:  # noqa: PTH123
        pickle.dump(results, out)
