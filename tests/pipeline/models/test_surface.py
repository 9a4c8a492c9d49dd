import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.cli import main
from pipeline.formats.bam import read_bam
from pipeline.formats.tri import TriModel
from pipeline.models.surface import orient
from tests.solids import BOX_CORNERS, BOX_TRIANGLES, torus, tri_text, volume


def oriented(vertices, triangles, first_index=0):
    lines = np.arange(len(triangles)) + 100
    return orient(TriModel(np.array(vertices, float), np.array(triangles), lines, first_index))


def report(capsys, *arguments):
    with pytest.raises(SystemExit) as end:
        main(["model", *map(str, arguments), "--json"])
    return end.value.code or json.loads(capsys.readouterr().out)


@given(st.integers(3, 9), st.integers(3, 9), st.integers(0, 2**32))
def test_any_winding_of_a_torus_beside_a_box_comes_out_facing_outwards(around, across, seed):
    ring, ring_triangles = torus(around, across)
    vertices = np.concatenate([ring, BOX_CORNERS + 50])
    triangles = np.concatenate([ring_triangles, BOX_TRIANGLES + len(ring)])
    random = np.random.default_rng(seed)
    surface = oriented(vertices, random.permuted(random.permutation(triangles), axis=1))
    assert (surface.closed, surface.genus, surface.warnings) == (True, 1, ())
    assert surface.volume == pytest.approx(volume(ring, ring_triangles) + 1)
    assert volume(vertices, surface.triangles) == pytest.approx(surface.volume)


def test_an_open_box_far_from_the_origin_still_faces_outwards():
    for shift in (-100, 100):
        surface = oriented(BOX_CORNERS + shift, BOX_TRIANGLES[2:, ::-1], first_index=1)
        assert np.array_equal(surface.triangles, BOX_TRIANGLES[2:])
        assert (surface.closed, surface.genus, surface.volume) == (False, None, None)
        assert "1-2 (line 102), 1-4 (line 108), 2-3 (line 104), 3-4" in surface.warnings[0]


def test_boxes_that_touch_at_a_corner_have_no_handle():
    second = np.where(BOX_TRIANGLES == 0, 6, BOX_TRIANGLES + 7)
    surface = oriented([*BOX_CORNERS, *BOX_CORNERS[1:] + 1], [*BOX_TRIANGLES, *second])
    assert (surface.genus, surface.volume) == (0, pytest.approx(2))


def test_spare_vertices_and_collapsed_triangles_are_named_and_change_nothing():
    surface = oriented([*BOX_CORNERS, (5, 5, 5)], [*BOX_TRIANGLES, (1, 1, 2)])
    assert (surface.closed, surface.genus, len(surface.triangles)) == (True, 0, 12)
    assert [warning.split(": ")[1] for warning in surface.warnings] == ["line 112.", "8."]


def test_a_heap_of_faults_gives_a_short_report():
    vertices = np.random.default_rng(0).random((3000, 3))
    warnings = oriented(vertices, np.arange(3000).reshape(-1, 3)).warnings
    assert len(warnings) == 13
    assert "988 more holes" in warnings[-1]


@pytest.mark.parametrize(
    ("name", "genus", "size"),
    [
        ("cube_mixed_winding", 0, 1),
        ("cube_inside_out", 0, 1),
        ("cube_one_line", 0, 1),
        ("cube_notepad", 0, 1),
        ("cube_from_one", 0, 1),
        ("two_cubes", 0, 2),
        ("ring", 1, 20.785),
    ],
)
def test_sound_samples(shared, capsys, tmp_path, name, genus, size):
    found = report(capsys, shared / "tri" / f"{name}.tri", "-o", tmp_path / "out.bam")
    assert (found["closed"], found["genus"], found["warnings"]) == (True, genus, [])
    (mesh,) = read_bam(tmp_path / "out.bam")[0].meshes
    assert [found["volume"], volume(mesh.positions, mesh.triangles)] == pytest.approx(
        [size, size], abs=1e-3
    )


@pytest.mark.parametrize(
    ("name", "words", "drawn"),
    [
        ("cube_open", "1-3 (line 11), 1-5 (line 16), 3-7 (line 17), 5-7 (line 14)", 10),
        ("cube_with_fin", "Edge 0-1 has three triangles", 14),
        ("moebius", "cannot be oriented", 10),
    ],
)
def test_faulty_samples_build_with_a_warning(shared, capsys, tmp_path, name, words, drawn):
    found = report(capsys, shared / "tri" / f"{name}.tri", "-o", tmp_path / "out.bam")
    assert not found["closed"]
    assert any(words in warning for warning in found["warnings"])
    assert len(read_bam(tmp_path / "out.bam")[0].meshes[0].triangles) == drawn


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cube_bad_index", "line 22: index 30 is not one of the 8 vertices"),
        ("cube_wrong_count", "line 1: promises 9 vertices and 8 follow"),
    ],
)
def test_broken_samples_leave_the_output_alone(shared, capsys, tmp_path, name, words):
    out = tmp_path / "out.bam"
    out.write_text("before")
    assert words in report(capsys, shared / "tri" / f"{name}.tri", "-o", out)
    assert out.read_text() == "before"


def test_the_command_reports_in_words_and_never_overwrites_its_input(python, tmp_path):
    path = tmp_path / "box.tri"
    path.write_text(text := tri_text(triangles=BOX_TRIANGLES[1:]))
    done = python("-m", "pipeline", "model", path)
    assert "8 vertices, 11 triangles, not closed" in done.stdout
    assert "has a hole" in done.stderr
    assert python("-m", "pipeline", "model", path, "-o", path, check=False).returncode
    assert path.read_text() == text
