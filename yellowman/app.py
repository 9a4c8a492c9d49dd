"""Runs a game: the rules at their fixed rate, with or without a window."""

from __future__ import annotations

import gc
import math
import time
from pathlib import Path
from typing import TYPE_CHECKING

from yellowman.errors import UserError
from yellowman.games.keep.bot import Bot
from yellowman.games.keep.rules import Keep
from yellowman.world.controls import STEP

if TYPE_CHECKING:
    from panda3d.core import GraphicsOutput

HEADLESS_SECONDS = 600.0
"""When a run with no window and no limit gives up."""
_LONGEST_FRAME = 0.25
"""After a longer stall the game slows down, rather than leap ahead."""
_CURTAIN_SECONDS = 3.0
_SCREENSHOT_SIZE = (1280, 720)
_RUN_UP, _STRIDE = 180, 30


def run_headless(
    game: Keep, autoplay: bool, seconds: float | None, screenshot: Path | None
) -> None:
    bot, scene = Bot(game) if autoplay else None, None
    if screenshot:
        from yellowman.games.keep.scene import KeepScene
        from yellowman.view.offscreen import open_buffer

        # Twice the size, to be scaled down with smooth edges.
        buffer = open_buffer(*(2 * side for side in _SCREENSHOT_SIZE))
        scene = KeepScene(game, buffer)
        scene.draw(game.controls, 1.0, 0.0)
    drawn, steps = 0, round((HEADLESS_SECONDS if seconds is None else seconds) / STEP)
    while game.steps < steps and game.outcome == "unfinished":
        events = game.step(bot.controls() if bot else game.controls)
        if scene:
            scene.follow(events)
            # Only what may still show in the picture is animated finely.
            if steps - game.steps < _RUN_UP or game.is_throwing or game.steps - drawn >= _STRIDE:
                scene.draw(game.controls, 1.0, (game.steps - drawn) * STEP)
                drawn = game.steps
    if scene and screenshot:
        for _ in range(_STRIDE if game.outcome == "won" else 0):
            scene.draw(game.controls, 1.0, STEP)
        _save_screenshot(buffer, screenshot, 2)


def run_in_window(
    game: Keep, autoplay: bool, seconds: float | None, screenshot: Path | None
) -> None:
    from yellowman.games.keep.scene import KeepScene
    from yellowman.view.window import Window

    window = Window("Yellow Man", game.facing)
    scene, bot = KeepScene(game, window.output), Bot(game) if autoplay else None
    # The first frame compiles the shaders. What is loaded by then need never be collected.
    scene.draw(game.controls, 1.0, 0.0)
    window.frame()
    gc.freeze()
    window.begin(capture_mouse=not bot)

    last_step = math.inf if seconds is None else round(seconds / STEP)
    clock, unspent, curtain = time.perf_counter(), 0.0, _CURTAIN_SECONDS
    while window.is_open and game.steps < last_step and curtain > 0:
        now = time.perf_counter()
        elapsed, clock = min(now - clock, _LONGEST_FRAME), now
        unspent += elapsed
        while unspent >= STEP and game.steps < last_step:
            unspent -= STEP
            if bot and game.outcome != "unfinished":
                curtain -= STEP  # The rules stop where a headless run would, for the same report.
                scene.follow([])
            else:
                scene.follow(game.step(bot.controls() if bot else window.controls()))
        scene.draw(game.controls if bot else window.look, min(1.0, unspent / STEP), elapsed)
        window.frame()
    if screenshot:
        _save_screenshot(window.output, screenshot, 1)


def _save_screenshot(output: GraphicsOutput, path: Path, shrink: int) -> None:
    from yellowman.view.offscreen import photograph

    picture = photograph(output).reduce(shrink)
    scratch = path.with_name(f".partial-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            picture.save(scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot be written: {error.strerror}.", path) from error
