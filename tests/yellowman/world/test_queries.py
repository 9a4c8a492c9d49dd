import numpy as np
import pytest

from tests.worlds import box
from yellowman.world.plan import Material, Prop, rectangle
from yellowman.world.queries import cast, floor_heights, locate
from yellowman.world.rooms import NOWHERE, build_rooms
from yellowman.world.visibility import room_windows


@pytest.fixture(scope="module")
def rooms():
    """A yard with a table, a ramp to its north, and a cellar under it."""
    ramp = box(0, 4, 4, 8, floor=-1, slope=(0, 0.25))
    table = Prop(rectangle((1, 1), (1, 1)), 0, 0.8)
    return build_rooms([box(0, 0, 4, 4, roof="sky"), ramp, box(0, 0, 4, 4, floor=-4)], [table])


def test_locate_tells_stacked_rooms_apart(rooms):
    points = [(2, 2, 1), (2, 6, 1), (2, 2, -2), (2, 2, -0.5), (900, 0, 0), (np.nan, 0, 0)]
    assert locate(rooms, points).tolist() == [0, 1, 2, NOWHERE, NOWHERE, NOWHERE]


def test_floor_heights_follow_slopes_props_and_storeys(rooms):
    points = [(3, 3, 0.2), (2, 6, 0.3), (1, 1, 0.8), (2, 2, -3.9), (4.1, 7, 0.7), (90, 90, 5)]
    assert floor_heights(rooms, points) == pytest.approx([0, 0.5, 0.8, -4, 0.75, 5], abs=1e-3)


def test_a_cast_reports_where_and_what_it_hit(rooms):
    hits = cast(rooms, 0, (2, 2, 2), [(0, 20, 0), (0, 1, 0), (9, 0, 9)], radius=0.25)
    assert hits.position[:2] == pytest.approx(np.array([(2, 7.75, 2), (2, 3, 2)]), abs=1e-3)
    assert hits.normal[0] == pytest.approx((0, -1, 0))
    assert hits.room.tolist() == [1, 0, 0]
    assert (hits.share[1], hits.face[1]) == (1, NOWHERE)
    assert rooms.material[hits.face[[0, 2]]].tolist() == [Material.ASHLAR, Material.SKY]


def test_only_rooms_seen_through_portals_are_visible():
    ahead, doorway, behind = box(0, 5, 4, 9), box(1.8, 4, 2.2, 5), box(0, -4, 4, 0)
    round_the_corner = box(4, 5, 8, 6)
    rooms = build_rooms([box(0, 0, 4, 4), doorway, ahead, behind, round_the_corner])
    eye = np.array([2.0, 1, 1.5])
    # Looking along +Y with a field of 90 degrees.
    to_screen = np.array([(1, 0, 0, 0), (0, 0, 0, 1), (0, 1, 0, 0), (-2, -1.5, 0, -1.0)])
    windows = room_windows(rooms, 0, eye, to_screen)
    assert (windows[:, 0] < windows[:, 2]).tolist() == [True, True, True, False, False]
    assert windows[2] == pytest.approx((-0.05, -0.375, 0.05, 0.375))
    rooms.solid[1] = True
    assert np.isfinite(room_windows(rooms, 0, eye, to_screen)[:, 0]).sum() == 1
