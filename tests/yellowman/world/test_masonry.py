import numpy as np

from yellowman.world.masonry import archway
from yellowman.world.mesh import MeshBuilder
from yellowman.world.plan import Room, rectangle


def test_an_archs_face_has_no_open_joints():
    door = Room(rectangle((0, 0), (2, 1)), height=1.8, roof="vault", rise=1.2, axis=(0, 1))
    builder = MeshBuilder()
    archway(builder, door, 1, np.random.default_rng(0))
    mesh = builder.finish()
    face = mesh.position[mesh.triangles[mesh.normal[mesh.triangles[:, 0], 1] > 0.999]]
    assert np.ptp(face[..., 1]) < 1e-6

    # Every point of a line up one jamb and over half the arch is on some stone.
    corners = np.r_[[(-1, 0.01)], door.arch()[:7]] + (-0.05, 0.05)
    points = np.linspace(corners[:-1], corners[1:], 500).reshape(-1, 1, 1, 2)
    spokes = face[..., ::2] - points
    sides = np.linalg.det(np.stack([spokes, np.roll(spokes, 1, axis=2)], axis=-1))
    assert (sides > -1e-7).all(axis=2).any(axis=1).all()
