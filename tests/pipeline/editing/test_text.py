"""An edit changes what it must of the file, and nothing else."""

import difflib
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.editing import copying, placing, rooms
from tests.editing import SHIPPED, Edit
from yellowman.errors import UserError

TYPED = """\
# My castle
version = 1   # the format

# The first room
[[room]]
name = 'yard'  # where he starts
outline = [ [0,0], [10.0,0], [10,8], [0,8] ]
height = 4.50
# What stands in it
things = [
    # The hero
    { kind = "start", at = [5, 1.5] },  # faces north
    {kind="brazier",at=[2.50,6]},
]

# ---- The east wing ----

[[room]]
name = "hall"
outline = [[10, 0], [20, 0], [20, 8], [10, 8]]
things = [
    { kind = "rubble", at = [15, 5] }, # from the roof
]
# The end
"""
SPELT_OUT = """\
[[room]]
name = "yard"
outline = [
  [0, 0], # south-west
  [10, 0],
  [10, 8],
  [0, 8], # north-west
]
floor.start = [0, 0, 0] # low
floor.end = [0, 8, 1]

  [[room.things]] # the hero
  kind = "start"
  at = [5, 1.5]

  [[room.things]]
  kind = "brazier"
  at = [2, 6]

[[room]]
name = "hall"
outline = [[10, 0], [20, 0], [20, 8], [10, 8]]

[look] # after the rooms
fog = [0.02, 0, 0]"""
INLINE = """\
room = [
  # the only two
  { name = "yard", outline = [[0, 0], [10, 0], [10, 8], [0, 8]], things = [{ kind = "start", at = [5, 1] }] },
  { name = "hall", outline = [[10, 0], [20, 0], [20, 8], [10, 8]] },
]
"""  # noqa: E501


def changed_lines(before, after):
    lines = difflib.ndiff(before.splitlines(), after.splitlines())
    return [line for line in lines if line[0] in "+-"]


def test_a_value_changes_alone():
    edit = Edit(TYPED)
    edit.do(placing.set_field, [("room", 0)], "name", "court")
    edit.move([("room", 0, "things", 1)], (0, 1))
    assert edit.text == TYPED.replace("'yard'", '"court"').replace("[2.50,6]", "[2.50,7]")


def test_new_keys_and_things_go_where_a_person_would_put_them():
    edit = Edit(TYPED)
    edit.do(placing.set_field, [("room", 0)], "sky", True)
    edit.do(placing.turn, [("room", 0, "things", 0)], 45)
    edit.place("pillar", (7, 7))
    assert changed_lines(TYPED, edit.text) == [
        "+ sky = true",
        '-     { kind = "start", at = [5, 1.5] },  # faces north',
        '+     { kind = "start", at = [5, 1.5], facing = 45 },  # faces north',
        '+     { kind = "pillar", at = [7, 7] },',
    ]
    assert "sky = true\n# What stands in it\n" in edit.text


@pytest.mark.parametrize(
    ("thing", "by", "line"),
    [
        ((0, 0), 10, '{ kind = "start", at = [15, 1.5] }, # faces north'),
        ((1, 0), -10, '{ kind = "rubble", at = [5, 5] }, # from the roof'),
    ],
)
def test_a_thing_takes_its_comment_to_another_room(thing, by, line):
    edit = Edit(TYPED)
    edit.move([("room", thing[0], "things", thing[1])], (by, 0))
    assert f"    {line}\n]\n" in edit.text
    assert sorted(re.findall("#.*", edit.text)) == sorted(re.findall("#.*", TYPED))


def test_deleting_a_room_keeps_the_comments_round_it():
    edit = Edit(TYPED)
    edit.do(placing.delete, [("room", 0)])
    head = "# My castle\nversion = 1   # the format\n\n# The first room\n"
    assert edit.text == head + TYPED[TYPED.index("\n# ---- The east") :]


def test_undo_and_redo_give_back_each_text():
    edit, texts = Edit(TYPED), [TYPED]
    for x in (3, 4, 6):
        edit.place("pillar", (x, 4))
        texts.append(edit.text)
    for text in texts[::-1]:
        assert edit.text == text
        edit.document.undo()
    assert (edit.text, edit.document.undoable) == (TYPED, None)
    edit.document.redo()
    edit.document.redo()
    assert edit.text == texts[2]
    edit.place("rubble", (8, 2))
    assert edit.document.redoable is None


def test_any_name_is_written_so_that_it_reads_back():
    edit = Edit(TYPED)
    for name in ('a "b" \\ c', "[[room]]", "é\n'''\n[[room]]\n", "x\n[[room]]\n# y", "#"):
        edit.do(placing.set_field, [("room", 0)], "name", name)
        edit.place("pillar", (3, 3))
        assert tomllib.loads(edit.text) == edit.data
        assert edit.rooms[0]["name"] == name


@pytest.mark.parametrize("path", [p for p in SHIPPED if p.parent.name == "maps"], ids=str)
def test_moving_a_thing_of_a_shipped_map_changes_one_line(path):
    edit = Edit(text := path.read_text(encoding="utf-8"), path)
    edit.move([("room", 0, "things", 0)], (0.5, 0))
    assert len(changed_lines(text, edit.text)) == 2


points = st.tuples(st.integers(-4, 24), st.integers(-4, 12))
steps = st.tuples(st.sampled_from(range(8)), points, points, st.integers(0, 99))


@settings(max_examples=120)
@given(
    st.sampled_from([TYPED, SPELT_OUT, INLINE, TYPED.replace("\n", "\r\n", 9)]),
    st.lists(steps, min_size=1, max_size=8),
)
def test_the_text_always_says_the_data(text, steps):
    edit, has_deleted = Edit(text), False
    for action, first, second, pick in steps:
        plan = edit.plan
        every = [
            *(("room", i) for i in plan.plots),
            *(m.address for m in plan.marks([*plan.plots])),
        ]
        chosen = [every[pick % len(every)]] if every else []
        try:
            match action:
                case 0:
                    edit.do(rooms.add_room, [first, (second[0], first[1]), second, (pick % 9, 30)])
                case 1:
                    edit.place(["brazier", "torch", "door", "spire", "barrel"][pick % 5], first)
                case 2:
                    edit.move(chosen, first)
                case 3:
                    edit.do(placing.delete, chosen)
                    has_deleted = True
                case 4:
                    edit.do(copying.duplicate, chosen, first)
                case 5:
                    edit.do(placing.set_field, chosen, "height", pick + 1)
                case 6:
                    edit.do(placing.set_field, [()], "look", {"fog": [0, 0, pick]})
                case 7 if plan.plots:
                    edit.do(rooms.slope, pick % len(plan.plots), first, second)
        except UserError as error:
            assert "cannot be written" not in error.cause
        assert tomllib.loads(edit.text) == edit.data
    if not has_deleted:
        assert sorted(re.findall("#[^\r\n]*", edit.text)) == sorted(re.findall("#[^\r\n]*", text))


def test_the_comment_of_a_key_that_goes_stays_in_its_room():
    edit = Edit(TYPED.replace("4.50", "4.50 # tall\nvault = 2 # pointed"))
    edit.do(placing.set_field, [("room", 0)], "height", 3)
    edit.do(placing.set_field, [("room", 0)], "sky", True)
    yard = edit.text[: edit.text.index("# ---- The east")]
    assert "height = 3 # tall\n" in yard and "# pointed\n" in yard and "vault" not in yard
