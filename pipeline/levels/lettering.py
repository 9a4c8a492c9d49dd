"""Signs: words as strips along the paths of the game's own letters."""

from itertools import pairwise

import numpy as np

from pipeline.media.font import polylines
from pipeline.media.glyphs import DIGITS, LETTERS, SIGNS
from yellowman.arrays import Floats
from yellowman.directions import unit
from yellowman.errors import UserError
from yellowman.world.mesh import MeshBuilder, grid_triangles
from yellowman.world.plan import Material

_CAPITAL, _GAP, _SPACE, _STROKE, _LEADING = 64, 20, 16, 5.5, 1.35
_PATHS = LETTERS | DIGITS | SIGNS


def write(mesh: MeshBuilder, text: str, material: Material) -> None:
    """Capitals a metre high, read from +Y. Each line is centred, and the last stands on z = 0."""
    for row, words in enumerate(reversed(text.splitlines())):
        lines, width = [], 0.0
        for sign in words:
            strokes = _strokes(sign)
            reach = np.concatenate(strokes)[:, 0] if strokes else np.array([0, _SPACE])
            lines += [stroke + np.array((width - reach.min(), 0)) for stroke in strokes]
            width += np.ptp(reach) + _GAP
        for line in lines:
            along = unit(np.gradient(line, axis=0)) * _STROKE
            line[[0, -1]] += along[[0, -1]] * ((-1,), (1,))
            left = along[:, ::-1] * (-1, 1)
            x, z = (np.r_[line - left, line + left] - ((width - _GAP) / 2, 0)).T / _CAPITAL
            points = np.c_[-x, 0 * x, z + row * _LEADING]
            mesh.add(
                points, (0, 1, 0), (-1, 0, 0), np.c_[x, z], grid_triangles(2, len(line)), material
            )


def _strokes(sign: str) -> list[Floats]:
    """Without serifs, and cut at each sharp corner."""
    if sign == " ":
        return []
    if sign not in _PATHS:
        raise UserError(f"has {sign!r} in its `text`. Use plain letters, digits and punctuation.")
    broad, _, fine = _PATHS[sign].partition("|")
    fine = " ".join(word for word in fine.split() if word[-1] not in "_^")
    strokes = []
    for line in polylines(f"{broad} {fine}", 6):
        ways = unit(np.diff(line, axis=0))
        cuts = [0, *np.flatnonzero((ways[1:] * ways[:-1]).sum(axis=1) < 0.5) + 1, len(line) - 1]
        strokes += [line[start : end + 1].astype(float) for start, end in pairwise(cuts)]
    return strokes
