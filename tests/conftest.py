import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from panda3d.core import load_prc_file_data

from yellowman.paths import assets_folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
pytest_plugins = ["tests.graphics", "tests.alleys", "tests.watched"]

_USERS_ASSETS = assets_folder()


def pytest_configure():
    # The cores are busy with other tests, so BLAS's threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYTHONFAULTHANDLER", "1")  # A child that crashes says where.
    # Containers often set this, and each of hundreds of processes would compile our modules anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Panda3D can crash at exit while it flushes its model cache, which is the user's anyway.
    load_prc_file_data("", "model-cache-dir")
    # A shell's background job ignores Ctrl+C, and so would each program that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Files with slow tests come first, so that no worker is left alone with one at the end."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A user may lack OpenGL or the outside data. CI may not, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("YELLOWMAN_NO_SKIPS"):
        report.outcome = "failed"
    return report


pytest_make_collect_report = pytest_runtest_makereport


@pytest.fixture(scope="session", autouse=True)
def _no_users_folders(tmp_path_factory):
    """A test finds what it would in a fresh clone, and leaves the user's own files alone."""
    empty = tmp_path_factory.mktemp("user")
    for name in ("assets", "takes", "config"):
        os.environ.setdefault(f"YELLOWMAN_{name.upper()}", str(empty / name))


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's capture, rigs and test files."""
    folder = os.environ.get("YELLOWMAN_TEST_DATA")
    if not folder:
        pytest.skip("needs outside data: set YELLOWMAN_TEST_DATA (see docs/contributing.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def python(soak):
    """Runs `python ARGUMENTS` as a user would, and returns the finished process."""

    def run(*arguments, env=(), cwd=None, check=True):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            env={**os.environ, **{key: str(value) for key, value in dict(env).items()}},
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
            timeout=3600 if soak else 600,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == 0 or not check, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def assets(python, tmp_path_factory):
    """The environment of a finished build with no takes, as on a fresh clone.

    All workers share one build, and each gets a copy. The build starts from a copy of the user's
    assets, if there are any, of which it keeps only what is up to date.
    """
    base = tmp_path_factory.getbasetemp()
    common = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "built"
    folder = tmp_path_factory.mktemp("keyed")
    env = {"YELLOWMAN_ASSETS": folder / "assets", "YELLOWMAN_TAKES": folder / "takes"}
    with FileLock(common.with_suffix(".lock")):
        if _USERS_ASSETS.is_dir() and not common.exists():
            # That build may have come before the system's libraries, and rehearsed no scenes.
            shutil.copytree(_USERS_ASSETS, common, ignore=shutil.ignore_patterns("kernels"))
        python("-m", "pipeline", "build", env=env | {"YELLOWMAN_ASSETS": common})
        shutil.copytree(common, env["YELLOWMAN_ASSETS"])
    return env


def pytest_addoption(parser):
    parser.addoption("--soak", action="store_true", help="run the long checks at full size")


@pytest.fixture(scope="session")
def soak(request):
    """Whether a test marked `soak` is to run at full size, and not on a sample."""
    return request.config.getoption("--soak")


@pytest.fixture(scope="session")
def yardstick(shared, python):
    """Runs the outside measure of motion quality, and returns its figures."""
    return lambda *arguments: json.loads(
        python(shared / "tools/motion_check.py", *arguments).stdout
    )
