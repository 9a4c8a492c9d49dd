"""Joint maps: a TOML file that says which joint is which bone of the humanoid."""

from collections.abc import Mapping
from pathlib import Path

from pipeline.files import TOML_VERSION, Table, read_toml


class _JointMap(Table, frozen=True):
    joints: dict[str, str]
    version: int = TOML_VERSION


def read_joint_map(path: Path | None) -> dict[str, str]:
    return read_toml(path, _JointMap).joints if path else {}


def joint_map_text(joints: Mapping[str, str]) -> str:
    import tomlkit

    advice = '# A bone that is left out is guessed. One that is set to "" has no joint.\n'
    return advice + tomlkit.dumps({"version": TOML_VERSION, "joints": dict(joints)})
