"""Runs `preview`, drives its windows and picks colours out of its pictures."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import ImageGrab

from pipeline.cli import main


def preview(*arguments):
    with pytest.raises(SystemExit) as end:
        main(["preview", *map(str, arguments)])
    return end.value.code


def yellow(picture):
    red, green, blue = np.moveaxis(np.asarray(picture.convert("RGB"), int), -1, 0)
    return (red > 120) & (green > 0.7 * red) & (blue < 0.45 * red)


def blue(picture):
    red, green, blue = np.moveaxis(np.asarray(picture.convert("RGB"), int), -1, 0)
    return (blue > 150) & (red < 0.45 * blue) & (green < 0.75 * blue)


class Window:
    def __init__(self, display, title):
        self._display = display
        self._id = self.xdotool("search", "--sync", "--name", title)

    def xdotool(self, *words):
        command, env = ["xdotool", *map(str, words)], {**os.environ, **self._display}
        return subprocess.check_output(command, env=env, encoding="utf-8", timeout=120).strip()

    def screen(self):
        return ImageGrab.grab(xdisplay=self._display["DISPLAY"]).crop((90, 70, 1190, 630))

    def after(self, events, happened):
        self.xdotool(*events.format(self._id).split())
        deadline = time.monotonic() + 60
        while not happened():
            assert time.monotonic() < deadline, f"nothing came of {events}"
            time.sleep(0.05)

    def titled(self, words):
        return lambda: self.xdotool("getwindowname", self._id).endswith(words)


@contextmanager
def previewing(display, title, *arguments):
    """A real window, which must close cleanly at Esc."""
    command = [sys.executable, "-m", "pipeline", "preview", *arguments]
    process = subprocess.Popen(command, env={**os.environ, **display})
    try:
        window = Window(display, title)
        yield window
        window.xdotool("key", "Escape")
        assert process.wait(60) == 0
    finally:
        process.kill()
        process.wait()
