"""Joint maps: a TOML file that says which joint is which bone of the humanoid."""

from collections.abc import Mapping
from pathlib import Path

from pipeline.files import TOML_VERSION, Table, read_toml
from pipeline.motion.humanoid import BONES
from yellowman.errors import UserError


class _JointMap(Table, frozen=True):
    joints: dict[str, str]
    version: int = TOML_VERSION


def read_joint_map(path: Path | None) -> dict[str, str]:
    if path is None:
        return {}
    if "joints" not in read_toml(path, dict):
        raise UserError(
            'list the bones, like Hips = "pelvis", under a line that says [joints].', path
        )
    joints = read_toml(path, _JointMap).joints
    for bone in joints:
        if bone not in BONES:
            raise UserError(f"{bone!r} is not a bone. There are: {', '.join(BONES)}.", path)
    return joints


def joint_map_text(joints: Mapping[str, str]) -> str:
    import tomlkit

    advice = '# A bone that is left out is guessed. One that is set to "" has no joint.\n'
    return advice + tomlkit.dumps({"version": TOML_VERSION, "joints": dict(joints)})
