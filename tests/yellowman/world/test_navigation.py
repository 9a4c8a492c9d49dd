import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.worlds import box
from yellowman.directions import UP, unit
from yellowman.world.controls import STEP
from yellowman.world.navigation import Headings, routes_to, steer
from yellowman.world.plan import Prop, circle, rectangle
from yellowman.world.queries import locate
from yellowman.world.rooms import build_rooms
from yellowman.world.walkers import Walkers
from yellowman.world.waypoints import find_ways


def travel(rooms, start, goal, seconds=15):
    """The rooms that a walker who follows the headings passes through, or None if he fails."""
    ways, walker, heading = find_ways(rooms), Walkers(rooms, start), Headings.pool(1)
    goal, passed = np.array(goal, float), []
    routes = routes_to(rooms, ways, goal, int(locate(rooms, goal + UP)[0]))
    for _ in range(round(seconds / STEP)):
        passed.append(int(walker.bodies.room[0]))
        if np.linalg.norm(walker.feet[0] - goal) < 0.3:
            return list(dict.fromkeys(passed))
        steer(
            rooms,
            ways,
            routes,
            walker.feet,
            walker.bodies.room,
            np.flatnonzero(walker.grounded),
            heading,
        )
        if heading.distance[0] == np.inf:
            break
        walker.step(4 * unit((heading.point - walker.feet)[:, :2]), heading.jump, STEP)
    return None


RING = [box(0, 0, 4, 4), box(4, 0, 8, 4), box(4, 4, 8, 8), box(0, 5, 4, 8)]


@pytest.mark.parametrize(
    ("shortcut", "rooms_passed"),
    [
        (box(0.5, 4, 1.3, 5), [0, 4, 3]),
        (box(0.5, 4, 1.5, 5, floor=0.6), [0, 4, 3]),
        (box(0.5, 4, 1.0, 5), [0, 1, 2, 3]),
        (box(0.5, 4, 1.5, 5, floor=1), [0, 1, 2, 3]),
        (box(0.5, 4, 1.5, 5, height=1.5), [0, 1, 2, 3]),
    ],
)
def test_he_takes_a_shortcut_only_if_he_fits_and_can_jump_its_sill(shortcut, rooms_passed):
    assert travel(build_rooms([*RING, shortcut]), (1, 1, 0), (1, 7, 0)) == rooms_passed


def test_a_solid_room_bars_the_way():
    rooms = build_rooms(RING)
    rooms.solid[2] = True
    assert travel(rooms, (1, 1, 0), (1, 7, 0)) is None


def test_a_drop_is_a_one_way_street():
    rooms = build_rooms([box(0, 0, 4, 4), box(0, 4, 4, 8, floor=-2, height=5)])
    assert travel(rooms, (1, 1, 0), (1, 7, -2)) == [0, 1]
    assert travel(rooms, (1, 7, -2), (1, 1, 0)) is None


def test_he_goes_round_a_hole_unless_he_is_bound_for_the_cellar():
    shaft, cellar = box(3, 1.5, 5, 3.5, floor=-1, height=1), box(0, 0, 8, 5, floor=-4)
    rooms = build_rooms([box(0, 0, 8, 5), shaft, cellar])
    assert travel(rooms, (1, 2.5, 0), (7, 2.5, 0)) == [0]
    assert travel(rooms, (1, 2.5, 0), (7, 2.5, -4)) == [0, 1, 2]


def test_he_backs_out_of_a_dead_end():
    walls = [((5, 6), (4.3, 0.3)), ((3, 4.5), (0.3, 3)), ((7, 4.5), (0.3, 3))]
    rooms = build_rooms([box(0, 0, 10, 10)], [Prop(rectangle(*wall), 0, 2) for wall in walls])
    assert travel(rooms, (5, 5, 0), (5, 8, 0)) == [0]


@settings(max_examples=8)
@given(st.integers(0, 2**32), st.floats(-0.8, 0.8))
def test_he_crosses_a_field_of_pillars_and_a_ramp(seed, slope):
    random = np.random.default_rng(seed)
    places = np.mgrid[2:12:2.6, 2.5:9:2.6].reshape(2, -1).T + random.uniform(-0.2, 0.2, (12, 2))
    pillars = [Prop(circle(tuple(at), random.uniform(0.2, 0.6)), 0, 3) for at in places]
    ramp = box(4, 10, 6, 14, floor=-10 * slope, slope=(0, slope))
    rooms = build_rooms([box(0, 0, 12, 10), ramp, box(0, 14, 12, 18, floor=4 * slope)], pillars)
    assert travel(rooms, (random.uniform(1, 11), 0.6, 0), (11, 15, 4 * slope)) == [0, 1, 2]
