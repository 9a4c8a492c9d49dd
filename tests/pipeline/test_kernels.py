"""After a build, nothing is left to compile."""

import importlib
import json
import re

import pytest

from yellowman.games.game import NAMES
from yellowman.jit import KERNELS
from yellowman.paths import SOURCES

WATCHED = """
import atexit, json, runpy, sys
from pipeline.kernels import ready_kernels
from yellowman.games.game import Game

def make_bot(game, rules, make=Game.make_bot):
    make(game, rules).controls()  # A bot makes its plans before the first step.
    bot = make(game, rules)
    found["at the start"] = list(ready_kernels())
    return bot

found, Game.make_bot = {}, make_bot
atexit.register(lambda: print(json.dumps({**found, "at the end": list(ready_kernels())})))
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


@pytest.fixture(scope="module")
def built(assets):
    files = (assets["YELLOWMAN_ASSETS"] / "kernels").glob("*.json")
    return {kernel for file in files for kernel in json.loads(file.read_text())["kernels"]}


@pytest.fixture
def watched(python, assets):
    def run(*arguments):
        *output, found = python("-c", WATCHED, *arguments, env=assets).stdout.splitlines()
        return output, {moment: set(kernels) for moment, kernels in json.loads(found).items()}

    return run


def test_some_rehearsal_reaches_every_kernel(built):
    for file in [*SOURCES.glob("yellowman/**/*.py"), *SOURCES.glob("pipeline/**/*.py")]:
        if re.search(r"^@kernel", file.read_text("utf-8"), re.MULTILINE):
            importlib.import_module(".".join(file.relative_to(SOURCES).with_suffix("").parts))
    ours = [each for each in KERNELS if each.__module__.startswith(("yellowman.", "pipeline."))]
    callees = {name for kernel in ours for name in kernel.py_func.__code__.co_names}
    wanted = {f"{each.__module__}.{each.__name__}" for each in ours if each.__name__ not in callees}
    assert len(wanted) > 10
    assert wanted - {kernel.split("(")[0] for kernel in built} == set()


def test_the_commands_need_no_other_kernel(watched, built, assets, tmp_path):
    sentinel, bvh = assets["YELLOWMAN_ASSETS"] / "sentinel.bam", tmp_path / "march.bvh"
    for arguments in (
        ("sample", sentinel, "--set", "speed=1.5", "-o", bvh),
        ("retarget", bvh, "--mirror", "--loop", "--fps", 24, "-o", tmp_path / "march.bam"),
        ("verb", bvh, "--to", "sentinel", "-o", tmp_path / "verb.bam"),
    ):
        used = watched("pipeline", *arguments)[1]["at the end"]
        assert used and used - built == set()


@pytest.mark.soak
@pytest.mark.parametrize("is_drawn", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_a_whole_game_needs_no_other_kernel_and_loads_none_in_play(
    watched, built, request, tmp_path, soak, name, is_drawn
):
    """A scene may load a kernel that the rules forgot, so they also play a while without one."""
    is_whole = is_drawn or soak
    options = [name, "--headless", "--autoplay", "--json", "--seconds", 900 if is_whole else 30]
    if is_drawn:
        request.getfixturevalue("opengl")
        options += ["--screenshot", tmp_path / "last.png"]
    (report,), found = watched("yellowman", *options)
    assert json.loads(report)["outcome"] == ("won" if is_whole else "unfinished")
    assert found["at the end"] - found["at the start"] == set()
    assert found["at the end"] - built == set()
