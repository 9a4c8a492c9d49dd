"""What every text format puts up with, and what none of them takes for something else."""

import gzip
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.formats.tri import read_tri
from pipeline.takes import read_clips
from tests import fuzz
from tests.solids import tri_text
from tests.text_takes import AMC, ARM, ASF
from yellowman.errors import UserError

TEXTS = {"BVH": ARM, "AMC": AMC, "ASF": ASF, "TRI": tri_text()}
ROW_ENDS = {"BVH": "45.5 0", "AMC": "upper 0 0 90", "ASF": "length 3", "TRI": "1 1 0"}
"""Each is the end of a line, with a number that matters."""
kinds = pytest.mark.parametrize("kind", TEXTS)

HABITS = [
    lambda text: text.replace(" ", "\t"),
    lambda text: text.replace(" ", "\xa0"),
    lambda text: text.replace("\n", " # 1,5 é\n"),
    lambda text: text.replace("\n", " // 1,5\n"),
    lambda text: text.replace("\n", "\n \n\f\n  "),
    lambda text: re.sub(r"(?<=\w[ \t])(90|1)(?=\s)", r"\1.0D+00", text),
    lambda text: re.sub(r"(?<=[ \t])0(?=\s)", "\u22120.e-3", text),
    lambda text: text.replace("\n", "\0\n"),
    str.upper,
    str.rstrip,
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prises à jouer")

    def reading(kind, data):
        for each in ("AMC", "ASF"):
            (folder / f"é.{each}").write_text(TEXTS[each], encoding="utf-8")
        (folder / f"é.{kind}").write_bytes(data.encode() if isinstance(data, str) else data)
        if kind == "TRI":
            model = read_tri(folder / "é.TRI")
            return model.vertices[model.triangles]
        (clip,), _ = read_clips(folder / f"é.{'AMC' if kind == 'ASF' else kind}")
        return np.append(np.concatenate(clip.world, -1), [*clip.skeleton.tips.flat, clip.seconds])

    return reading


@kinds
@given(
    st.sets(st.sampled_from(range(len(HABITS)))),
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "\0\0", "\x1a", "\x1a\n"]),
)
def test_any_mix_of_habits_gives_the_same(read, kind, habits, start, line_end, end):
    text = TEXTS[kind]
    for habit in sorted(habits):
        text = HABITS[habit](text)
    saved = (start + text + end).replace("\n", line_end)
    assert np.array_equal(read(kind, saved), read(kind, TEXTS[kind]))


@kinds
@pytest.mark.parametrize(
    ("word", "message"),
    [
        *((word, re.escape(word)) for word in ["1.#QNAN", "-1.#IND00", "1.#J", "nan", "1_0", "٣"]),
        ("0,5", "decimal point"),
        ("#N/A", "has|needs"),
        ("1\0.5", "NUL"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_a_bad_number_is_blamed_on_its_line(read, kind, word, message, line_end):
    before, row_end, after = TEXTS[kind].partition(ROW_ENDS[kind])
    text = f"{before}{row_end.rpartition(' ')[0]} {word}{after}"
    with pytest.raises(UserError, match=message) as caught:
        read(kind, text.replace("\n", line_end))
    assert (caught.value.path.name, caught.value.line) == (f"é.{kind}", before.count("\n") + 1)


@kinds
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "latin-1"])
def test_another_encoding_is_refused(read, kind, encoding):
    with pytest.raises(UserError, match=f"{kind}, line 1: .*Save it as UTF-8"):
        read(kind, f"# é\n{TEXTS[kind]}".encode(encoding))


@pytest.mark.parametrize("kind", [*TEXTS, "GLB", "GLTF"])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (bytes(9), "is empty"),
        (b"\xef\xbb\xbf\r\n", "is empty"),
        (b"\n<!DOCTYPE html><style>p {}</style>", "is a web page"),
        (b"version https://git-lfs.example.invalid/spec/v1\nsize 9\n", "is a Git LFS pointer"),
        (b"\0\5\x16\7\0\2\0\0Mac OS X", "is a note that macOS"),
        (rb"{\rtf1\ansi 8", "is rich text"),
        (b"Kaydara FBX Binary  \0\x1a\0", "is an FBX file"),
        (gzip.compress(b"1", mtime=0), "is a compressed archive"),
    ],
)
def test_what_stands_in_for_a_file_is_named(read, kind, data, message):
    with pytest.raises(UserError, match=f"{kind}: {message}"):
        read(kind, data)


@pytest.mark.parametrize("kind", ["bvh", "amc", "tri", "glb"])
def test_the_fuzzer_starts_from_a_file_that_is_read(tmp_path, kind):
    for seed in fuzz.seeds(kind):
        fuzz.READERS[kind](seed, tmp_path)
    with pytest.raises(UserError, match="is empty"):
        fuzz.READERS[kind](b"", tmp_path)
