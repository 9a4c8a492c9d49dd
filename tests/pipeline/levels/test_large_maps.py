import numpy as np
import pytest

from benchmarks import layouts
from pipeline.levels import spacing
from pipeline.levels.compiler import compile_map
from pipeline.levels.faults import Faults
from tests.worlds import box
from yellowman.errors import UserError
from yellowman.world.plan import Room
from yellowman.world.rays import trace
from yellowman.world.rooms import NOWHERE, build_rooms


@pytest.mark.parametrize("layout", layouts.LAYOUTS)
def test_cubes_are_joined_exactly_where_they_share_a_side(layout, tmp_path):
    cubes = layout(140)
    layouts.write_map(tmp_path / "cubes.toml", cubes)
    rooms = compile_map(tmp_path / "cubes.toml").rooms
    for room, cube in enumerate(cubes):
        beside = np.flatnonzero(np.abs(np.subtract(cubes, cube)).sum(axis=1) == 1)
        assert sorted(rooms.beyond[rooms.faces_of(room)]) == [NOWHERE] * (6 - len(beside)) + [
            *beside
        ]


def test_a_hall_under_many_cells_is_tiled_with_no_gap():
    cells = [box(x, y, x + 1, y + 1, floor=3) for x in range(1, 30, 2) for y in range(1, 30, 3)]
    rooms = build_rooms([box(0, 0, 31, 31), *cells])
    ceiling = slice(*rooms.first_face[5:7])
    areas, beyond = -rooms.areas()[ceiling, 2], rooms.beyond[ceiling]
    assert areas.sum() == pytest.approx(31 * 31)
    assert np.bincount(beyond + 1, areas)[1:] == pytest.approx([0] + [1] * len(cells))


def test_light_crosses_any_number_of_rooms():
    rooms = build_rooms([box(x, 0, x + 1, 1) for x in range(40)])
    share = trace(rooms, np.array([0]), np.array([[0.5, 0.5, 1]]), np.array([[79.0, 0, 0]]))
    assert share == pytest.approx(0.5)


def test_portals_do_not_count_towards_the_limit_of_area():
    def cubes(apart):
        return [box(x * apart, 0, x * apart + 4, 80, height=50) for x in range(20)]

    assert len(spacing.join(cubes(4), Faults())[0].solid) == 20
    with pytest.raises(UserError, match="174,400 m² of floor and wall"):
        spacing.join(cubes(5), Faults())


def test_a_pile_of_rooms_in_one_place_is_refused():
    with pytest.raises(UserError, match="overlaps"):
        spacing.join([Room(((0, 0), (1, 0), (0, 1)))] * 3000, Faults())
