"""A skeleton as a figure that can be drawn: blue on the left, orange on the right."""

import numpy as np

from pipeline.models.character import Character, SkinnedMesh
from pipeline.motion import rotations as rot
from pipeline.studio.act import Act

SIDE_COLOURS = {-1: (0.30, 0.64, 1.0), 0: (0.95, 0.94, 0.90), 1: (1.0, 0.52, 0.20)}

# An octahedron along Z, as triangles: its waist is nearer the joint than the bone's end.
_WAIST = np.array([(1, 1, 0.2), (-1, 1, 0.2), (-1, -1, 0.2), (1, -1, 0.2)])
_BONE = np.array(
    [
        triangle
        for a, b in zip(_WAIST, np.roll(_WAIST, -1, axis=0), strict=True)
        for triangle in ((a, b, (0, 0, 1)), (b, a, (0, 0, 0)))
    ]
)


def bone_figure(act: Act, girth: float = 1.0) -> Character:
    skeleton, sides = act.clip.skeleton, act.sides
    # (joint, the joint that carries the far end, the vector to that end)
    bones = [(int(skeleton.parents[j]), j, skeleton.offsets[j]) for j in act.body[1:]]
    bones += [(j, j, skeleton.tips[j]) for j in act.body]
    bones = [bone for bone in bones if rot.length(bone[2]) > 1e-4 * act.size]
    if not bones:
        return Character(act.character.name, skeleton)
    starts, ends, vectors = map(np.array, zip(*bones, strict=True))

    lengths = rot.length(vectors)
    widths = girth * np.minimum(0.16 * lengths, 0.017 * act.size)
    corners = _BONE * np.stack([widths, widths, lengths], axis=1)[:, None, None]
    corners = rot.rotate(rot.between(rot.UP, vectors)[:, None, None], corners)
    corners += skeleton.rest_positions[starts, None, None]
    a, b, c = np.moveaxis(corners, 2, 0)
    normals = rot.unit(np.cross(b - a, c - a)).reshape(-1, 3).repeat(3, axis=0)

    # A bone's end follows the next joint, so that it stretches where that joint slides.
    joints = np.where(_BONE[..., 2].ravel() == 1, ends[:, None], starts[:, None]).reshape(-1, 1)
    colours = np.array([(*SIDE_COLOURS[sides[joint]], 1.0) for joint in ends])
    mesh = SkinnedMesh(
        corners.reshape(-1, 3),
        normals,
        colours.repeat(3 * len(_BONE), axis=0),
        joints.repeat(4, axis=1),
        np.tile([1.0, 0, 0, 0], (len(joints), 1)),
        np.arange(len(joints)).reshape(-1, 3),
    )
    return Character(act.character.name, skeleton, (mesh,))
