"""A compiled map, and the file that holds it."""

import zipfile
from pathlib import Path
from typing import NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from yellowman.arrays import Floats
from yellowman.errors import UserError
from yellowman.world.lighting import Fires, Light
from yellowman.world.mesh import Mesh
from yellowman.world.rooms import Rooms

VERSION = 1


class Places(NamedTuple):
    room_names: NDArray[np.str_]
    start: Floats
    """The player's feet, then his facing in radians anticlockwise from +Y."""
    moonbeams: Floats
    """(B, 7): where one enters a window, where it lands, and its half width."""


class Level(NamedTuple):
    rooms: Rooms
    places: Places
    fires: Fires
    mesh: Mesh
    light: Light


def save_level(path: Path, level: Level) -> None:
    arrays = {
        f"{group}.{field}": array
        for group, fields in level._asdict().items()
        for field, array in fields._asdict().items()
    }
    with path.open("wb") as file:
        np.savez(file, version=VERSION, **arrays)


def load_level(path: Path) -> Level:
    try:
        with np.load(path) as stored:
            if (version := int(stored["version"])) > VERSION:
                cause = f"is a version {version} level, and this game reads version {VERSION}."
                raise UserError(f"{cause} Upgrade, or build the assets again.", path)
            groups = [
                kind(*(stored[f"{group}.{field}"] for field in kind._fields))
                for group, kind in get_type_hints(Level).items()
            ]
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise UserError("is not a compiled level. Run `invoke build-assets`.", path) from error
    return Level(*groups)
