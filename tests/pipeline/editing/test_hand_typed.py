"""TOML in all the ways that it is typed, and maps with mistakes."""

import contextlib
import random
import re
import tomllib

import pytest

from pipeline.addresses import value_at
from pipeline.editing import copying, placing, rooms
from pipeline.editing.rewriting import rewrite
from pipeline.editing.tables import is_same, with_value
from pipeline.toml_layout import Layout, comments
from tests.editing import MAPS, MISTAKES, Edit, addresses, spoilt
from yellowman.errors import UserError

MIXED = '''\
# head

spires = [ # s0
\t{at=[1,1]} # s1
\t, { 'at' = [2 , 2] } ,
]
look.fog = [0.02, 0, 0] # fog

# above yard
[[ "room" ]] # yard
\t'name' = """
[[room]]
# no comment ]"""
\toutline = [ # o0
\t\t[0, 0], [1_0, 0], # o1
\t\t[10, 8e0],
\t\t[0, +8] # o2
\t]
\t"floor" . start = [0, 0, 0] # low
\tfloor.end = [0, 8, 1]
\tthings = [
\t\t# above rubble
\t\t{ kind = "rubble", at = [8, 7] }, # by rubble

\t\t# apart

\t\t{ kind = "barrel", at = [1, 7] }, { kind = "barrel", at = [2, 1] } # by barrel
\t\t# last
\t] # after things
# under yard

[[room]]
name = 'a # b'
outline = [[10, 0], [20, 0], [20, 8], [10, 8],]

[room.floor] # ramp
start = [10, 0, 0]
end = [20, 0, 1]

# above pillar
[[room.things]] # by pillar
kind = "pillar" # in pillar
at = [15, 5]

[[room]]
name = "far"
outline = [[20, 0], [30, 0], [30, 8], [20, 8]]
things = [{ kind = "start", at = [25, 5] }] # one line
# end'''
HEADED = """\
room = [{ name = "yard", outline = [[0, 0], [10, 0], [10, 8], [0, 8]], things = [ # t0
  { kind = "start", at = [5, 1] }, # t1
] }, {name="b",outline=[[10,0],[20,0],[20,8],[10,8]],floor.start=[0,0,0],floor.end=[9,0,1]}]
[[spires]] # spire
at = [3, 3]
[look]
"""
GRID = 'game = "dungeon" # game\nslices = [\n  """\n  ####\n  #@%#\n  """, # ground\n]\n'
LEGENDS = [
    "",
    "legend = {} # mine\n",
    'legend = { "%" = { cube = "hard", texture = "glyphs" } } # mine\n',
    "legend.'%'.cube = 'hard' # mine\nlegend.'%'.texture = 'glyphs'",
    '[legend."%"] # mine\ncube = "hard"\ntexture = "glyphs"\n',
    '[legend]\n"%" = {cube="hard",texture="glyphs"} # mine\n" " = { cube = "bars" }\n',
]
TEXTS = [MIXED, MIXED.replace("\n", "\r\n", 30), HEADED, *(GRID + each for each in LEGENDS)]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_any_value_can_be_changed_to_any_other_or_removed(text):
    assert Layout(text).text() == text
    old = tomllib.loads(text)
    for address in addresses(old):
        was = value_at(old, address)
        for value in (None, 7, "a\n'''", [], {}, [{"k": 1}], {"k": [1]}):
            new = with_value(old, address, value)
            written = rewrite(text, old, new)
            assert is_same(tomllib.loads(written), new)
            is_table = isinstance(was, dict) and isinstance(address[-1], int)
            if not (is_table or (isinstance(was, list) and isinstance(was[0], dict))):
                assert sorted(comments(written)) == sorted(comments(text)), (address, value)


def test_a_thing_takes_its_comments_between_both_ways_of_listing():
    edit = Edit(MIXED)
    edit.move([("room", 0, "things", 0)], (10, 0))
    assert '# above rubble\n[[room.things]] # by rubble\nkind = "rubble"\n' in edit.text
    assert "\tthings = [\n\n\t\t# apart\n" in edit.text
    edit.move([("room", 1, "things", 0)], (-10, 0))
    lines = ["# above pillar", "# in pillar", '{ kind = "pillar", at = [5, 5] } # by pillar']
    assert "\n\t\t".join(lines) in edit.text


def test_neighbours_that_move_together_take_only_their_own_comments():
    room = '[[room]]\nname = "{}"\noutline = [[0, {}], [9, 0], [0, 0]]\nthings = [\n{}]\n'
    pair = '  # first\n  { kind = "barrel", at = [1, 1] },\n  { kind = "rubble", at = [2, 1] },\n'
    edit = Edit(room.format("a", 9, pair) + room.format("b", -9, ""))
    edit.move([("room", 0, "things", 0), ("room", 0, "things", 1)], (0, -2))
    assert comments(edit.text) == ["# first"]
    assert re.search(r'name = "b".*# first\s+\{ kind = "barrel"', edit.text, re.DOTALL)


def test_of_two_like_things_the_one_that_is_left_keeps_its_own_comment():
    room = '[[room]]\nname = "a"\noutline = [[0, 0], [9, 0], [9, 9]]\nthings = [\n{}]\n'
    first, second = (f'  {{ kind = "barrel", at = [5, 1] }}, # {n}\n' for n in (1, 2))
    edit = Edit(room.format(first + second))
    edit.do(placing.delete, [("room", 0, "things", 0)])
    assert edit.text == room.format(second)


def test_a_split_room_keeps_its_comments_and_its_things_keep_theirs():
    edit = Edit(MIXED)
    edit.do(rooms.add_corner, 0, 2, (4, 4))
    edit.do(rooms.split_rooms, [0])
    assert len(edit.rooms) == 4
    assert sorted(comments(edit.text)) == sorted(comments(MIXED))
    assert re.search(r'# above rubble\s+\{ kind = "rubble".*# by rubble', edit.text)
    assert '# above yard\n[[ "room" ]] # yard\n' in edit.text


@pytest.mark.parametrize("legend", LEGENDS)
def test_a_legend_is_kept_up_however_it_is_written(legend):
    edit = Edit(GRID + legend)
    edit.paint("soft", (0, 0, 0), texture="glyphs")
    edit.paint("bars", (0, 1, 2), (0, 0, 3))
    edit.take(edit.slices.with_slice(0))
    assert tomllib.loads(edit.text) == edit.data
    assert edit.slices.meaning((1, 0, 0)) == {"cube": "soft", "texture": "glyphs"}
    assert edit.slices.meaning((1, 0, 3)) == {"cube": "bars"}
    assert comments(edit.text) == comments(GRID + legend)
    assert '\n  """, # ground' in edit.text


def test_a_mistake_is_not_written_over():
    for text in ("room = 3", '[room]\nname = "one bracket"'):
        with pytest.raises(UserError, match="`room` in the file is not a list"):
            Edit(text).do(rooms.add_room, [(0, 0), (4, 0), (4, 4)])
    with pytest.raises(UserError, match="`things` in the file is not a list"):
        Edit('[[room]]\noutline = [[0, 0], [9, 0], [9, 9]]\nthings = "x"').place("barrel", (6, 2))
    with pytest.raises(UserError, match="`slices` in the file is not all text"):
        Edit('game = "dungeon"\nslices = ["#", ["##"]]').paint("air", (0, 0, 0))
    with pytest.raises(UserError, match="legend has no '%'"):
        Edit(GRID).slices.move([(0, 1, 2)], 0, 1)
    with pytest.raises(UserError, match="digits"):
        Edit("version = " + "9" * 5000)


def test_a_misspelt_key_of_the_legend_outlives_a_turn():
    edit = Edit(GRID + '[legend]\n"%" = { cube = "stairs", textur = "glyphs" }\n')
    edit.take(edit.slices.turn([(0, 1, 2)], 90))
    assert edit.slices.meaning((0, 1, 2))["textur"] == "glyphs"


def operate(edit, dice):
    """One operation that deletes nothing."""
    plan = edit.plan
    every = [*(("room", n) for n in plan.plots), *(it.address for it in plan.marks([*plan.plots]))]
    chosen = dice.sample(every, min(len(every), dice.randint(1, 3)))
    a, b, c, d = ((dice.randint(-2, 22), dice.randint(-2, 12)) for _ in range(4))
    index = dice.choice([*plan.plots] or [None])
    match dice.randrange(8):
        case 0:
            edit.do(rooms.add_room, [a, b, c, d])
        case 1:
            edit.place(dice.choice(edit.catalogue.entries[:12]).name, a)
        case 2:
            edit.move(chosen, (a[0] - 10, a[1] // 4))
        case 3:
            edit.do(copying.duplicate, chosen, a)
        case 4:
            edit.do(placing.turn, chosen, 45)
        case 5:
            name = dice.choice(["name", "floor", "sky", "height"])
            edit.do(placing.set_field, chosen, name, dice.choice(MISTAKES[:7]))
        case 6 if index is not None:
            edit.do(rooms.slope, index, a, b)
        case 7 if index is not None and plan.plots[index].corners:
            edit.take(rooms.split_rooms(plan.of(rooms.add_corner(plan, index, 0, a)), [index]))


@pytest.mark.soak
def test_an_operation_gives_right_text_with_every_comment_or_a_refusal(soak):
    texts = [*TEXTS[:3], (MAPS / "templates/alley.toml").read_text()]
    for seed in range(3000 if soak else 80):
        dice = random.Random(seed)
        text = spoilt(dice.choice(texts), dice) if seed % 2 else dice.choice(texts)
        edit, refusals = None, []
        with contextlib.suppress(UserError):
            edit = Edit(text)
        for _ in range(10 if edit and not edit.catalogue.is_grid else 0):
            try:
                operate(edit, dice)
            except UserError as error:
                refusals.append(error.cause)
            assert is_same(tomllib.loads(edit.text), edit.data), seed
            if len(re.findall("start'?\"", text)) < 2:  # A new start takes the place of them all.
                assert sorted(comments(edit.text)) == sorted(comments(text)), seed
        assert not [each for each in refusals if "cannot be written" in each], seed
