"""Panda3D .bam files: a skinned Character, ordinary animations, and our tables beside them."""

import base64
import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from panda3d import core

from pipeline.formats.bam_mesh import geom_node, read_meshes
from pipeline.models.character import Character
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from yellowman.animation.skeleton import Skeleton
from yellowman.arrays import Floats
from yellowman.errors import UserError
from yellowman.view.asset import FORMAT_VERSION, TABLES_NODE, load_asset

_TAG_LENGTH = 60_000  # A tag holds at most 65,535 bytes.
_MAX_FRAMES = 65_535  # Frame counts and table lengths are stored in 16 bits.
_HPR_AXES = "ZXY"


def bam_bytes(
    character: Character, clips: Sequence[Clip] = (), tables: Mapping[str, Any] | None = None
) -> bytes:
    """`clips` become animations of their own names. `tables` are arrays for the runtime."""
    skeleton = character.skeleton
    node = core.Character(character.name)
    bundle = node.get_bundle(0)
    top = core.PartGroup(bundle, "<skeleton>")
    joints: list[core.CharacterJoint] = []
    for name, parent, offset in zip(
        skeleton.names, skeleton.parents, skeleton.offsets, strict=True
    ):
        above = joints[parent] if parent >= 0 else top
        rest = core.Mat4.translate_mat(*offset)
        joints.append(core.CharacterJoint(node, bundle, above, name, rest))
    bundle.sort_descendants()
    node.add_child(geom_node(character, joints))
    for clip in clips:
        node.add_child(core.AnimBundleNode(clip.name, _animation(clip)))

    root = core.ModelRoot(character.name)
    root.add_child(node)
    fields = ("names", "parents", "offsets", "tips")
    own = {f"skeleton/{field}": getattr(skeleton, field) for field in fields}
    root.add_child(_tables_node({**own, **(tables or {})}))
    return root.encode_to_bam_stream()


def read_bam(path: Path) -> tuple[Character, list[Clip]]:
    """The character and the ordinary animations of a .bam that we wrote."""
    asset = load_asset(path)
    character = Character(asset.model.name, asset.skeleton, read_meshes(asset.model))
    found = asset.model.find_all_matches("**/+AnimBundleNode")
    return character, [_read_animation(each.node(), asset.skeleton) for each in found]


def _animation(clip: Clip) -> core.AnimBundle:
    if len(clip) > _MAX_FRAMES:
        raise UserError(
            f"{clip.name} has {len(clip):,} frames, and a .bam animation holds {_MAX_FRAMES:,}."
            " Shorten it with --frames or --fps, or write .glb or .bvh."
        )
    bundle = core.AnimBundle(clip.name, 1 / clip.frame_time, len(clip))
    top = core.AnimGroup(bundle, "<skeleton>")
    channels: list[core.AnimChannelMatrixXfmTable] = []
    skeleton = clip.skeleton
    for joint, parent in enumerate(skeleton.parents):
        above = channels[parent] if parent >= 0 else top
        channels.append(core.AnimChannelMatrixXfmTable(above, skeleton.names[joint]))
        values = np.hstack([clip.offset_track(joint), _hpr(clip.rotations[:, joint])])
        for letter, column in zip(b"xyzhpr", values.astype(np.float32).T, strict=True):
            table = column if np.ptp(column) else column[:1]
            channels[-1].set_table(bytes([letter]), core.PTA_float(np.ascontiguousarray(table)))  # type: ignore[arg-type]
    bundle.sort_descendants()
    return bundle


def _hpr(rotations: Floats) -> Floats:
    """Degrees (frames, 3), from which Panda3D derives quaternions that never change sign."""
    angles = rot.to_euler(rotations, _HPR_AXES)
    flipped = (rot.from_euler(angles, _HPR_AXES) * rot.continuous(rotations)).sum(-1) < 0
    angles[flipped, 0] += 2 * np.pi
    return np.degrees(angles)


def _read_animation(node: Any, skeleton: Skeleton) -> Clip:
    bundle = node.get_bundle()
    values = np.empty((bundle.get_num_frames(), len(skeleton), 6))
    for joint, name in enumerate(skeleton.names):
        channel = bundle.get_child(0).find_child(name)
        for column, letter in enumerate(b"xyzhpr"):
            values[:, joint, column] = np.asarray(memoryview(channel.get_table(bytes([letter]))))
    away = np.abs(values[..., :3] - skeleton.offsets).max((0, 2)) > 1e-6
    moving = np.union1d([0], np.flatnonzero(away))
    rotations = rot.from_euler(np.radians(values[..., 3:]), _HPR_AXES)
    frame_time = 1 / bundle.get_base_frame_rate()
    return Clip(
        node.name, skeleton, frame_time, rotations, (*moving.tolist(),), values[:, moving, :3]
    )


def _tables_node(arrays: Mapping[str, Any]) -> core.PandaNode:
    """An .npz archive, with no dates in it, as base64 spread over tags."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        for name, array in arrays.items():
            with members.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, np.asarray(array), allow_pickle=False)
    text = base64.b64encode(archive.getvalue()).decode()
    node = core.PandaNode(TABLES_NODE)
    starts = range(0, len(text), _TAG_LENGTH)
    node.set_tag("version", str(FORMAT_VERSION))
    node.set_tag("pieces", str(len(starts)))
    for piece, start in enumerate(starts):
        node.set_tag(str(piece), text[start : start + _TAG_LENGTH])
    return node
