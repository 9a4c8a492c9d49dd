import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from yellowman.world.mesh import NO_MESH, MeshBuilder
from yellowman.world.plan import Material
from yellowman.world.surface import build_surface, cast_surface


def one_by_one(corners, start, move):
    """The nearest of all the triangles that face a ray, each solved for as three equations."""
    a, b, c = corners.astype(float).transpose(1, 0, 2)
    systems = np.stack([b - a, c - a, np.broadcast_to(-move, a.shape)], axis=2)
    u, v, share = np.linalg.solve(systems, (start - a)[..., None])[..., 0].T
    hit = (u >= 0) & (v >= 0) & (u + v <= 1) & (share >= 0) & (np.cross(b - a, c - a) @ move < 0)
    return share[hit].min(initial=1)


@given(st.integers(1, 300), st.integers(0, 1000))
def test_the_tree_finds_the_triangle_that_trying_them_all_does(count, seed):
    random, builder = np.random.default_rng(seed), MeshBuilder(spacing=np.inf)
    for corners in random.normal(0, 2, (count, 1, 3)) + random.normal(0, 1, (count, 3, 3)):
        builder.polygon(corners, Material.PLAIN)
    mesh, (starts, ends) = builder.finish(), random.normal(0, 3, (2, 10, 3))
    shares, normals = cast_surface(build_surface(mesh), starts, ends - starts)
    corners = mesh.position[mesh.triangles]
    wanted = [one_by_one(corners, *ray) for ray in zip(starts, ends - starts, strict=True)]
    assert np.allclose(shares, wanted, atol=1e-5)
    assert (((ends - starts) * normals).sum(axis=1)[shares < 1] < 0).all()


def test_no_ray_slips_through_a_seam_and_air_stops_none():
    wall = np.array([(0, 5, 0), (7, 5, 0), (7, 5, 7), (0, 5, 7.0)])
    builder = MeshBuilder()
    for material, nearer in ((Material.BRICK, 0), (Material.BEAM, 1), (Material.SKY, 2)):
        builder.polygon(wall - (0, nearer, 0), material)
    mesh = builder.finish()
    seams = mesh.position[mesh.texel[:, 2] == Material.BRICK].astype(float)
    starts = np.tile((3.5, 0, 3.5), (len(seams), 1))
    shares, normals = cast_surface(build_surface(mesh), starts, 2 * (seams - starts))
    assert np.allclose(shares, 0.5) and np.allclose(normals, (0, -1, 0))
    assert (cast_surface(build_surface(NO_MESH), starts, seams - starts)[0] == 1).all()
