"""Operations on maps of rooms, judged by the compiler's own checks."""

import math
from typing import Annotated, Literal

import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec import Meta

from pipeline.editing import copying, forms, placing, rooms
from pipeline.editing.floorplan import Floorplan
from pipeline.editing.outlines import convex_pieces
from tests.editing import Edit
from yellowman.errors import UserError
from yellowman.games.game import NAMES
from yellowman.games.reef import things as reef_things
from yellowman.world.things import Point, Thing

ELL = [(12, 2), (22, 2), (22, 14), (18, 14), (18, 6), (12, 6)]


@pytest.fixture
def keep():
    return Edit.template("keep")


def box(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


def portals(edit):
    return sorted(sorted(each.outline) for each in edit.findings().portals)


def test_an_l_becomes_two_rectangles_that_join_each_other_and_the_yard(keep):
    keep.do(rooms.add_room, ELL)
    assert [len(room["outline"]) for room in keep.rooms[2:]] == [4, 4]
    assert [room["name"] for room in keep.rooms[2:]] == ["room", "room 2"]
    assert all(room["sky"] and room["ground"] == "cobble" for room in keep.rooms[2:])
    assert keep.problems() == []
    assert len(portals(keep)) == 2
    assert [(12, 2), (12, 6)] in portals(keep)


@st.composite
def outlines(draw):
    """Stars, whose corners are on a grid, and unions of rectangles."""
    if draw(st.booleans()):
        reaches = draw(st.lists(st.integers(3, 20), min_size=4, max_size=14))
        turns = [math.tau * n / len(reaches) for n in range(len(reaches))]
        ring = [
            (round(r * math.cos(a)), round(r * math.sin(a)))
            for r, a in zip(reaches, turns, strict=True)
        ]
    else:
        sides = st.tuples(*[st.integers(1, 12)] * 4)
        boxes = [
            shapely.box(-w, -s, e, n)
            for w, s, e, n in draw(st.lists(sides, min_size=1, max_size=5))
        ]
        ring = list(shapely.union_all(boxes).exterior.coords)[:-1]
    assume(shapely.Polygon(ring).is_valid)
    return ring[:: draw(st.sampled_from([1, -1]))]


@settings(max_examples=100)
@given(outlines())
def test_any_outline_is_split_into_rooms_that_fill_it_and_that_the_compiler_takes(ring):
    pieces, whole = list(map(shapely.Polygon, convex_pieces(ring))), shapely.Polygon(ring)
    assert sum(piece.area for piece in pieces) == pytest.approx(whole.area)
    assert shapely.union_all(pieces).symmetric_difference(whole).area < 1e-6
    edit = Edit("")
    edit.do(rooms.add_room, ring)
    assert [
        each.cause
        for each in edit.findings().problems
        if "start" not in each.cause and each.is_fatal
    ] == []


@pytest.mark.parametrize(
    ("ring", "words"),
    [([(0, 0), (4, 4), (4, 0), (0, 4)], "cross"), ([(0, 0), (2, 2), (4, 4)], "in a line")],
)
def test_an_outline_that_is_no_room_is_refused(keep, ring, words):
    with pytest.raises(UserError, match=words):
        keep.do(rooms.add_room, ring)


def test_a_corner_takes_its_neighbours_and_what_hangs_on_the_wall(keep):
    keep.do(rooms.add_room, box(12, 0, 20, 10))
    keep.place("torch", (16, 0.3))
    assert keep.rooms[2]["things"] == [{"kind": "torch", "at": [16, 0]}]
    meeting = rooms.welded(keep.plan, 2, [0, 1])
    assert sorted(meeting) == [(0, 1), (2, 0), (2, 1)]
    keep.do(rooms.shift_corners, meeting, (0, -3))
    assert keep.rooms[0]["outline"][1] == keep.rooms[2]["outline"][0] == [12, -3]
    assert keep.rooms[2]["things"] == [{"kind": "torch", "at": [16, -3]}]
    assert keep.problems() == []


def test_a_dent_splits_a_room_and_shares_out_its_things(keep):
    before = keep.rooms[0]["things"]
    keep.do(rooms.add_corner, 0, 3, (0, 4))
    keep.do(rooms.shift_corners, [(0, 4)], (3, 0))
    keep.do(rooms.split_rooms, [0])
    assert [room["name"] for room in keep.rooms] == ["yard", "yard 2", "chapel"]
    after = [thing for room in keep.rooms[:2] for thing in room.get("things", ())]
    assert sorted(map(str, after)) == sorted(map(str, before))
    assert keep.problems() == []


def test_a_slope_meets_the_rooms_at_its_ends_and_the_next_room_meets_it(keep):
    keep.do(rooms.add_room, box(12, 2, 18, 6))
    keep.do(rooms.slope, 2, (13, 4), (15, 4))
    assert keep.rooms[2]["floor"] == {"start": [12, 4, 0], "end": [18, 4, 1]}
    keep.do(rooms.add_room, box(18, 0, 26, 8))
    assert keep.rooms[3]["floor"] == 1
    keep.do(placing.set_field, [("room", 3)], "floor", 2)
    keep.do(rooms.slope, 2, (17, 4), (13, 4))
    assert keep.rooms[2]["floor"] == {"start": [18, 4, 2], "end": [12, 4, 0]}
    assert keep.problems() == []


@pytest.mark.parametrize("x", [11.8, 12.2])
def test_a_door_between_touching_rooms_gets_a_wall(keep, x):
    keep.do(rooms.add_room, box(12, 2, 20, 8))
    keep.place("door", (x, 5))
    assert keep.rooms[2]["outline"] == [[12.5, 2], [20, 2], [20, 8], [12.5, 8]]
    assert (keep.problems(), len(keep.findings().passages)) == ([], 2)


def test_a_room_moves_with_all_its_points():
    alley = Edit.template("alley")
    alley.move([("room", 0)], (100, 50))
    lady = next(thing for thing in alley.rooms[0]["things"] if "route" in thing)
    assert (lady["at"], lady["route"]) == ([103, 62], [[103, 55]])
    assert alley.problems() == []
    reef = Edit.template("reef")
    reef.move([("room", 0)], (5, 5))
    assert reef.rooms[0]["things"][1]["step"] == [6, 6]


def test_there_is_one_start_and_names_stay_in_step(keep):
    keep.place("start", (9, 3))
    keep.place("brazier", (9, 6))
    assert keep.rooms[0]["things"][-1]["name"] == "brazier"
    keep.do(placing.set_field, [("room", 0, "things", 0)], "name", "west")
    assert keep.rooms[0]["doors"][0]["fire"] == keep.rooms[1]["things"][1]["fire"] == "west"
    keep.do(copying.duplicate, [("room", 0, "things", 0)], (0, -3))
    assert keep.rooms[0]["things"][-1]["name"] == "west 2"
    assert keep.problems() == []


def test_two_braziers_never_come_to_share_what_waits_for_each(keep):
    with pytest.raises(UserError, match="Another brazier is named 'first'"):
        keep.do(placing.set_field, [("room", 1, "things", 0)], "name", "first")
    twice = Edit(keep.text.replace("at = [6, 18]", 'at = [6, 18], name = "first"'))
    twice.do(placing.set_field, [("room", 1, "things", 0)], "name", "second")
    assert twice.rooms[0]["doors"][0]["fire"] == "first"


def test_numbers_that_an_edit_leaves_alone_keep_their_digits(keep):
    text = keep.text.replace("[0, 0]", "[0.123456789, 0]").replace("[1, 9]", "[1.23456, 9]")
    edit = Edit(text)
    edit.do(rooms.shift_corners, [(0, 1)], (1, 0))
    edit.move([("room", 0, "things", 5)], (0, -1))
    assert edit.text == text.replace("[12, 0]", "[13, 0]").replace("456, 9]", "456, 8]")


def test_a_door_does_not_fill_in_the_dent_of_a_room(keep):
    dented = [[12, 2], [22, 2], [22, 14], [18, 14], [18, 6], [12, 6]]
    edit = Edit(f'{keep.text}[[room]]\nname = "ell"\noutline = {dented}\n')
    with pytest.raises(UserError, match="not convex"):
        edit.place("door", (12, 4))


def test_a_value_that_the_schema_refuses_changes_nothing(keep):
    with pytest.raises(UserError, match=r"`height` is -1\. Make it a number from 0\.05 to 100"):
        keep.do(placing.set_field, [("room", 0)], "height", -1)
    assert keep.document.undoable is None


def test_a_room_above_another_can_be_lifted_off(keep):
    keep.do(rooms.add_room, box(0, 0, 6, 6))
    keep.do(placing.set_field, keep.chosen, "floor", 6)
    lower, top = keep.plan.storeys()
    cuts = [Floorplan(keep.data, keep.catalogue, cut) for cut in (lower, top)]
    assert [plan.room_at((3, 3)) for plan in cuts] == [0, 2]
    assert rooms.welded(keep.plan, 2, [0]) == [(2, 0)]


@pytest.mark.parametrize("game", [name for name in NAMES if name != "dungeon"])
def test_all_that_the_palette_offers_is_written_as_the_schema_wants(game):
    edit = Edit.template(game)
    start = edit.document.text
    for entry in edit.catalogue.entries:
        if entry.group != "Props" or entry is edit.catalogue.entries[-1]:
            edit.document.replace_text(start, "again")
            edit.place(entry.name, (0.5, 5))
            table = edit.plan.mark(edit.chosen[0]).table
            for field in entry.fields:
                assert field.name in table or not field.is_required
                assert field.fault(table.get(field.name, field.default)) is None
                starter = edit.catalogue.starter(field.shape, edit.data, (1, 1))
                assert field.fault(starter) is None


class Octopus(Thing, frozen=True, kw_only=True):
    """It hides."""

    arms: Annotated[int, Meta(ge=1, le=8)]
    """How many it has left."""
    mood: Literal["shy", "bold"] = "shy"
    dens: tuple[Point, ...] = ()


def test_a_new_kind_needs_no_editor_code(monkeypatch):
    monkeypatch.setattr(reef_things, "KINDS", (*reef_things.KINDS, Octopus))
    reef = Edit.template("reef")
    entry = reef.entry("octopus")
    fields = {field.name: field for field in entry.fields}
    assert (entry.help, fields["arms"].help) == ("It hides.", "How many it has left.")
    assert fields["arms"].shape == forms.Number(1, 8, True)
    assert fields["mood"].shape == forms.Choice(("shy", "bold"))
    reef.place("octopus", (5, 5), dens=[[6, 6]])
    reef.move(reef.chosen, (1, 0))
    assert '{ kind = "octopus", at = [6, 5], dens = [[7, 6]], arms = 2 },' in reef.text
    assert reef.problems() == []


def test_a_new_post_waits_for_the_nearest_brazier_and_keeps_off_the_wall(keep):
    keep.place("brazier", (2, 2))
    keep.do(placing.place, keep.entry("post"), {}, (0, 3), (0.2, 3.1))
    assert keep.rooms[0]["things"][-1] == {"kind": "post", "at": [0.5, 3], "fire": "brazier"}
