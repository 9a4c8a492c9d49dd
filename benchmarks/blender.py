"""Blender as a Python module, in an environment of its own: it pins Python and an old NumPy."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

RELEASE = "5.0.1"
PYTHON = "3.11"
"""The only one that this release is built for."""


class UnavailableError(Exception):
    """Says what is needed."""


def blender_python() -> Path:
    """The interpreter that has `bpy`. It is installed on first use, and kept."""
    folder = platformdirs.user_cache_path("yellowman", appauthor=False) / f"bpy-{RELEASE}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    ready = folder / "ready"
    if not (ready.exists() and python.exists()):
        base = _base_python()
        print(f"Installing bpy {RELEASE}, about 1 GB, in {folder}...", file=sys.stderr)
        _step(*base, "-m", "venv", "--clear", folder)
        _step(python, "-m", "pip", "install", "--quiet", f"bpy=={RELEASE}")
        _step(python, "-c", "import bpy")
        ready.touch()
    return python


def _base_python() -> list[str]:
    if sys.version.startswith(f"{PYTHON}."):
        return [sys.executable]
    for command in ([f"python{PYTHON}"], ["py", f"-{PYTHON}"]):
        if shutil.which(command[0]):
            return command
    raise UnavailableError(
        f"bpy {RELEASE} runs only on Python {PYTHON}. Install it, with python{PYTHON} on the PATH."
    )


def _step(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, errors="replace")
    if done.returncode:
        reason = "\n".join(done.stderr.splitlines()[-3:])
        raise UnavailableError(
            f"bpy {RELEASE} needs Python {PYTHON} with venv and pip, and a platform that Blender"
            f" supports. `{' '.join(map(str, command))}` failed:\n{reason}"
        )
