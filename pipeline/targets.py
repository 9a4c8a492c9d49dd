"""Opens the character or rig that takes are retargeted onto."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipeline.formats.bvh import Bvh, read_bvh
from pipeline.models.character import Character
from pipeline.motion import rotations as rot
from pipeline.motion.calibration import calibrate
from pipeline.motion.clip import rest_clip
from pipeline.motion.humanoid import BONES, REQUIRED
from pipeline.motion.mapping import map_joints
from pipeline.motion.rig import Rig, make_rig
from pipeline.motion.space import AXES, FROM_Y_UP, Space, find_unit, find_up
from pipeline.takes import FBX_ADVICE, blaming
from yellowman.errors import UserError
from yellowman.paths import SOURCES


@dataclass(frozen=True, eq=False)
class Target:
    character: Character
    """In metres and our axes."""
    rig: Rig
    space: Space = FROM_Y_UP
    """From the units and axes in which BVH is written for it, to ours."""
    source: Bvh | None = None
    """The file that it came from, where writing the same format keeps something of it."""


def load_target(
    target: str | Path = "yellowman", joints: Mapping[str, str] | None = None
) -> Target:
    """From a built-in character's name, a character folder, a BVH rig or a skinned glTF.

    `joints` overrides the guessed map: joint names by humanoid bone.
    """
    path = find_target(target)
    with blaming(path):
        if path.is_dir():
            from pipeline.models.assemble import load_character

            return _character_target(load_character(path), joints)
        match path.suffix.lower():
            case ".bvh":
                return _bvh_target(read_bvh(path), joints)
            case ".fbx":
                raise UserError(FBX_ADVICE)
        raise UserError("is not a target: give a character folder, a .bvh, a .glb or a .gltf.")


def find_target(target: str | Path) -> Path:
    built_in = {folder.name: folder for folder in (SOURCES / "characters").iterdir()}
    path = Path(target)
    if path.name == "character.toml":
        return path.parent
    if str(target) in built_in and not (path / "character.toml").is_file():
        return built_in[str(target)]
    if not path.exists():
        names = ", ".join(sorted(built_in))
        raise UserError(f"is no file or folder, and no built-in character ({names}).", path)
    return path


def _character_target(character: Character, joints: Mapping[str, str] | None) -> Target:
    rest = rest_clip(character.skeleton)
    named = {bone: bone for bone in BONES if bone in character.skeleton.names}
    known = named if set(named) >= set(REQUIRED) else {}
    mapping = map_joints(rest, {**known, **(joints or {})})
    floor = min((float(mesh.positions[:, 2].min()) for mesh in character.meshes), default=None)
    return Target(character, make_rig(rest, mapping, floor))


def _bvh_target(bvh: Bvh, joints: Mapping[str, str] | None) -> Target:
    clip = bvh.clip.sample(240) if len(bvh.clip) else rest_clip(bvh.clip.skeleton, bvh.clip.name)
    mapping = map_joints(clip, joints)
    upright = calibrate(clip, mapping).upright
    up = AXES[find_up(clip, mapping, upright)]
    forward = AXES["-Y"] if up[2] else AXES["+Z"]
    if upright is not None and rot.rotate(upright, rot.UP) @ up > 0.9:
        facing = rot.rotate(upright, rot.FORWARD)
        forward = max(AXES.values(), key=lambda axis: float(np.dot(axis, facing)))
    space = Space.of(up, forward, find_unit(clip, mapping)[1])
    clip = space.clip(clip)
    return Target(Character(clip.name, clip.skeleton), make_rig(clip, mapping), space, bvh)
