"""Opens the character or rig that takes are retargeted onto."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pipeline.formats.bvh import read_bvh
from pipeline.formats.bvh_header import Joint
from pipeline.formats.gltf import Gltf, read_gltf
from pipeline.models.cache import cached_character
from pipeline.models.character import Character
from pipeline.models.description import description_file
from pipeline.motion import rotations as rot
from pipeline.motion.calibration import calibrate
from pipeline.motion.clip import SURVEY, Clip, rest_clip
from pipeline.motion.humanoid import BONES, REQUIRED
from pipeline.motion.mapping import JointMap, loose_feet, map_joints, sides_as_built
from pipeline.motion.rig import Rig, make_rig
from pipeline.motion.space import AXES, FROM_Y_UP, Space, find_unit, find_up, leg_length
from pipeline.takes import blaming, names_joints, unreadable
from yellowman.animation.skeleton import Skeleton
from yellowman.errors import UserError
from yellowman.paths import SOURCES

_SHORTEST_LEG, _LONGEST_LEG = 0.02, 8.0  # m. A glTF with others was exported in the wrong unit.


@dataclass(frozen=True, eq=False)
class Target:
    character: Character
    """In metres and our axes."""
    rig: Rig
    bvh_space: Space = FROM_Y_UP
    """From the units and axes in which BVH is written for it, to ours."""
    bvh_joints: list[Joint] | None = None
    """The hierarchy of the BVH that it came from."""
    gltf_space: Space = FROM_Y_UP
    gltf: Gltf | None = None
    """The glTF that it came from."""


@dataclass(frozen=True, eq=False)
class Creature:
    """A character of any skeleton, which moves by keyed clips of its own joints."""

    character: Character

    @property
    def rig(self) -> Skeleton:
        """Nothing is retargeted onto it, so its skeleton is all the rig that it needs."""
        return self.character.skeleton


def load_performer(
    target: str | Path, takes: Iterable[Path], joints: Mapping[str, str] | None = None
) -> Target | Creature:
    """As `load_target`, but of any skeleton if none of the takes needs a humanoid."""
    path = find_target(target)
    if joints or any(map(_needs_humanoid, takes)):
        try:
            return load_target(path, joints)
        except UserError as error:
            if error.path != path or not path.is_dir():
                raise
            advice = "If it is no humanoid, give it verbs of keyed clips that name its own joints."
            raise UserError(f"{error.cause} {advice}", error.path, error.line) from error
    if path.is_dir():
        character = cached_character(path)
        is_humanoid = set(character.skeleton.names) >= set(REQUIRED)
        return load_target(path) if is_humanoid else Creature(character)
    try:
        return load_target(path)
    except UserError:
        # With no legs to measure, the file is taken at its word: metres, and Y up.
        match path.suffix.lower():
            case ".bvh":
                character = Character(path.stem, read_bvh(path).clip.skeleton)
            case ".glb" | ".gltf":
                character = read_gltf(path).character
            case _:
                raise
        return Creature(character.moved(FROM_Y_UP))


def _needs_humanoid(take: Path) -> bool:
    # A broken clip is reported when it is compiled, and not as a fault of the character.
    with suppress(UserError):
        return not names_joints(take)
    return False


def load_target(
    target: str | Path = "yellowman", joints: Mapping[str, str] | None = None
) -> Target:
    """From a built-in character's name, a character folder, a BVH rig or a skinned glTF.

    `joints` overrides the guessed map: joint names by humanoid bone.
    """
    path = find_target(target)
    with blaming(path):
        if path.is_dir():
            return _folder_target(path, joints or {})
        match path.suffix.lower():
            case ".bvh":
                return _bvh_target(path, joints)
            case ".glb" | ".gltf":
                return _gltf_target(read_gltf(path), joints)
        raise unreadable(
            path, "is not a target: give a character folder, a .bvh, a .glb or a .gltf."
        )


def find_target(target: str | Path) -> Path:
    built_in = {
        file.parent.name: file.parent for file in SOURCES.glob("characters/*/character.toml")
    }
    path = Path(target)
    if path.name.lower() == "character.toml":
        return path.parent
    if str(target) in built_in and not description_file(path).is_file():
        return built_in[str(target)]
    if not path.exists():
        if path.suffix:
            raise UserError("is no file or folder. Check its name.", path)
        names = ", ".join(sorted(built_in))
        raise UserError(f"is no file or folder, and no built-in character ({names}).", path)
    return path


def _folder_target(folder: Path, joints: Mapping[str, str]) -> Target:
    if not description_file(folder).is_file():
        raise UserError("is a folder with no character.toml. Give a character's, or a rig's file.")
    character = cached_character(folder)
    rest = rest_clip(character.skeleton)
    named = {bone: bone for bone in BONES if bone in character.skeleton.names}
    mapping = map_joints(rest, {**(named if set(named) >= set(REQUIRED) else {}), **joints})
    return _target(character, rest, sides_as_built(rest, mapping))


def _bvh_target(path: Path, joints: Mapping[str, str] | None) -> Target:
    bvh = read_bvh(path)
    clip = bvh.clip.sample(SURVEY) if len(bvh.clip) else rest_clip(bvh.clip.skeleton)
    mapping = sides_as_built(clip, map_joints(clip, joints))
    space = _space_of(clip, mapping, find_unit(clip, mapping)[1])
    clip = space.clip(clip)
    target = _target(Character(path.stem, clip.skeleton), clip, mapping)
    intact = target.character.skeleton is clip.skeleton
    return replace(target, bvh_space=space, bvh_joints=bvh.joints if intact else None)


def _gltf_target(gltf: Gltf, joints: Mapping[str, str] | None) -> Target:
    rest, document = rest_clip(gltf.skeleton), gltf.armature.document
    if len(gltf.skeleton) == 1:
        raise UserError("has no skeleton. Rig the model, and export it with its armature.")
    mapping = sides_as_built(rest, map_joints(rest, joints))
    in_metres = _SHORTEST_LEG <= leg_length(rest, mapping) <= _LONGEST_LEG
    metres = 1.0 if in_metres else find_unit(rest, mapping)[1]
    space = _space_of(rest, mapping, metres, "+Y")
    character = gltf.character.moved(space)
    if document.root.meshes and not character.meshes:
        cause = "no mesh follows its skeleton, so only bones will move. Bind one with weights."
        logging.getLogger(__name__).warning("warning: %s: %s", document.path, cause)
    target = _target(character, rest_clip(character.skeleton), mapping)
    intact = target.character.skeleton is character.skeleton
    return replace(target, gltf_space=space, gltf=gltf if intact else None)


def _target(character: Character, clip: Clip, mapping: JointMap) -> Target:
    """Feet that hang from the root, as IK controls do, are moved to the ends of the shins."""
    if loose := loose_feet(character.skeleton, mapping):
        clip, order = clip.reparented(loose)
        renumbered = np.argsort(order).astype(np.int32)
        meshes = tuple(replace(mesh, joints=renumbered[mesh.joints]) for mesh in character.meshes)
        character = Character(character.name, clip.skeleton, meshes)
        mapping = {bone: order.index(joint) for bone, joint in mapping.items()}
    return Target(character, make_rig(clip, mapping, character))


def _space_of(clip: Clip, mapping: JointMap, metres: float, up_axis: str | None = None) -> Space:
    """Results stand along the file's own up axis, and face the way that its rig does."""
    calibration = calibrate(clip, mapping)
    upright = calibration.upright
    up = AXES[up_axis or find_up(clip, mapping, calibration)]
    forward = AXES["-Y"] if up[2] else AXES["+Z"]
    if upright is not None and rot.rotate(upright, rot.UP) @ up > 0.8:
        facing = rot.rotate(upright, rot.FORWARD)
        level = [axis for axis in AXES.values() if axis @ up == 0]
        forward = level[int(np.argmax(level @ facing))]
    return Space.of(up, forward, metres)
