"""Coverage-guided fuzzing of our readers. It needs `pip install atheris`.

    python -m tests.fuzz bvh FOLDER -max_total_time=300

FOLDER keeps the inputs that reached new code. Any failure but a `UserError` stops the run, and its
input is saved as crash-*, timeout-* or oom-*. Further options go to libFuzzer.
"""

import contextlib
import copy
import io
import json
import os
import random
import re
import shutil
import sys
import tempfile
import tomllib
import warnings
from functools import partial, reduce
from operator import getitem
from pathlib import Path

SPLIT = b"@@"  # Between the two files of one input.
WORDS = "1e11|1e-300|-0|2000000|1.#QNAN|0,5|1D2|\r|\0|\xa0|\u2212|\ufeff|#|//| 0| 1|\n"
KEYWORDS = {
    "bvh": "ROOT a{|JOINT b{OFFSET 0 1 0}|End Site|{|}|CHANNELS 0|CHANNELS 1 |Yposition|Xscale",
    "amc": ":RADIANS|:SAMPLES-PER-SECOND 9|:ASF-FILE a.asf|:skin|angle rad| l| tx| ZYX|begin|end",
    "tri": ",|;|0 1 2\n|2 1 0\n|0 0 0\n",
}
"""Coverage cannot lead to what only a regular expression looks for."""
NUMBERS = [0, 1, -1, 3, 64, 1e-300, 1e-9, 0.05, 0.5, 100, 360, -500, 1e6]
SLIDER = """ROOT a{OFFSET 0 0 0 CHANNELS 2 Xscale Zrotation
JOINT b{OFFSET 0 1 0 CHANNELS 2 Yposition Yscale End Site{OFFSET 0 1 0}}}
MOTION Frames 2 FrameTime 1
1 0 1 1
1 9 2 3"""
TETRAHEDRON = "4\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n4\n0 2 1\n0 1 3\n1 2 3\n0 3 2"
MEMORY = Path("/dev/shm")  # Each run writes a file.
STORED = Path(__file__).parent / "stored" / "v1"
SAMPLES = {
    "keyed": ["nod.toml", "walk.toml"],
    "waves": ["sway.toml"],
    "character": ["stick/character.toml"],
    "review": ["rooms.toml", "cubes.toml"],
    "ini": ["setup.ini"],
}


def check_clip(clip):
    import numpy as np

    assert np.isfinite(clip.world.positions).all()
    assert 0 < clip.frame_time <= 10


def bvh(data, folder):
    from pipeline.formats.bvh import bvh_bytes, read_bvh

    (path := folder / "take.bvh").write_bytes(data)
    first = read_bvh(path)
    check_clip(first.clip)
    if len(first.clip):
        path.write_bytes(bvh_bytes(first.clip, first.joints))
        try:
            again = read_bvh(path).clip
        except Exception as error:
            raise AssertionError("what we wrote cannot be read") from error
        assert (len(again), again.skeleton.names) == (len(first.clip), first.clip.skeleton.names)


def amc(data, folder):
    from pipeline.formats.amc import read_amc

    skeleton, _, motion = data.partition(SPLIT)
    (folder / "take.asf").write_bytes(skeleton)
    (folder / "take.amc").write_bytes(motion)
    check_clip(read_amc(folder / "take.amc"))


def tri(data, folder):
    from pipeline.models.surface import load_surface

    (folder / "part.tri").write_bytes(data)
    load_surface(folder / "part.tri")


def glb(data, folder):
    from pipeline.formats.gltf import glb_bytes, read_gltf

    (folder / "hero.glb").write_bytes(data)
    source = read_gltf(folder / "hero.glb")
    for clip in source.clips:
        check_clip(clip)
    for kept in (source, None):
        glb_bytes(source.character, source.clips, kept)


def source(name, data, folder):
    from tests import sources

    if not (folder / "samples").exists():
        shutil.copytree(sources.STORED, folder / "samples")
    (path := folder / "samples" / name).write_bytes(data)
    sources.READERS[name](path)


def review(data, folder):
    from tests.drafts import problems

    problems(data.decode(errors="replace"), STORED / "rooms.toml")


def ini(data, folder):
    from yellowman.settings import SettingsFile

    (path := folder / "setup.ini").write_bytes(data)
    file = SettingsFile(path)
    file.settings.volume = (file.settings.volume + 5) % 100
    file.save()
    assert SettingsFile(path).settings.volume == file.settings.volume


def mutate_toml(data, most, seed):
    """Changed bytes seldom get past the syntax, so most changes are to whole values."""
    import atheris
    import tomlkit

    from tests.gltf_files import places, set_at

    dice = random.Random(seed)
    if dice.random() < 0.7:
        with contextlib.suppress(Exception):
            table = tomllib.loads(data.decode())
            path, other = dice.choices(places(table), k=2)
            value = reduce(getitem, other, copy.deepcopy(table))
            set_at(table, path, dice.choice([value, dice.choice(NUMBERS)]))
            return tomlkit.dumps(table).encode()[:most]
    return atheris.Mutate(data, most)


def mutate_glb(data, most, seed):
    """Changed bytes would seldom leave the JSON whole, so most changes are to its values."""
    import atheris

    from tests.gltf_files import ODD_VALUES, File, places, set_at

    dice = random.Random(seed)
    with contextlib.suppress(Exception):
        file = File.from_glb(data)
        if (roll := dice.random()) < 0.25:
            noise = atheris.Mutate(file.binary, len(file.binary))
            file.binary = noise + file.binary[len(noise) :]
        elif roll < 0.95:
            path, other = dice.choices(places(file.tree), k=2)
            value = file.tree
            for key in other:
                value = value[key]
            value = dice.choice([value, dice.randrange(12), dice.choice(ODD_VALUES)])
            set_at(file.tree, path, json.loads(json.dumps(value)))
        else:
            return atheris.Mutate(data, most)
        return file.to_bytes()
    return atheris.Mutate(data, most)


def seeds(kind):
    from tests.gltf_files import dressed_files
    from tests.solids import tri_text
    from tests.text_takes import AMC, ARM, ASF

    if kind in SAMPLES:
        return [(STORED / name).read_bytes() for name in SAMPLES[kind]]
    if kind == "glb":
        return [file.to_bytes() for file in dressed_files()]
    texts = {
        "bvh": [ARM, SLIDER],
        "amc": [ASF + SPLIT.decode() + AMC],
        "tri": [tri_text(), TETRAHEDRON],
    }
    return [re.sub(r"(?m)^ +", "", text).encode() for text in texts[kind]]


def dictionary(kind):
    """In libFuzzer's format."""
    words = filter(None, f"{WORDS}|{KEYWORDS.get(kind, '')}".split("|"))
    return "".join('"\\x' + word.encode().hex(" ").replace(" ", "\\x") + '"\n' for word in words)


READERS = {reader.__name__: reader for reader in (bvh, amc, tri, glb, review, ini)}
READERS |= {kind: partial(source, SAMPLES[kind][0]) for kind in ("keyed", "waves", "character")}


def main(kind, corpus, *options):
    os.environ["NUMBA_DISABLE_JIT"] = "1"  # So that kernels are traced, and their bounds checked.
    import atheris

    from yellowman.errors import UserError

    Path(corpus).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=MEMORY if MEMORY.is_dir() else None) as folder:
        with (
            atheris.instrument_imports(include=["pipeline", "yellowman.settings"]),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            for number, data in enumerate(seeds(kind)):
                Path(corpus, f"seed{number}").write_bytes(data)
            READERS[kind](seeds(kind)[0], Path(folder))
        warnings.simplefilter("error")
        # Compiled, this kernel overflows in silence, and then refuses the number.
        warnings.filterwarnings("ignore", "overflow", module="pipeline.formats.numbers")

        def run(data):
            with contextlib.suppress(UserError):
                READERS[kind](data, Path(folder))

        Path(folder, "words").write_text(dictionary(kind))
        # Short inputs run quickly, and a change to one is likelier to matter.
        longest = 2 * max(map(len, seeds(kind)))
        arguments = ["fuzz", corpus, "-timeout=20", "-rss_limit_mb=2000", f"-max_len={longest}"]
        arguments += [f"-dict={folder}/words", "-print_final_stats=1"]
        mutator = ({"glb": mutate_glb} | dict.fromkeys(SAMPLES, mutate_toml)).get(kind)
        more = {"custom_mutator": mutator} if mutator else {}
        atheris.Setup([*arguments, *options], run, **more)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
