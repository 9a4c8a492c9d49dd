"""A mistake in any TOML source is named by file, line, cause and remedy."""

import itertools
import re
import tomllib

import msgspec
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.editing.tables import with_value
from pipeline.formats.joint_map import read_joint_map
from pipeline.levels import grid_schema, schema
from pipeline.levels.source import Header, Source, games, read_look
from pipeline.mistakes.lines import line_of
from pipeline.motion.keyed import load_keyed
from pipeline.motion.mapping import map_joints
from pipeline.targets import load_target
from pipeline.verbs.asset import asset_bytes
from pipeline.verbs.compile import compile_verb
from pipeline.verbs.definition import read_definition
from tests.drafts import problems
from tests.sources import READERS, STORED, copy_of_samples, read_as, sample
from yellowman.errors import UserError

STICK, ROOMS, CUBES, ALTAR = "stick/character.toml", "rooms.toml", "cubes.toml", "props/altar.toml"
NOD, SWAY, VERB = "nod.toml", "sway.toml", "agree.toml"


@pytest.fixture
def folder(tmp_path):
    return copy_of_samples(tmp_path)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        (ROOMS, "vault = 2", "vault = 2,5", "decimal comma"),
        (ROOMS, "width = 1.6", "width = 1,6", "decimal comma"),
        (ROOMS, "height = 2.6", "height = 2,6", "decimal comma"),
        (ROOMS, "[1.5, 11]", "[1,5, 11]", "Decimals have a point"),
        (ROOMS, "vault = 2", 'vault = "2,5"', "without quotes and with a point"),
        (ROOMS, '"yard"', "“yard”", "curly quotes"),
        (ROOMS, '"yard"', '"yard”', "curly quotes"),
        (ROOMS, '"yard"', '"yard', "quote that is not closed"),
        (ROOMS, '"yard"', "'yard", "never closed"),
        (ROOMS, '"yard"', "yard", "text without quotes"),
        (ROOMS, "sky = true", "sky = True", "in lower case"),
        (ROOMS, "sky = true", "sky =", "no value"),
        (ROOMS, "sky = true", "sky: true", "`name = value`"),
        (ROOMS, "sky = true", "sky\xa0= true", "invisible no-break space"),
        (ROOMS, "sky = true", "sky = true\rbays = 2", "line ends of an old Mac"),
        (ROOMS, "sky = true", "// open", "Begin it with #"),
        (ROOMS, "sky = true", "<<<<<<< HEAD", "merge"),
        (ROOMS, "sky = true", 'name = "court"', "already set"),
        (ROOMS, "sky = true", "tint = #ff0000", "colour without quotes"),
        (ROOMS, "sky = true", 'tint = "red"', 'a colour like "#ffc61a"'),
        (ROOMS, "sky = true", 'look = "night"', "Move it to the top"),
        (ROOMS, "vault = 2", "vault = .5", "0.5"),
        (ROOMS, "vault = 2", "vault = 2 m", "unit"),
        (ROOMS, "vault = 2", "Vault = 2", "Did you mean `vault`?"),
        (ROOMS, "vault = 2", "vault = nan", "is nan. Make it a number from 0.05 to 100."),
        (ROOMS, "vault = 2", "vault = 1e999", "is inf"),
        (ROOMS, "vault = 2", "vault = 0x" + "f" * 5000, "18 digits"),
        (ROOMS, "vault = 2", "vault = " + "9" * 5000, "18 digits"),
        (ROOMS, "vault = 2", "vault = " + "[" * 5000, "40 deep"),
        (ROOMS, "vault = 2", "vault" + ".a" * 100_000 + " = 2", "40 deep"),
        (ROOMS, "[4, 10]", "(4, 10)", "round brackets"),
        (ROOMS, "[4, 10] }", "[4, 10], }", "no last comma"),
        (ROOMS, "[4, 10]", "[4 10]", "lacks a comma"),
        (ROOMS, "[4, 10]", "[4, 10], scale = 0", "`scale` in entry 2 of `things` is 0"),
        (ROOMS, ", at = [4, 10]", "", "`at` in entry 2 of `things` is missing"),
        (ROOMS, "[4, 10]", "[40, 10]", "outside its outline"),
        (ROOMS, "[4, 10]", "[4, 10], grid = [4, 1]", "at (8, 10) that is outside"),
        (ROOMS, '"altar"', '"alter"', "Did you mean 'altar'?"),
        (ROOMS, '"chapelle été"', '"yard"', "is there twice"),
        (ROOMS, "[6, 6], [0, 6]", "[6, 8], [0, 8]", "overlaps 'chapelle été'"),
        (ROOMS, "[6, 12], [0, 12]", "[3, 8], [0, 12]", "not convex"),
        (ROOMS, "at = [3, 6]", "at = [3, 0]", "no room within"),
        (ROOMS, "vault = 2", 'walls = "jam"', "Use one of"),
        (ROOMS, '"keep"', '"os.path"', "Set `game` to one of"),
        (ROOMS, "gloom = [0.1, 0.2, 0.3]", 'sky = "os:abort"', "`look.sky` is not a known key"),
        (CUBES, "@.o%#", "@?o%#", "unknown '?'"),
        (CUBES, "bbbbb", "bbbbb.", "6 columns"),
        (CUBES, '"hard"', '"hart"', "Did you mean `hard`?"),
        (CUBES, '"The store"', "5", "Make it text in quotes"),
        (ALTAR, "sides = 4", "sides = 4.5", "a whole number from 3 to 64"),
        (ALTAR, "sides = 4", 'growth = "os:abort"', "must be one of"),
        (STICK, '"spike.tri"', r'"parts\spike.tri"', "with / for"),
        (STICK, '"spike.tri"', r'"C:\Users\spike.tri"', "with / for"),
        (STICK, '"spike.tri"', r'"parts\foot.tri"', "Write the path with /"),
        (STICK, '"spike.tri"', '"spoke.tri"', "Did you mean `spike.tri`?"),
        (STICK, 'joints = "Head"', 'joints = "head"', "Did you mean `Head`?"),
        (STICK, 'Head = { parent = "Spine"', 'Head = { parent = "Neck"', "listed above"),
        (STICK, "Head = {", "Tête = {", 'key in "quotes"'),
        (STICK, "scale = 0.3", "scale = -inf", "`scale` in entry 1 of `parts` is -inf"),
        (STICK, "scale = 0.3", "scale = [1, 2]", "must be one number or three"),
        (STICK, "[joints]", "[joints", "header"),
        (NOD, '"50%"', "50%", "share in quotes"),
        (NOD, '"50%"', '"half"', 'Make it a number, or a share like "25%".'),
        (NOD, '"50%"', "50", "outside the clip"),
        (NOD, "head = { bend = 20 }", "loop = true", "Move it to the top"),
        (NOD, "head = { bend = 20 }", 'pose = "wolk"', "Did you mean `walk`?"),
        (NOD, "head = { bend = 20 }", 'pose = "../walk"', "in the same folder"),
        (NOD, "head = { bend = 20 }", "left_foot.forward = 2", "beyond the leg's reach"),
        (SWAY, '"Head"', '"Heed"', "Did you mean `Head`?"),
        (SWAY, "[[wave]]", "[wave]", "[[two brackets]]"),
        (VERB, '"once"', '"Once"', "Did you mean `once`?"),
        (VERB, "zeal", '"zeal!"', "one word"),
        (VERB, '"nod.toml"', '"not.toml"', "no file matches"),
        ("joints.toml", "Head", "Heed", "Did you mean `Head`?"),
        ("takes.toml", '"ours"', '"../ours"', "plain name"),
        ("takes.toml", '"empty take.bvh"', '"/empty.bvh"', "plain name"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_mistake_is_named_at_its_line(folder, name, old, new, words):
    text = sample(name)
    with pytest.raises(UserError, match=re.escape(words)) as caught:
        read_as(folder, name, text.replace(old, new, 1).replace("\n", "\r\n"))
    error = caught.value
    assert (error.path, error.line) == (folder / name, text[: text.index(old)].count("\n") + 1)
    assert len(error.cause) < 400


def test_a_flood_of_dotted_keys_is_refused_before_it_is_parsed(folder):
    flood = "".join(f"key{number}{'.a' * 21} = 1\n" for number in range(10_001))
    with pytest.raises(UserError, match="line 10001: has over 200,000 parts"):
        read_as(folder, ROOMS, flood)


def test_a_bracket_that_is_never_closed_is_named_where_it_opens(folder):
    with pytest.raises(UserError, match="line 16: has a bracket"):
        read_as(folder, ROOMS, sample(ROOMS).removesuffix("]\n"))


def test_a_mistake_that_is_borrowed_is_named_in_its_own_file(folder):
    (folder / "bad.toml").write_text(sample(SWAY).replace("Head", "Tail"))
    with pytest.raises(UserError, match=r"bad\.toml, line 6: moves the joint 'Tail'"):
        read_as(folder, SWAY, 'like = "bad"')


def test_what_only_a_take_shows_to_be_wrong_is_named_at_its_line(folder):
    stick = load_target(STORED / "stick")
    with pytest.raises(UserError, match=r"agree\.toml, line 4: agree says then = 'move'"):
        asset_bytes(stick, [compile_verb(read_definition(folder / VERB), stick.rig)])
    (folder / VERB).write_text(sample(VERB).replace("= 9", "= 900"))
    with pytest.raises(UserError, match=r"agree\.toml, line 9: the keytime lowest"):
        compile_verb(read_definition(folder / VERB), stick.rig)
    for part, words in (("frames = [0, 900]", "lies outside"), ("animation = 'x'", "no animation")):
        (folder / VERB).write_text(f"kind = 'once'\n[[example]]\ntake = '{NOD}'\n{part}")
        with pytest.raises(UserError, match=rf"agree\.toml, line 4: .*nod\.toml: .*{words}"):
            compile_verb(read_definition(folder / VERB), stick.rig)
    with pytest.raises(UserError, match=r"'bassin', which .*joints\.toml, line 4\."):
        map_joints(load_keyed(STORED / NOD), read_joint_map(STORED / "joints.toml"))


def test_the_editor_gives_the_same_cause():
    (problem,) = problems(sample(ROOMS).replace("facing", "facin"), STORED / ROOMS)
    assert problem.cause.endswith("entry 1 of `things` is not a known key. Did you mean `facing`?")


def test_every_number_of_a_map_has_bounds():
    """A map is read key by key for the editor, so only its bounds keep NaN out."""
    kinds = [Source(STORED, read_look(game), {}).thing_type() for game in games()]
    own = schema.RoomText, schema.Spire, schema.Prop, grid_schema.LampText, Header
    text = msgspec.json.encode(msgspec.json.schema_components([*kinds, *own])[1]).decode()
    numbers = re.findall(r'\{[^{}]*"type":"number"[^{}]*', text)
    assert len(numbers) > 50
    assert all("inimum" in each and "aximum" in each for each in numbers)


KEYS = st.sampled_from(["a", "b", "é #", "a.b", "]", "0"])
TABLES = st.dictionaries(
    KEYS,
    st.recursive(
        st.none(), lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner)
    ),
    min_size=1,
)


def addresses(value, address=()):
    yield address
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from addresses(value[step], (*address, step))


@given(TABLES, st.sampled_from(["\n", "\r\n", ' # "[x] = {\n\n']), st.booleans())
def test_each_value_is_found_on_its_line(table, ending, is_tall):
    numbers, found = itertools.count(1000), {}

    def numbered(value, address):
        if isinstance(value, dict):
            return {key: numbered(each, (*address, key)) for key, each in value.items()}
        if isinstance(value, list):
            return [numbered(each, (*address, index)) for index, each in enumerate(value)]
        return found.setdefault(address, next(numbers))

    data = numbered(table, ())
    text = tomlkit.dumps(data).replace("[1", "[\n1" if is_tall else "[1").replace("\n", ending)
    assert tomllib.loads(text) == data
    for address, number in found.items():
        assert str(number) in text.split("\n")[line_of(text, address) - 1]


VALUES = st.recursive(
    st.floats() | st.integers(-3, 70) | st.booleans() | st.text(max_size=3) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("at"), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return {name: copy_of_samples(tmp_path_factory.mktemp("sample")) for name in READERS}


def read_or_refuse(folder, name, text):
    try:
        read_as(folder, name, text)
    except UserError as error:
        assert error.path and "$" not in error.cause.replace("'$", "")
        assert error.line is None or 1 <= error.line <= text.count("\n") + 1


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=20)
@given(data=st.data())
def test_any_value_anywhere_is_read_or_refused(samples, name, data):
    table = tomllib.loads(sample(name))
    address = data.draw(st.sampled_from(list(addresses(table))[1:]))
    changed = with_value(table, address, data.draw(st.none() | VALUES))
    read_or_refuse(samples[name], name, tomlkit.dumps(changed))


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=20)
@given(st.floats(0, 1), st.integers(0, 9), st.text("[]{}=,.#\"'\\\n\r\0 é9-", max_size=4))
def test_any_slip_of_the_hand_is_read_or_refused(samples, name, place, lost, typed):
    text = sample(name)
    start = round(place * len(text))
    read_or_refuse(samples[name], name, text[:start] + typed + text[start + lost :])
