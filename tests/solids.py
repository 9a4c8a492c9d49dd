"""Small TRI models for tests."""

import numpy as np

# Wound outwards, and so that triangles 2k and 2k + 1 make up a square.
BOX_CORNERS = np.array([(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])
_SQUARES = [
    (3, 2, 1, 0),
    (4, 5, 6, 7),
    *((k, (k + 1) % 4, (k + 1) % 4 + 4, k + 4) for k in range(4)),
]
BOX_TRIANGLES = np.array([t for a, b, c, d in _SQUARES for t in ((a, b, c), (a, c, d))])


def tri_text(vertices=BOX_CORNERS, triangles=BOX_TRIANGLES, per_line=1):
    rows = [[len(vertices)], *vertices, [len(triangles)]]
    rows += [np.ravel(triangles[at : at + per_line]) for at in range(0, len(triangles), per_line)]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def torus(around, across):
    u, v = np.divmod(np.arange(around * across), across)
    big, small = u * 2 * np.pi / around, v * 2 * np.pi / across
    radius = 3 + np.cos(small)
    vertices = np.stack([radius * np.cos(big), radius * np.sin(big), np.sin(small)], axis=1)
    a, b, c, d = (
        (u + du) % around * across + (v + dv) % across
        for du, dv in ((0, 0), (1, 0), (1, 1), (0, 1))
    )
    return vertices, np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3)


def volume(vertices, triangles):
    return np.linalg.det(vertices[triangles]).sum() / 6
