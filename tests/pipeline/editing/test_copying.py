"""Duplicating, and the clipboard: within a map, between maps, and from a text editor."""

import pytest

from pipeline.editing import copying, placing
from tests.editing import SHIPPED, Edit
from yellowman.errors import UserError

BOTH = [("room", 0), ("room", 1)]


def snap(by, share):
    return round(by[0] / share) * share, round(by[1] / share) * share


def things(edit):
    return [mark.table for mark in edit.plan.marks([*edit.plan.plots])]


def test_copied_rooms_get_names_of_their_own_and_wait_for_their_own_braziers():
    keep = Edit.template("keep")
    before, text = keep.text, copying.copy(keep.plan, [*BOTH, ("room", 0, "things", 1)])
    keep.do(copying.paste, text, (18.2, 9.9), snap)
    yard, chapel = keep.rooms[2:]
    assert (yard["name"], yard["outline"][0], keep.chosen[0]) == ("yard 2", [12, 0], ("room", 2))
    assert yard["things"][0] == {"kind": "brazier", "at": [21, 7], "name": "first 2"}
    assert yard["doors"] == [{"at": [18, 10], "fire": "first 2"}]
    assert chapel["things"][1]["fire"] == "first 2"
    assert keep.text.startswith(before) and keep.problems() == []
    twin = Edit(before)
    twin.do(copying.duplicate, BOTH, (12, 0))
    assert twin.text == keep.text


@pytest.mark.parametrize("path", [p for p in SHIPPED if p.parent.name == "maps"], ids=str)
def test_all_the_rooms_of_a_shipped_map_arrive_in_an_empty_one_as_they_were(path):
    source = Edit(path.read_text(encoding="utf-8"), path)
    text = copying.copy(source.plan, [("room", index) for index in source.plan.plots])
    empty = Edit(f'game = "{source.catalogue.game}"\n')
    empty.do(copying.paste, text, (0, 0), lambda *_: (0, 0))
    assert empty.rooms == source.rooms


def test_things_are_listed_under_the_rooms_that_they_land_in():
    keep = Edit.template("keep")
    text = copying.copy(keep.plan, [("room", 0, "things", 0), ("room", 1, "things", 1)])
    keep.do(placing.delete, [("room", 0, "things", 0)])
    keep.do(copying.paste, text, (6, 9.5), snap)
    start, post = (keep.plan.mark(address) for address in keep.chosen)
    assert (start.address[1], start.at, post.address[1], post.at) == (0, (5, 2.5), 1, (7, 16.5))
    assert post.table["fire"] == "first" and keep.problems() == []
    with pytest.raises(UserError, match="Point inside a room"):
        keep.do(copying.paste, text, (60, 0), snap)
    keep.do(copying.paste, text, (5, 9.5), snap)
    assert [each.get("kind") for each in things(keep)].count("start") == 1


@pytest.mark.parametrize(
    "text", ["", "hello", "room = 3", "[[room]]", "things = [{ at = [nan, 1] }]", "cubes = [1]"]
)
def test_other_text_on_the_clipboard_changes_nothing(text):
    with pytest.raises(UserError, match="holds no rooms or things"):
        Edit.template("keep").do(copying.paste, text, (5, 5), snap)
    with pytest.raises(UserError, match="holds no cubes"):
        copying.paste_cubes(Edit.template("dungeon").slices, text, (0, 0, 0))


def test_cubes_keep_their_meanings_in_a_map_with_another_legend():
    store = Edit.template("dungeon")
    text = copying.copy_cubes(store.slices, [(0, 6, 3), (0, 6, 4), (0, 8, 4), (0, 7, 3)])
    other = Edit('game = "dungeon"\nslices = ["@%.\\n...\\n..."]\nlegend."%".cube = "bars"\n')
    other.take(copying.paste_cubes(other.slices, text, (0, 1, 2)))
    assert other.slices.symbols == [["@%&", "..b", "..."]]
    assert other.slices.meaning((0, 0, 2)) == {"cube": "hard", "texture": "glyphs"}
    assert other.chosen == [(0, 0, 2), (0, 1, 2)]
