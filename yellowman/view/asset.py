"""Opens the .bam files that the pipeline writes."""

import base64
import io
import struct
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from panda3d.core import NodePath, PandaNode

from yellowman.animation.skeleton import Skeleton
from yellowman.animation.table import Repertoire
from yellowman.errors import UserError

FORMAT_VERSION = 1
TABLES_NODE = "yellowman-tables"
JOINTS_COLUMN, WEIGHTS_COLUMN = "skin_joints", "skin_weights"

_MAGIC = b"pbj\0\n\r"
_PUSH, _POP = b"\0", b"\1"


@dataclass(frozen=True)
class Asset:
    model: "NodePath[PandaNode]"
    """The Character and its animations, as a stock Actor sees them."""
    skeleton: Skeleton
    arrays: dict[str, Any]
    """The tables by name: see docs/formats.md."""
    path: Path

    def repertoire(self) -> Repertoire:
        if "body/carrier" not in self.arrays:
            raise UserError("has no verbs. Make some with `python -m pipeline verb`.", self.path)
        return Repertoire.from_arrays(self.skeleton, self.arrays)


def load_asset(path: Path) -> Asset:
    """Needs no window."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}.", path) from error
    if not data.startswith(_MAGIC):
        raise UserError("is not a .bam file.", path)
    damaged = UserError("is cut short or damaged. Build or copy it again.", path)
    # Panda3D's reader can hang for ever on a file that ends early.
    root = PandaNode.decode_from_bam_stream(data) if _is_whole(data) else None
    if root is None:
        raise damaged
    model = NodePath(root)
    tables = model.find(TABLES_NODE)
    if tables.is_empty():
        raise UserError("was not made by this pipeline: it has no Yellow Man tables.", path)
    if (version := tables.get_tag("version")) != str(FORMAT_VERSION):
        cause = f"has tables of version {version}, and this release reads {FORMAT_VERSION}."
        raise UserError(f"{cause} Upgrade Yellow Man.", path)
    try:
        pieces = (tables.get_tag(str(piece)) for piece in range(int(tables.get_tag("pieces"))))
        arrays = dict(np.load(io.BytesIO(base64.b64decode("".join(pieces))), allow_pickle=False))
    except (ValueError, zipfile.BadZipFile) as error:
        raise damaged from error
    tables.detach_node()
    names = tuple(arrays["skeleton/names"].tolist())
    parts = (arrays[f"skeleton/{part}"] for part in ("parents", "offsets", "tips"))
    return Asset(model, Skeleton(names, *parts), arrays, path)


def _is_whole(data: bytes) -> bool:
    """A .bam is a header record, then length-prefixed records whose pushes and pops balance."""
    at, records, depth = len(_MAGIC), 0, 0
    while at + 4 < len(data):
        code = data[at + 4 : at + 5] if records else None
        depth += (code == _PUSH) - (code == _POP)
        at += 4 + struct.unpack_from("<I", data, at)[0]
        records += 1
    return at == len(data) and records > 1 and depth == 0
