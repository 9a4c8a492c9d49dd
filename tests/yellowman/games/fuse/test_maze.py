import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tests.fuses import garden_level
from yellowman.errors import UserError
from yellowman.games.fuse.garden import Garden
from yellowman.games.fuse.maze import Maze
from yellowman.games.fuse.options import MOST_ITEMS
from yellowman.games.fuse.things import check
from yellowman.world.queries import cast

COUNTS, SEEDS = st.integers(0, MOST_ITEMS), st.integers(0, 2**32)
SIDES = st.sampled_from([7, 9, 11, 13, 15, 17])


@given(SIDES, SEEDS)
def test_a_maze_is_always_connected(side, seed):
    maze = Maze(side, 1, 1, np.random.default_rng(seed))
    links = np.array([(cell, way) for cell, ways in enumerate(maze.ways) for way in ways])
    graph = coo_array((np.ones(len(links)), links.T), (side * side,) * 2)
    assert connected_components(graph, connection="strong")[0] == 1
    rows, columns = np.divmod(links, side)
    assert (np.abs(np.diff(rows)) + np.abs(np.diff(columns)) == 1).all()
    assert len(links) / 2 < 1.25 * side * side, "it is a maze, and no open field"


@given(SIDES, COUNTS, COUNTS, SEEDS)
def test_it_has_what_was_asked_for_and_all_is_as_far_from_both(side, matches, scissors, seed):
    maze = Maze(side, matches, scissors, np.random.default_rng(seed))
    assert (len(maze.matches), len(maze.scissors)) == (matches, scissors)
    used = [*maze.starts, *maze.detonators, *maze.matches, *maze.scissors]
    assert len(set(used)) == len(used)
    left, right = (np.array(maze.steps_from(start)) for start in maze.starts)
    assert list(left[list(maze.detonators)]) == list(right[list(maze.detonators[::-1])])
    for cells in (maze.matches, maze.scissors):
        assert sorted(left[cells]) == sorted(right[cells])


def test_the_rooms_stop_a_ray_exactly_where_the_maze_has_a_hedge():
    garden, random = Garden(garden_level(7)), np.random.default_rng(0)
    starts, ends = np.array(garden.gaps).T
    for _ in range(3):
        garden.plant(maze := Maze(7, 1, 1, random))
        points = np.add(garden.centres, (0, 0, 1))
        hits = cast(garden.rooms, starts, points[starts], points[ends] - points[starts])
        assert list(hits.share == 1) == [b in maze.ways[a] for a, b in garden.gaps]


def test_a_map_needs_one_maze():
    with pytest.raises(UserError, match="has 0 mazes"):
        check([])
