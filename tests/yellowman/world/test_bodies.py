import numpy as np
import pytest

from tests.worlds import awkward_map, ball, box, distance_to_solids, simulate
from yellowman.directions import unit
from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.controls import STEP
from yellowman.world.gravity import GRAVITY
from yellowman.world.plan import Prop, rectangle
from yellowman.world.queries import locate
from yellowman.world.rooms import NOWHERE, build_rooms


def near(*values):
    return pytest.approx(values, abs=2e-3)


def rattle(seed, speed):
    """Kick bodies about a random map, checking every step. Returns how many steps they took."""
    random = np.random.default_rng(seed)
    shapes, props = awkward_map(random)
    rooms = build_rooms(shapes, props)
    points = random.uniform((0, 0, -1), (14, 14, 4), (500, 3))
    radius, stretch = random.uniform(0.01, 0.6, 500), random.choice([0, 0, 0.5], 500)
    fits = (locate(rooms, points) != NOWHERE) & (
        distance_to_solids(rooms, points) > radius + stretch
    )
    fits &= [all(prop.inset(x, y) < 0 for prop in props) for x, y, _ in points]
    points, radius, stretch, count = points[fits], radius[fits], stretch[fits], fits.sum()
    bodies = Bodies.pool(count)
    bodies.spawn(np.arange(count), locate(rooms, points), points, 0, radius, Substance(), stretch)
    bodies.substance[:, :2] = random.choice([0, 0.3, 1], (count, 2))
    bounds = np.array([np.resize(shape.bounds, (16, 4)) for shape in shapes])

    steps = 0
    for _ in range(4):
        before, travelled = bodies.position.copy(), np.zeros(count)
        # Only a few directions lead out of a sharp wedge, so it may take many kicks to find one.
        for kick in range(2000):
            if kick >= 8 and (travelled > 1e-3).all():
                break
            speeds = speed * np.minimum(1, random.uniform(0, 1.2, (count, 1)))
            bodies.velocity[:] = unit(random.normal(size=(count, 3))) * speeds
            for _ in range(5):
                advance(rooms, bodies, STEP)
                places = np.c_[bodies.position, np.ones(count)]
                assert np.isfinite(bodies.velocity).all() and (bodies.room != NOWHERE).all()
                assert (np.einsum("npi,ni->np", bounds[bodies.room], places) >= -1e-6).all()
                steps += count
            travelled = np.maximum(travelled, np.linalg.norm(bodies.position - before, axis=1))
        assert (travelled > 1e-3).all()
        axis = [bodies.position + np.outer(stretch, (0, 0, up)) for up in (-1, -0.3, 0.4, 1)]
        assert (distance_to_solids(rooms, np.concatenate(axis)) >= np.tile(radius, 4) - 1e-5).all()
    return steps


@pytest.mark.soak
def test_in_ten_million_steps_no_body_leaves_a_random_map_enters_a_wall_or_sticks(soak):
    steps = seed = 0
    while steps < (10_000_000 if soak else 100_000):
        steps += rattle(seed, speed=(1000, 30, 1000, 3)[seed % 4])
        seed += 1


def test_a_wall_takes_speed_from_a_body_both_into_it_and_along_it():
    rooms = build_rooms([box(0, 0, 4, 40)])
    body = ball(rooms, (2, 2, 1), (10, 10, 0), substance=Substance(0.4, friction=0.2, weight=0))
    simulate(rooms, body, 0.3)
    assert body.velocity[0] == near(-4, 10 - 0.2 * 14, 0)


@pytest.mark.parametrize("rate", [30, 240])
def test_flight_is_an_exact_parabola_at_any_step_rate(rate):
    rooms = build_rooms([box(0, 0, 20, 20, roof="sky")])
    body = ball(rooms, (1, 1, 1), (3, 0, 12), substance=Substance())
    for _ in range(2 * rate):
        advance(rooms, body, 1 / rate)
    assert body.position[0] == near(7, 1, 1 + 24 - 2 * GRAVITY)


def test_a_bounce_keeps_its_share_of_the_speed_and_ends_at_rest():
    rooms = build_rooms([box(0, 0, 4, 4)])
    body = ball(rooms, (2, 2, 1), (10, 1, 0), substance=Substance(bounce=0.5, weight=0))
    simulate(rooms, body, 0.3)
    assert body.velocity[0] == near(-5, 1, 0)
    body = ball(rooms, (2, 2, 2), (3, 1, 0), substance=Substance(bounce=0.5, friction=0.4))
    rest = simulate(rooms, body, 5).copy()
    assert rest[2] == pytest.approx(0.1, abs=1e-3)
    assert simulate(rooms, body, 1) == near(*rest)


@pytest.mark.parametrize(("slope", "slides"), [(0.3, False), (0.7, True)])
def test_friction_holds_a_body_on_a_gentle_slope_only(slope, slides):
    rooms = build_rooms([box(-9, -9, 9, 9, slope=(slope, 0))])
    body = ball(rooms, (0, 0, 0.13), 0, substance=Substance(friction=0.5))
    assert (abs(simulate(rooms, body, 2)[0]) > 0.01) == slides


@pytest.mark.parametrize(("radius", "passes"), [(0.24, True), (0.26, False)])
def test_a_portal_on_part_of_an_edge_lets_through_only_what_fits(radius, passes):
    rooms = build_rooms([box(0, 0, 4, 4), box(1.75, 4, 2.25, 9)])
    body = ball(rooms, (2, 2, 1), (0, 1000, 0), radius)
    simulate(rooms, body, STEP)
    assert body.room[0] == passes


@pytest.mark.parametrize(("height", "room"), [(0.5, 0), (1.5, 1), (2.5, 0)])
def test_a_portal_has_a_sill_and_a_lintel(height, room):
    rooms = build_rooms([box(0, 0, 4, 4), box(0, 4, 4, 8, floor=1, height=1)])
    body = ball(rooms, (2, 2, height), (0, 9, 0))
    assert simulate(rooms, body, 1) == near(2, 3.9 + 4 * room, height)
    assert body.room[0] == room


def test_the_room_changes_when_the_centre_crosses():
    rooms = build_rooms([box(0, 0, 4, 4), box(0, 4, 4, 8)])
    body = ball(rooms, (2, 3.5, 1), (0, 0.7, 0), 0.4)
    for _ in range(90):
        simulate(rooms, body, STEP)
        assert body.room[0] == (body.position[0, 1] > 4)


def test_a_vault_stops_a_body_under_its_curve():
    rooms = build_rooms([box(-3, 0, 3, 9, height=2, roof="vault", rise=3)])
    for x in (0.0, 1.5, -2.5):
        body = ball(rooms, (x, 4, 1), (0, 0, 50), 0.05, Substance(friction=1e6, weight=0))
        top = simulate(rooms, body, 0.2)
        assert np.hypot(top[0], top[2] - 2) == pytest.approx(2.95, abs=0.03)


def test_stacked_rooms_are_joined_only_where_they_touch():
    upper, shaft, cellar = (
        box(0, 0, 8, 4),
        box(1, 1, 2, 2, floor=-1, height=1),
        box(0, 0, 8, 4, floor=-4),
    )
    rooms = build_rooms([upper, shaft, cellar])
    for x, floor, room in ((1.5, -4, 2), (5, 0, 0)):
        body = ball(rooms, (x, 1.5, 2), 0, 0.2, Substance(), stretch=0.5)
        assert simulate(rooms, body, 2) == near(x, 1.5, floor + 0.7)
        assert body.room[0] == room


def test_a_room_can_turn_solid_and_open_again():
    rooms = build_rooms([box(0, 0, 4, 4), box(0, 0, 4, 4, floor=-3)])
    rooms.solid[1] = True
    body = ball(rooms, (2, 2, 1), 0, substance=Substance())
    assert simulate(rooms, body, 1)[2] == pytest.approx(0.1, abs=1e-3)
    rooms.solid[1] = False
    assert simulate(rooms, body, 1)[2] == pytest.approx(-2.9, abs=1e-3)


def test_a_body_slides_over_the_seams_of_cubes_without_catching():
    cubes = [box(x, y, x + 1, y + 1, floor=z, height=1) for x, y, z in np.ndindex(12, 3, 3)]
    rooms = build_rooms(cubes)
    rooms.solid[:] = [cube.floor == 0 or cube.outline[0][1] == 0 for cube in cubes]
    body = ball(rooms, (0.5, 1.5, 1.8), (5, -2, 0), 0.3, Substance(), stretch=0.4)
    assert simulate(rooms, body, 2) == near(10.5, 1.3, 1.7)


def test_a_thin_prop_stops_the_side_of_a_fast_capsule():
    shelf = Prop(rectangle((4, 2), (0.01, 1)), 1.2, 1.21)
    rooms = build_rooms([box(0, 0, 4, 4), box(4, 0, 8, 4)], [shelf])
    body = ball(rooms, (1, 2, 1), (1000, 0, 0), 0.3, stretch=0.6)
    assert simulate(rooms, body, STEP) == near(3.695, 2, 1)
