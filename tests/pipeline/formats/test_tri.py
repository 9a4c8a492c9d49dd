import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.formats import tri
from pipeline.models.surface import load_surface
from tests.solids import BOX_CORNERS, BOX_TRIANGLES, tri_text
from yellowman.errors import UserError

BOX = tri_text()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("tri") / "modèle.TRI"

    def save(text):
        path.write_bytes(text.encode())
        return path

    return save


def with_line(number, text):
    lines = BOX.splitlines()
    lines[number - 1] = text
    return "\n".join(lines)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + BOX.replace("\n", "\r\n"),
        BOX.replace("\n", "\r"),
        BOX.replace(" ", "\t").replace("\n", "\n\n").rstrip(),
        BOX.replace("\n", " "),
        BOX.replace(" ", "\n"),
        BOX.replace(" ", ","),
        BOX.replace(" ", ", ", 5).replace(" ", ","),
        with_line(3, "1, 0,0"),
        with_line(3, "+1. −0 .0e3"),
        BOX.replace(" ", ";"),
        "# 3 côtés\n" + BOX.replace("\n", " // 1,5\n"),
        tri_text(per_line=2),
        tri_text(triangles=BOX_TRIANGLES + 1),
    ],
)
def test_a_box_is_the_same_however_it_is_typed(saved, text):
    model = tri.read_tri(saved(text))
    assert np.array_equal(model.vertices, BOX_CORNERS)
    assert np.array_equal(model.triangles, BOX_TRIANGLES)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# nothing\n", None, "no numbers"),
        (with_line(1, "7"), 1, "promises 7 vertices and 8 follow"),
        (with_line(1, "1000000000"), 1, "promises 1000000000 vertices and 8 follow"),
        (with_line(1, "-8"), 1, "count of vertices is -8"),
        (with_line(10, "13"), 10, "promises 13 triangles and 12 follow"),
        (with_line(10, "11"), 10, "promises 11 triangles and 12 follow"),
        (BOX.replace("\n", " ") + "4", 1, "37 numbers follow, not 36"),
        (BOX.split("12\n")[0], None, "ends after its vertices"),
        (with_line(3, "1 0"), 3, "a vertex is 3 numbers, but this line has 2"),
        (BOX.replace("1 0 0\n1 1 0", "1 0\n0 1 1 0"), 3, "this line has 2"),
        (with_line(12, "0 1 2 3"), 12, "a triangle is 3 indices, but this line has 4"),
        (with_line(3, "0,5 0 0"), 3, "decimal point"),
        (with_line(3, "nan 0 0"), 3, "'nan' is not a number"),
        (with_line(3, "1_0 0 0"), 3, "not a number"),
        (with_line(3, "1e999 0 0"), 3, "over the limit"),
        (with_line(12, "0 1 8"), 12, "index 8 is not one of the 8 vertices"),
        (with_line(12, "0 1 -1"), 12, "index -1"),
        (with_line(12, "0 1 2.5"), 12, "index 2.5"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(saved, text, line, words):
    with pytest.raises(UserError, match=words) as refusal:
        tri.read_tri(saved(text))
    assert (refusal.value.path.name, refusal.value.line) == ("modèle.TRI", line)


def test_too_many_numbers_are_refused(saved, monkeypatch):
    monkeypatch.setattr(tri, "MAX_NUMBERS", 50)
    with pytest.raises(UserError, match="limit of 50 numbers"):
        tri.read_tri(saved(BOX))


@given(st.lists(st.floats(-1e9, 1e9), min_size=24, max_size=24))
def test_numbers_come_back_exactly(saved, numbers):
    vertices = np.reshape(numbers, (8, 3))
    assert np.array_equal(tri.read_tri(saved(tri_text(vertices))).vertices, vertices)


@given(st.lists(st.tuples(st.integers(0, len(BOX)), st.text("0123789 \n,.-e#", max_size=2))))
def test_a_mistyped_file_is_refused_or_gives_a_usable_surface(saved, slips):
    text = BOX
    for at, typed in slips[:3]:
        text = text[:at] + typed + text[at + 1 :]
    with contextlib.suppress(UserError):
        surface = load_surface(saved(text))
        assert np.isfinite(surface.vertices[surface.triangles]).all()
        assert surface.closed or surface.warnings
