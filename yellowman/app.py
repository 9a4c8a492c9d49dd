"""Runs a game: the rules at their fixed rate, with or without a window."""

from __future__ import annotations

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from yellowman.errors import UserError
from yellowman.files import replacing
from yellowman.games.keep.bot import Bot
from yellowman.games.keep.rules import Event, Keep
from yellowman.settings import Difficulty, Settings, SettingsFile, settings_path
from yellowman.world.controls import STEP
from yellowman.world.level import load_level

if TYPE_CHECKING:
    from panda3d.core import GraphicsOutput

    from yellowman.view.window import Window

HEADLESS_SECONDS = 600.0
"""When a run with no window and no limit gives up."""
_SCREENSHOT_SIZE, _SOFTWARE_SIZE = (1280, 720), (960, 540)
_RUN_UP, _STRIDE = 180, 30
_MOST_COMPLAINTS = 20


class Request(NamedTuple):
    """What the command line asks for."""

    level_file: Path
    seed: int
    difficulty: Difficulty | None
    autoplay: bool
    seconds: float | None
    screenshot: Path | None


def run_headless(request: Request) -> Keep:
    """It reads no settings, so that one command gives one result."""
    level = load_level(request.level_file)
    game = Keep(level, request.seed, request.difficulty or Settings.difficulty)
    bot = Bot(game) if request.autoplay else None
    camera = _Photographer(game, request.screenshot) if request.screenshot else None
    steps = round((HEADLESS_SECONDS if request.seconds is None else request.seconds) / STEP)
    while game.steps < steps and game.outcome == "unfinished":
        events = game.step(bot.controls() if bot else game.controls)
        if camera:
            camera.follow(events, is_near_end=steps - game.steps < _RUN_UP)
    if camera:
        camera.shoot()
    return game


def open_window(file: SettingsFile) -> Window:
    from yellowman.session import TITLE
    from yellowman.view.stage import is_software
    from yellowman.view.window import Window

    window = Window(f"{TITLE} (loading)", file.settings)
    if file.is_new and is_software(window.output):
        file.settings.screen_width, file.settings.screen_height = _SOFTWARE_SIZE
    return window


def run_in_window(request: Request, at_title: bool) -> Keep:
    from yellowman.session import Session

    file = SettingsFile(settings_path())
    settings = file.settings
    for complaint in file.complaints[:_MOST_COMPLAINTS]:
        _warn(complaint)
    window = open_window(file)
    try:
        usual = Settings.difficulty if request.autoplay else settings.difficulty
        difficulty = request.difficulty or usual
        session = Session(
            window, settings, request.level_file, request.seed, difficulty, request.autoplay
        )
        if at_title:
            session.show_title()
        if file.complaints:
            first = file.complaints[0]
            session.notice.show(str(UserError(first.cause, file.path.name, first.line)), 10)
        limit = math.inf if request.seconds is None else round(request.seconds / STEP) * STEP
        while window.is_open and session.seconds < limit - STEP / 1000:
            session.frame(min(session.lap(), limit - session.seconds))
        if request.screenshot:
            _save_screenshot(window.output, request.screenshot, 1)
        return session.game
    finally:
        try:
            file.save()
        except UserError as error:
            if str(error) not in map(str, file.complaints):
                _warn(error)


class _Photographer:
    """Follows a headless game, to draw its last frame."""

    def __init__(self, game: Keep, path: Path) -> None:
        from yellowman.games.keep.hud import KeepHud
        from yellowman.games.keep.scene import KeepScene
        from yellowman.view.canvas import Canvas
        from yellowman.view.input import Input
        from yellowman.view.offscreen import open_buffer

        self._game, self._path, self._drawn = game, path, 0
        # Twice the size, to be scaled down with smooth edges.
        self._buffer = open_buffer(*(2 * side for side in _SCREENSHOT_SIZE))
        self._scene, self._canvas = KeepScene(game, self._buffer, 2), Canvas(self._buffer)
        self._hud = KeepHud(game, Input(Settings()))
        self._draw(0.0)

    def follow(self, events: list[Event], is_near_end: bool) -> None:
        self._scene.follow(events)
        self._hud.follow(events)
        # Only what may still show in the picture is animated finely.
        behind = self._game.steps - self._drawn
        if is_near_end or self._game.is_throwing or behind >= _STRIDE:
            self._draw(behind * STEP)
            self._drawn = self._game.steps

    def shoot(self) -> None:
        for _ in range(0 if self._game.outcome == "unfinished" else _STRIDE):
            self._draw(STEP)
        _save_screenshot(self._buffer, self._path, 2)

    def _draw(self, seconds: float) -> None:
        self._scene.draw(self._game.controls, 1.0, seconds, fov=Settings.field_of_view)
        self._canvas.clear()
        self._hud.draw(self._canvas, self._scene.hints, seconds)


def _warn(error: UserError) -> None:
    print(f"warning: {error}", file=sys.stderr)


def _save_screenshot(output: GraphicsOutput, path: Path, shrink: int) -> None:
    from yellowman.view.offscreen import photograph

    picture = photograph(output).reduce(shrink)
    with replacing(path) as scratch:
        picture.save(scratch)
