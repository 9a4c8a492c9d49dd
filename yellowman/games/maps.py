"""Tells the asset build about a map that is not shipped, since the runtime cannot compile one."""

import os
from pathlib import Path

OWN_LEVEL = "own-map.npz"
"""Where in the assets folder that map is built to."""
_VARIABLE = "YELLOWMAN_MAP"


def own_map() -> Path | None:
    name = os.environ.get(_VARIABLE)
    return Path(name) if name else None


def choose_map(path: Path) -> None:
    os.environ[_VARIABLE] = str(path)
