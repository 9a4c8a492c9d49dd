"""Where a playtest begins, and that an unfinished map can be played."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

from pipeline.levels.review import Review
from pipeline.studio.editor.playing import try_bot
from pipeline.studio.editor.starts import started_at
from tests.drafts import room, thing
from tests.sketches import played, template
from yellowman.errors import UserError
from yellowman.games.game import NAMES, find_game
from yellowman.world.cubes import CUBE


def level_of(text):
    return Review(text, Path("nowhere/own.toml")).level(lit=False)


def start(text, spot):
    return started_at(level_of(text), spot).places.start


def test_a_free_place_is_kept_and_he_faces_the_longest_view():
    hall = room("hall", 0, 0, 30, 3, thing("start", 20, 1))
    assert start(hall, (1.3, 1.4, 0)) == pytest.approx([1.3, 1.4, 0, 1.5 * math.pi])
    assert start(hall, None) == pytest.approx([20, 1, 0, 0])


def test_he_is_moved_out_of_walls_props_and_low_rooms():
    text = room("hall", 0, 0, 9, 9, thing("start", 1, 1), thing("pillar", 5, 5, radius=1))
    text += room("drain", 9, 0, 15, 9, height=1)
    assert 1.3 <= math.dist(start(text, (5, 5, 0))[:2], (5, 5)) < 2
    assert start(text, (-400, 5, 0))[:3] == pytest.approx([0.4, 5, 0], abs=0.15)
    assert 8 < start(text, (13, 5, 0))[0] < 8.75


def test_a_map_with_nowhere_to_stand_is_refused():
    with pytest.raises(UserError, match="nowhere to stand"):
        start(room("drain", 0, 0, 9, 9, height=1), None)


def test_the_storey_is_that_of_the_point():
    text = room("cellar", 0, 0, 9, 9, thing("start", 1, 1)) + room("loft", 0, 0, 9, 9, floor=5)
    assert [start(text, (4, 4, z))[2] for z in (0, 5)] == [0, 5]


def test_in_a_grid_he_stands_on_a_floor_away_from_the_guard():
    text = template("dungeon")
    guard, rock = np.array([5.5, 6.5, 1]) * CUBE, np.array([9.5, 1.5, 2]) * CUBE
    assert 4 <= math.dist(start(text, guard)[:3], guard) < 4.5
    assert played(started_at(level_of(text), rock), 200).outcome == "won"


def test_behind_gates_the_fires_on_the_way_are_lit_and_the_rest_can_be():
    def hall(index, *things):
        fire, y = f'"fire {index}"', 11 * index
        door = f"doors = [{{ at = [5, {y + 10}], fire = {fire} }}]" * (index < 3)
        own = thing("brazier", 2, y + 5, name=fire), thing("post", 8, y + 8, fire=fire)
        return room(f"hall {index}", 0, y, 10, y + 10, *own, *things, more=door)

    level = level_of(hall(0, thing("start", 5, 2)) + hall(1) + hall(2) + hall(3))
    assert not started_at(level, (5, 5, 0)).fires.lit.any()
    third = started_at(level, (5, 24, 0))
    assert third.fires.lit.tolist() == [True, True, False, False]
    assert third.posts.fire.tolist() == [1, 2, 3]
    assert played(third, 120).progress == (2, 2)


@pytest.mark.slow
@pytest.mark.parametrize("game", NAMES)
def test_the_bot_soon_gives_up_on_a_map_with_nothing_to_win(game, characters, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_ASSETS", str(characters))
    text = re.sub(r"things = \[\n.*?\n\]|doors = .*?\n", "", template(game), flags=re.DOTALL)
    if game == "dungeon":
        text = 'game = "dungeon"\nslices = ["..o.."]'
    level, words = level_of(text), []
    trial = try_bot(find_game(level.look.game), level, words.append)
    if game == "fuse":  # It grows a maze all the same.
        assert trial.outcome == "won"
    else:
        # Of 1,200 s allowed. How long it finds new ground for turns on the last bit of a float.
        assert trial.outcome == "unfinished" and trial.seconds < 200
        assert words[-1].startswith("The bot gave up")


def test_the_trail_ends_where_the_bot_could_get_no_further():
    text = template("reef").replace('{ kind = "pearl", at = [3, 21] },', "")
    text += room("well", 40, 0, 44, 4, thing("pearl", 42, 2), floor=-5)
    level, words = level_of(text), []
    trial = try_bot(find_game(level.look.game), level, words.append)
    assert trial.outcome == "unfinished" and "9 of 10 pearls" in words[-1]
    assert trial.trail[0][:2] == (12, 3) and max(x for x, _, _ in trial.trail) < 24
    assert np.linalg.norm(np.diff(trial.trail, axis=0), axis=1).max() < 2
