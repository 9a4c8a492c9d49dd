"""Characters and clips as the parts of a .glb."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pipeline.formats.gltf_armature import Armature
from pipeline.formats.gltf_builder import INDICES, VERTICES, Glb
from pipeline.formats.gltf_pictures import is_see_through
from pipeline.formats.gltf_transforms import Transform, rotation_of
from pipeline.models.character import Character, SkinnedMesh
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from yellowman.animation.skeleton import Skeleton, unique_names
from yellowman.arrays import Floats


class Socket(NamedTuple):
    """The node that plays a joint's motion."""

    node: int
    default: Transform
    """As the file has it when nothing plays."""
    rest: Transform
    """In the bind pose."""
    inward: Floats
    """(4, 4) from the joint's offset to the node's translation."""
    axes: Floats
    """(4,) the parent node's rotation in the world, in the bind pose."""


def plain_sockets(skeleton: Skeleton) -> dict[int, Socket]:
    """By joint, for the nodes of `fresh_glb`."""
    rests = (Transform(offset, rot.IDENTITY, np.ones(3)) for offset in skeleton.offsets)
    return {
        joint: Socket(joint, rest, rest, np.eye(4), rot.IDENTITY)
        for joint, rest in enumerate(rests)
    }


def rig_sockets(armature: Armature) -> dict[int, Socket]:
    """By joint. A root that only gathers the bones has none: its children play its motion too."""
    sockets: dict[int, Socket] = {}
    for joint, node in enumerate(armature.nodes):
        if joint or node in armature.bones:
            default, parent = armature.defaults[node], armature.rest[armature.parents[node]]
            inward = np.linalg.pinv(parent)
            rest = Transform.split(inward @ armature.rest[node], default.scale)
            if (above := sockets.get(armature.skeleton.parents[joint])) is not None:
                # Zero, unless a pivot lies between the two.
                inward[:3, 3] = inward[:3, :3] @ (armature.rest[above.node] - parent)[:3, 3]
            sockets[joint] = Socket(node, default, rest, inward, rotation_of(parent))
    return sockets


def add_animations(glb: Glb, clips: Sequence[Clip], sockets: dict[int, Socket]) -> None:
    """Every animation has the same channels, so that none leaves a trace in the next."""
    names = unique_names(clip.name for clip in clips)
    animations = [_Animation(glb, clip, name) for clip, name in zip(clips, names, strict=True)]
    for joint, socket in sockets.items():
        poses = [_local_poses(clip, joint, sockets) for clip in clips]
        for path, default in socket.default._asdict().items():
            tracks = [getattr(pose, path) for pose in poses]
            noise = 1e-6 * np.abs(default).max()
            if path == "rotation" or any(np.abs(each - default).max() > noise for each in tracks):
                for animation, track in zip(animations, tracks, strict=True):
                    animation.add_channel(socket.node, path, track)
        node = glb.tree["nodes"][socket.node]
        if node.pop("matrix", None):  # An animated node may not have one.
            node |= {path: part.tolist() for path, part in socket.default._asdict().items()}


class _Animation:
    def __init__(self, glb: Glb, clip: Clip, name: str) -> None:
        self._glb = glb
        # Rounded up: a player that samples just after a key's time may take the next key.
        self._times = clip.times.astype(np.float32)
        self._times[1:] = np.nextafter(self._times[1:], np.inf)
        self._inputs: dict[int, int] = {}
        self._channels: list[dict[str, Any]] = []
        self._samplers: list[dict[str, Any]] = []
        glb.add(
            "animations", {"name": name, "channels": self._channels, "samplers": self._samplers}
        )

    def add_channel(self, node: int, path: str, track: Floats) -> None:
        """`track` is (frames, width), or (1, width) if it never changes."""
        values = track.astype(np.float32)
        # The first channel keeps every key, and with them the clip's rate and length.
        if not self._channels:
            values = np.broadcast_to(values, (len(self._times), values.shape[1]))
        elif (values == values[0]).all():
            values = values[:1]
        count = len(values)
        if count not in self._inputs:
            self._inputs[count] = self._glb.add_accessor(self._times[:count], bounds=True)
        keys = {"input": self._inputs[count], "output": self._glb.add_accessor(values)}
        self._channels.append(
            {"sampler": len(self._samplers), "target": {"node": node, "path": path}}
        )
        self._samplers.append(keys | {"interpolation": "LINEAR"})


def _local_poses(clip: Clip, joint: int, sockets: dict[int, Socket]) -> Transform:
    """A joint's motion as its node's: each part is (frames, width), or (1, width) if fixed."""
    socket, turns, places = sockets[joint], clip.rotations[:, joint], clip.offset_track(joint)
    if joint not in clip.moving:
        places = places[:1]
    if clip.skeleton.parents[joint] == 0 and 0 not in sockets:
        turns = rot.multiply(clip.rotations[:, 0], turns)
        places = clip.offset_track(0) + rot.rotate(clip.rotations[:, 0], places)
    turns = rot.multiply(rot.inverse(socket.axes), rot.multiply(turns, socket.axes))
    turns = rot.multiply(turns, socket.rest.rotation)
    return Transform(
        places @ socket.inward[:3, :3].T + socket.inward[:3, 3],
        rot.continuous(rot.unit(turns)),
        socket.rest.scale[None],
    )


def fresh_glb(character: Character) -> Glb:
    """The first nodes are numbered as the joints are."""
    skeleton = character.skeleton
    glb = Glb({"asset": {"version": "2.0", "generator": "Yellow Man"}, "scene": 0})
    for name, offset, below in zip(
        skeleton.names, skeleton.offsets, skeleton.children, strict=True
    ):
        node = {"name": name, "translation": offset.tolist()}
        glb.add("nodes", node | ({"children": below} if below else {}))
    *_, own_name, mesh_name = unique_names([*skeleton.names, character.name, "Body"])

    # panda3d-gltf applies twice the translation of the lowest node that holds the whole skin,
    # so that must be one which stays at the origin.
    held, places = [0], skeleton.rest_positions
    glb.add("scenes", {"nodes": [glb.add("nodes", {"name": own_name, "children": held})]})
    if character.meshes:
        files = dict.fromkeys(mesh.texture for mesh in character.meshes)
        textures = {file: _add_texture(glb, file) for file in files if file}
        primitives = [_primitive(glb, mesh, textures) for mesh in character.meshes]
        mesh = glb.add("meshes", {"name": mesh_name, "primitives": primitives})
        held.append(glb.add("nodes", {"name": mesh_name, "mesh": mesh, "skin": 0}))
    elif places[0].any():
        places = np.vstack([places, np.zeros(3)])
    unbind = Transform(-places, rot.IDENTITY, np.ones(3)).matrix().swapaxes(1, 2)
    joints = list(range(len(places)))
    glb.add("skins", {"joints": joints, "inverseBindMatrices": glb.add_accessor(unbind)})
    return glb


def _add_texture(glb: Glb, file: bytes) -> tuple[int, bool]:
    """Its index, and whether it can be seen through."""
    media_type = "image/png" if file.startswith(b"\x89PNG") else "image/jpeg"
    image = glb.add("images", {"bufferView": glb.add_view(file), "mimeType": media_type})
    return glb.add("textures", {"source": image}), is_see_through(file)


def _primitive(
    glb: Glb, mesh: SkinnedMesh, textures: dict[bytes, tuple[int, bool]]
) -> dict[str, Any]:
    joints, weights = _distinct_influences(mesh)
    attributes = {
        "POSITION": glb.add_accessor(mesh.positions, target=VERTICES, bounds=True),
        "NORMAL": glb.add_accessor(mesh.normals, target=VERTICES),
        "JOINTS_0": glb.add_accessor(joints, "<u2", VERTICES),
        "WEIGHTS_0": glb.add_accessor(weights, target=VERTICES),
    }
    colours = np.clip(mesh.colours, 0.0, 1.0)
    shown = colours[:, :3]
    colours[:, :3] = np.where(shown > 0.04045, ((shown + 0.055) / 1.055) ** 2.4, shown / 12.92)
    surface: dict[str, Any] = {"metallicFactor": 0, "roughnessFactor": 0.7}
    if (colours == colours[0]).all():
        surface["baseColorFactor"] = colours[0].tolist()
    else:
        attributes["COLOR_0"] = glb.add_accessor(colours, target=VERTICES)
    see_through = colours[:, 3].min() < 1
    if mesh.texture and mesh.uvs is not None:
        attributes["TEXCOORD_0"] = glb.add_accessor(mesh.uvs * [1, -1] + [0, 1], target=VERTICES)
        texture, has_holes = textures[mesh.texture]
        surface["baseColorTexture"] = {"index": texture}
        see_through |= has_holes
    material = {"pbrMetallicRoughness": surface, "alphaMode": "BLEND" if see_through else "OPAQUE"}
    return {
        "attributes": attributes,
        "indices": glb.add_accessor(mesh.triangles.ravel(), "<u4", INDICES),
        "material": glb.add("materials", material),
    }


def _distinct_influences(mesh: SkinnedMesh) -> tuple[Any, Floats]:
    """glTF lets a vertex name a joint only once, and wants joint 0 where the weight is zero."""
    same = mesh.joints[:, :, None] == mesh.joints[:, None, :]
    first = same.argmax(2) == np.arange(4)
    weights = (same * mesh.weights[:, None, :]).sum(2) * first
    weights = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
    return np.where(weights > 0, mesh.joints, 0), weights
