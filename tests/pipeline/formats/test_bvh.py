import itertools
import tracemalloc
import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from pipeline.files import BLOCK_BYTES
from pipeline.formats.bvh import bvh_bytes, read_bvh
from pipeline.formats.numbers import read_rows
from pipeline.motion import rotations as rot
from pipeline.motion.clip import rest_clip
from tests.text_takes import ARM
from yellowman.errors import UserError

ORDERS = ["".join(order) for order in itertools.permutations("XYZ")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("bvh") / "prisé 1.BVH"

    def reading(text, *more):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_bvh(path, *more)

    return reading


@pytest.mark.parametrize(
    "text",
    [
        ARM,
        ARM.lower(),
        ARM.upper(),
        ARM.replace("\n{", " {").replace("\n  {", "{"),
        ARM[: ARM.index("MOTION")].replace("\n", " ") + ARM[ARM.index("MOTION") :],
        "# exported\n" + ARM.replace("  JOINT", "// note\n  JOINT"),
        ARM.replace("Frames: ", "Frames:").replace("Time: 0.04", "Time : 4e-2"),
        ARM.replace(" 90 ", " +.9E+002 ").replace("1 2 3", "1. 2.0 3e0"),
        ARM.replace("Frames: 2", "Frames 2.0").replace("Frame Time:", "FrameTime ="),
    ],
)
def test_however_it_was_saved(read, text):
    clip = read(text).clip
    assert (clip.name, clip.frame_time) == ("prisé 1", 0.04)
    assert np.allclose(clip.world.positions[:, 1], [[1, 12, 3], [-9, 2, 3]])
    assert np.allclose(clip.rotations[1, 1], Rotation.from_euler("x", 45.5, True).as_quat())
    assert clip.skeleton.tips[1].tolist() == [0, 5, 0]


@pytest.mark.parametrize(
    "name", ["Bip01 L Arm", "mixamorig:Arm", "arm.L", "Head_End", "End", "Motion", "Épaule #2"]
)
def test_names_are_kept(read, name):
    first = read(ARM.replace("Arm", name))
    assert first.clip.skeleton.names == ("Hips", name)
    assert read(bvh_bytes(first.clip, first.joints)).joints == first.joints


@given(st.lists(st.text("a #/{}\0\x1a\n\xa0é2", max_size=4), min_size=2, max_size=2))
def test_no_name_breaks_the_file_that_we_write(read, names):
    clip = read(ARM).clip
    renamed = replace(clip, skeleton=replace(clip.skeleton, names=tuple(names)))
    assert np.allclose(read(bvh_bytes(renamed)).clip.world.positions, clip.world.positions)


def test_a_lone_hash_is_a_comment_even_against_a_brace(read):
    """Taken for a name, it would be lost when written on a line of its own."""
    assert read(ARM.replace("JOINT Arm", "JOINT Arm #{ was Limb }")).joints == read(ARM).joints


def test_a_repeated_name_is_numbered_only_inside(read):
    first = read(ARM.replace("Arm", "Hips"))
    assert first.clip.skeleton.names == ("Hips", "Hips_2")
    assert b"JOINT Hips\n" in bvh_bytes(first.clip, first.joints)


@pytest.mark.parametrize(
    ("offset", "written", "meant"),
    [
        ("0 0 0", "0 7 0", 7),
        ("0 10 0", "0 7 0", 7),
        ("0 10 0", "0 0 0", 10),
        ("0 10 0", "0 1e-4 0", 10),
        ("0 10 0", "0 -1 0", 9),
    ],
)
def test_position_channels_below_the_root(read, offset, written, meant):
    text = ARM.replace("0 10 0", offset).replace("3 Zrot", "6 Xposition Yposition Zposition Zrot")
    rows = f"0 0 0 0 0 0 {written} 0 0 0\n" * 2
    clip = read(text[: text.index("1 2 3")] + rows).clip
    assert np.allclose(clip.skeleton.offsets[1], [0, meant, 0], atol=1e-3)
    assert np.allclose(clip.world.positions[:, 1], [0, meant, 0], atol=1e-3)


def test_a_scale_that_would_move_a_joint_is_refused(read):
    text = ARM.replace("6 Xp", "7 Yscale Xp").replace("3 Zrot", "4 Xscale Zrot")
    text = text[: text.index("1 2 3")] + "0 1 2 3 0 0 0 5 0 0 0\n\n1.001 1 2 3 90 0 0 5 0 45.5 0"
    assert np.array_equal(read(text).clip.world.positions, read(ARM).clip.world.positions)
    with pytest.raises(UserError, match=r"line 21: the Yscale of Hips is 1\.3"):
        read(text.replace("1.001", "1.3"))


def test_one_frame_no_frames_and_two_roots(read):
    one = ARM[: ARM.rindex("1 2 3")].replace("Frames: 2", "Frames: 1").replace("0.04", "0")
    assert len(read(one).clip) == 1
    rig = ARM[: ARM.index("MOTION")]
    assert len(read(rig).clip) == len(read(rig + "MOTION\nFrames: 0\nFrame Time: 1").clip) == 0
    both = read(rig + "ROOT Prop { OFFSET 1 0 0 CHANNELS 1 Xposition }").clip.skeleton
    assert (both.names, both.parents.tolist()) == (("World", "Hips", "Arm", "Prop"), [-1, 0, 1, 0])


@pytest.mark.parametrize("stated", ["0", "30", "-1", "nan"])
def test_an_impossible_frame_time_can_be_corrected(read, stated):
    with pytest.raises(UserError, match=r"line 18: Frame Time .* --source-fps"):
        read(ARM.replace("0.04", stated))
    assert read(ARM.replace("0.04", stated), 50).clip.frame_time == 0.02


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Frames: 2", "Frames: 1000000000", "line 17: Frames must be a whole number up to"),
        ("Frames: 2", "Frames: 2000000", "line 17: Frames promises 2000000 rows, and 2 follow"),
        ("Frames: 2", "Frames: 1", "line 17: .* write 'Frames: 2'"),
        ("45.5 0", "45.5", "line 20: this row has 8 numbers, but there are 9"),
        ("45.5 0", "45.5 0 0", "line 20: this row has 10"),
        ("45.5", "45,5", "line 20: .* decimal point"),
        ("45.5 0", "45.5,0", "line 20: .* only numbers and spaces"),
        ("45.5", "nan", "line 20: 'nan' is not a usable number"),
        ("45.5", "-1.#IND00", "line 20: .* not a usable number"),
        ("45.5", "12345678901e999", "line 20: .* not a usable number"),
        ("45.5", "1e999", "line 20: .* not a usable number"),
        ("0 10 0", "0 10", "line 8: OFFSET needs three"),
        ("    OFFSET 0 10 0\n", "", "line 6: this joint needs one OFFSET"),
        ("CHANNELS 3", "CHANNELS 4", "line 9: CHANNELS promises"),
        ("3 Zrotation", "3 Wrotation", "line 9: 'Wrotation' is not a channel"),
        ("}\nMOTION", "MOTION", "line 3: this { is never closed"),
        ("}\nMOTION", "}}\nMOTION", "line 15: this } closes nothing"),
        ("Frame Time: 0.04", "Frame Time: 8.33", "line 18: Frame Time must be the seconds"),
        ("Frame Time: 0.04\n", "", "line 16: MOTION must be followed"),
        ("HIERARCHY", "Take 1", "line 1: expected HIERARCHY"),
        (ARM, "HIERARCHY", "has no ROOT"),
        ("0.04", "0,04", "line 18: .* decimal point"),
        ("0 5 0", "0 5 0 JOINT Lost { OFFSET 0 0 0 }", "line 12: expected only an OFFSET"),
        ("}\nMOTION", "CHANNELS 1 Xscale }\nMOTION", "line 15: CHANNELS must come before"),
        ("Arm", "A" * 1001, "line 6: .* limit of 1,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_name_their_line(read, old, new, message):
    with pytest.raises(UserError, match=message):
        read(ARM.replace(old, new))


def test_small_files_cannot_promise_great_work(read):
    with pytest.raises(UserError, match="nested 200 deep"):
        read("ROOT a {" + "JOINT b {" * 100_000)
    with pytest.raises(UserError, match="not a BVH file"):
        read("word\n" * 1_000_000)
    with pytest.raises(UserError, match="limit of 20,000 lines"):
        read("End\n" * 900_000)
    idle = "JOINT b { OFFSET 0 0 0 }\n" * 1900
    motion = "MOTION\nFrames: 500000\nFrame Time: 0.1\n" + "0\n" * 500_000
    with pytest.raises(UserError, match="over the limit"):
        read("ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition\n" + idle + "}\n" + motion)


def test_a_promise_of_frames_allocates_nothing(read):
    read(ARM)
    tracemalloc.start()
    with pytest.raises(UserError, match="promises 2000000 rows"):
        read(ARM.replace("Frames: 2", "Frames: 2000000"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3 * BLOCK_BYTES


def test_a_file_cut_anywhere_is_refused_or_is_a_rig(read):
    for end in range(len(ARM) - 2):
        try:
            assert len(read(ARM[:end]).clip) == 0
        except UserError as error:
            assert error.path.name == "prisé 1.BVH"


@st.composite
def files(draw):
    """The text of a file, and its joints' world positions, worked out with matrices."""
    random = np.random.default_rng(draw(st.integers(0, 9999)))
    frames, lines, columns, places = draw(st.integers(1, 5)), ["HIERARCHY"], [], []

    def joint(depth, above, origin):
        order, layout = draw(st.sampled_from(ORDERS)), draw(st.sampled_from(["R", "PR", "RP"]))
        offset, angles = random.uniform(1, 9, 3), random.uniform(-400, 400, (frames, 3))
        place = random.uniform(-9, 9, (frames, 3)) if "P" in layout else offset
        names = {"R": [f"{axis}rotation" for axis in order], "P": [f"{a}position" for a in "XYZ"]}
        channels = [name for part in layout for name in names[part]]
        columns.extend({"R": angles, "P": place}[part] for part in layout)
        lines.extend([f"{'JOINT' if depth else 'ROOT'} j{len(places)}", "{"])
        lines.append("OFFSET " + " ".join(map(str, offset)))
        lines.append(f"CHANNELS {len(channels)} " + " ".join(channels))
        places.append(origin + above.apply(place))
        turn, here = above * Rotation.from_euler(order, angles, True), places[-1]
        for _ in range(draw(st.integers(0, 2)) if depth < 3 else 0):
            joint(depth + 1, turn, here)
        lines.append("}")

    joint(0, Rotation.identity(frames), 0)
    lines += ["MOTION", f"Frames: {frames}", f"Frame Time: {draw(st.floats(0.001, 1))}"]
    lines += [" ".join(map(str, row)) for row in np.hstack(columns)]
    return "\n".join(lines), np.stack(places, 1)


@given(files())
def test_any_layout_of_channels_is_read_and_written_back(read, file):
    text, places = file
    first = read(text)
    assert np.allclose(first.clip.world.positions, places, atol=1e-6)
    assert ((first.clip.rotations[1:] * first.clip.rotations[:-1]).sum(-1) >= 0).all()
    for joints in (first.joints, None):
        again = read(bvh_bytes(first.clip, joints))
        assert np.allclose(again.clip.world.positions, places, atol=1e-4)
        assert again.clip.frame_time == pytest.approx(first.clip.frame_time)
        assert not joints or [j.channels for j in again.joints] == [j.channels for j in joints]


@given(st.lists(st.floats(-1e11, 1e11), min_size=1), st.sampled_from(["{}", "{:.6f}", "{:E}"]))
def test_numbers_are_read_as_python_reads_them(numbers, form):
    words = [form.format(number) for number in numbers]
    (row,) = read_rows(" ".join(words).encode(), len(words), None, 1)
    assert np.allclose(row, [float(word) for word in words], rtol=1e-13, atol=1e-250)


@pytest.mark.parametrize("axis", np.eye(3))
def test_written_angles_do_not_jump_in_a_somersault(read, axis):
    clip = rest_clip(read(ARM).clip.skeleton, frames=100)
    clip.rotations[:, 0] = rot.about(axis, np.radians(np.arange(100) * 7.0))
    data = bvh_bytes(clip)
    rows = np.loadtxt(data.decode().splitlines()[-100:])
    assert np.abs(np.diff(rows, axis=0)).max() == pytest.approx(7)
    assert np.allclose(read(data).clip.world.positions, clip.world.positions, atol=1e-5)


def test_pybvh_agrees_on_every_file_that_it_reads(shared):
    import pybvh

    paths, unread = sorted(shared.rglob("*.bvh")), 0
    for path in paths:
        ours = read_bvh(path).clip
        try:
            with warnings.catch_warnings(action="ignore"):
                theirs = pybvh.read_bvh_file(path)
        except ValueError:
            unread += 1
            continue
        assert np.allclose(ours.world.positions, theirs.joint_positions(), atol=1e-6), path
        assert ours.frame_time == pytest.approx(theirs.frame_time, abs=1e-5), path
    assert unread < len(paths) / 10
