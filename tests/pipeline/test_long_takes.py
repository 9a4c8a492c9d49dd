"""Long files are worked on in blocks and batches, whose edges must not show."""

import numpy as np
import pytest

from benchmarks.captures import gait, write_amc, write_bvh, write_glb
from pipeline import files
from pipeline.convert import Options, encode, load_target, retarget_take
from pipeline.formats.bvh import bvh_bytes, read_bvh
from pipeline.formats.tri import read_tri
from pipeline.motion import clip as clips
from pipeline.motion import rotations as rot
from pipeline.motion.humanoid import REFERENCE
from pipeline.takes import read_clips
from yellowman.errors import UserError


@pytest.fixture(scope="module")
def walk():
    return gait("walk", 60, seconds=1.0, cycles=2, turn=180)


@pytest.fixture
def make_all_long(monkeypatch):
    def patch():
        monkeypatch.setattr(files, "BLOCK_BYTES", 30_000)
        monkeypatch.setattr(clips, "_BATCH_POSES", 2000)
        monkeypatch.setattr(clips, "_MOST_IN_DOUBLE", 100)

    return patch


@pytest.mark.parametrize(
    "kind, write", [("bvh", write_bvh), ("amc", write_amc), ("glb", write_glb)]
)
def test_a_long_take_gives_what_a_short_one_does(tmp_path, walk, make_all_long, kind, write):
    take = write(tmp_path / f"take.{kind}", walk, 4)
    target = load_target(write_bvh(tmp_path / "rig.bvh", walk))

    def converted():
        (source,), _ = read_clips(take)
        results = [source]
        animations = retarget_take(take, target, Options(fps=50, mirror=True))
        for suffix in (".bvh", ".glb"):
            (out := tmp_path / f"out{suffix}").write_bytes(encode(animations, target, suffix))
            results += read_clips(out)[0]
        return results

    short = converted()
    make_all_long()
    for got, wanted in zip(converted(), short, strict=True):
        assert (got.rotations.dtype, wanted.rotations.dtype) == (np.float32, np.float64)
        np.testing.assert_allclose(got.rotations, wanted.rotations, atol=1e-4)
        size = np.ptp(wanted.skeleton.rest_positions)
        np.testing.assert_allclose(got.world.positions, wanted.world.positions, atol=1e-4 * size)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("kind, write", [("bvh", write_bvh), ("amc", write_amc)])
def test_a_late_fault_is_blamed_on_its_line(tmp_path, walk, make_all_long, kind, write, ending):
    take = write(tmp_path / f"take.{kind}", walk, 2)
    lines = take.read_bytes().splitlines()
    lines[-5] += b"x"
    take.write_bytes(ending.join(lines))
    make_all_long()
    with pytest.raises(UserError, match="not a usable number") as caught:
        read_clips(take)
    assert caught.value.line == len(lines) - 4


def test_angles_run_on_across_batches(tmp_path, make_all_long):
    clip = clips.rest_clip(REFERENCE, frames=600)
    clip.rotations[:] = rot.about(rot.unit([1, 0.1, 0.05]), np.linspace(0, 25, 600))[:, None]
    whole = bvh_bytes(clip)
    make_all_long()
    (path := tmp_path / "tumble.bvh").write_bytes(bvh_bytes(clip))
    rows = [np.loadtxt(text.splitlines()[-600:]) for text in (path.read_bytes(), whole)]
    np.testing.assert_allclose(*rows, atol=2e-6)
    assert np.abs(np.diff(rows[0], axis=0)).max() < 90
    assert rot.angle_between(read_bvh(path).clip.rotations, clip.rotations).max() < 1e-5


def test_a_late_fault_in_a_large_model_is_blamed_on_its_line(tmp_path):
    (path := tmp_path / "large.tri").write_text(
        "70001\n" + "0.125 0.25 0.5 # a\n" * 70_000 + "1 2x 3"
    )
    with pytest.raises(UserError, match="'2x' is not a number") as caught:
        read_tri(path)
    assert caught.value.line == 70_002
