import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
pytest_plugins = ["tests.graphics", "tests.alleys", "tests.watched"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A user may lack OpenGL or the outside data. CI may not, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("YELLOWMAN_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's capture, rigs and test files."""
    folder = os.environ.get("YELLOWMAN_TEST_DATA")
    if not folder:
        pytest.skip("needs outside data: set YELLOWMAN_TEST_DATA (see docs/contributing.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def python():
    """Runs `python ARGUMENTS` as a user would, and returns the finished process."""

    def run(*arguments, env=(), cwd=None, check=True):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            env={**os.environ, **{key: str(value) for key, value in dict(env).items()}},
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == 0 or not check, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def assets(python, tmp_path_factory):
    """The environment of a finished build with no takes, as on a fresh clone."""
    folder = tmp_path_factory.mktemp("keyed")
    env = {"YELLOWMAN_ASSETS": folder / "assets", "YELLOWMAN_TAKES": folder / "takes"}
    python("-m", "pipeline", "build", env=env)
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
