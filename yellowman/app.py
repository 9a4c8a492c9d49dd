"""Runs a game: the rules at their fixed rate, with or without a window."""

from __future__ import annotations

import io
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from yellowman.choices import Values
from yellowman.console import plain
from yellowman.errors import UserError
from yellowman.files import replacing
from yellowman.games.game import NAMES, Game, Rules, find_game
from yellowman.games.maps import bare_levels
from yellowman.memory import keep_large_blocks_apart, sweep_states, tidy_memory
from yellowman.preferences import Preferences
from yellowman.settings import Difficulty, Settings, SettingsFile, settings_path
from yellowman.world.controls import STEP
from yellowman.world.play import Event

if TYPE_CHECKING:
    from panda3d.core import GraphicsOutput

    from yellowman.view.window import Window

HEADLESS_SECONDS = 600.0
"""When a run with no window and no limit gives up."""
_SCREENSHOT_SIZE, _SOFTWARE_SIZE = (1280, 720), (960, 540)
_RUN_UP, _STRIDE, _AFTERMATH = 180, 30, 30
_MOST_COMPLAINTS = 20
_SAVING_SECONDS = 2.0
"""Changed settings are saved this often, since a game that is killed has no last word."""


class Request(NamedTuple):
    """What the command line asks for."""

    game: Game
    level_files: Sequence[Path]
    seed: int | None
    difficulty: Difficulty | None
    autoplay: bool
    seconds: float | None
    screenshot: Path | None
    options: Values
    """Those of the game's own that were given."""


def run_headless(request: Request) -> Rules:
    """It reads no settings, so that one command gives one result."""
    game, files = request.game, request.level_files
    preferences = Preferences(Settings(), request.difficulty, request.autoplay)
    preferences.for_this_run[game.name] = dict(request.options)
    seed, difficulty = request.seed or 0, preferences.difficulty(game)
    options = preferences.options(game)
    camera = Photographer(game, files, seed, difficulty, options) if request.screenshot else None
    rules = (
        camera.match.rules
        if camera
        else game.make_rules(bare_levels(files), seed, difficulty, **options)
    )
    bot = game.make_bot(rules) if request.autoplay else None
    steps = round((HEADLESS_SECONDS if request.seconds is None else request.seconds) / STEP)
    while rules.steps < steps and rules.outcome == "unfinished":
        events = rules.step(bot.controls() if bot else rules.controls)
        if camera:
            camera.follow(events, is_near_end=steps - rules.steps < _RUN_UP)
    if camera and request.screenshot:
        camera.shoot(request.screenshot)
    return rules


def read_settings() -> SettingsFile:
    return SettingsFile(settings_path(), {name: find_game(name).remembered for name in NAMES})


def open_window(file: SettingsFile) -> Window:
    from yellowman.screens import TITLE
    from yellowman.view.stage import is_software
    from yellowman.view.window import Window

    keep_large_blocks_apart()
    window = Window(f"{TITLE} (loading)", file.settings)
    if file.is_new and is_software(window.output):
        file.settings.screen_width, file.settings.screen_height = _SOFTWARE_SIZE
    return window


def run_in_window(request: Request, at_title: bool) -> tuple[Game, Rules, int] | None:
    """Returns what was played last, if anything, and its seed."""
    from yellowman.session import Session

    file = read_settings()
    settings = file.settings
    for complaint in file.complaints[:_MOST_COMPLAINTS]:
        _warn(complaint)
    window = open_window(file)
    try:
        session = Session(window, settings, request.seed, request.difficulty, request.autoplay)
        session.preferences.for_this_run[request.game.name] = dict(request.options)
        if at_title:
            session.screens.show_games()
        else:
            session.load(request.game, request.level_files)
            if not request.autoplay and not session.notice.words:
                session.notice.show(f"{window.input.labels('pause')[0]} leads to How to play", 5)
        if file.complaints:
            first = file.complaints[0]
            session.notice.show(str(UserError(first.cause, file.path.name, first.line)), 10)
        limit = math.inf if request.seconds is None else round(request.seconds / STEP) * STEP
        saved_at = 0.0
        while window.is_open and session.seconds < limit - STEP / 1000:
            session.frame(min(session.lap(), limit - session.seconds))
            if session.seconds > saved_at + _SAVING_SECONDS:
                saved_at = session.seconds
                with suppress(UserError):  # The last try reports it.
                    file.save()

        if request.screenshot:
            _save_screenshot(window.output, request.screenshot, 1)
        return session.last_played
    finally:
        try:
            file.save()
        except UserError as error:
            if str(error) not in map(str, file.complaints):
                _warn(error)


class Photographer:
    """Follows a headless game, to draw its last frame."""

    def __init__(
        self,
        game: Game,
        level_files: Sequence[Path],
        seed: int,
        difficulty: Difficulty,
        options: Values | None = None,
        is_fine: bool = False,
    ) -> None:
        """Unless `is_fine`, a software renderer draws on low quality, in 150 MB less memory."""
        from yellowman.match import Match
        from yellowman.view.canvas import Canvas
        from yellowman.view.input import Input
        from yellowman.view.offscreen import open_buffer
        from yellowman.view.stage import is_software

        keep_large_blocks_apart()
        # Twice the size, to be scaled down with smooth edges.
        self._buffer = open_buffer(*(2 * side for side in _SCREENSHOT_SIZE))
        start, quality = (game, level_files, seed, difficulty), 2
        if is_software(self._buffer) and not is_fine:
            quality = 0
        self.match = Match(*start, self._buffer, quality, self._draw_loading, options)
        self._canvas, source = Canvas(self._buffer), Input(Settings())
        self._canvas.theme, source.scheme = game.theme, game.scheme
        source.people = self.match.people
        self._hud = game.make_hud(self.match.rules, source)
        self._drawn = self._busy_until = 0
        self._draw(0.0)

    def follow(self, events: Sequence[Event[Any]], is_near_end: bool) -> None:
        rules = self.match.rules
        self.match.follow(events)
        self._hud.follow(events)
        if rules.controls.throw:
            self._busy_until = rules.steps + 2 * _AFTERMATH
        # Only what may still show in the picture is animated finely.
        behind = rules.steps - self._drawn
        if is_near_end or rules.steps < self._busy_until or behind >= _STRIDE:
            self._draw(behind * STEP)
            self._drawn = rules.steps

    def shoot(self, path: Path) -> None:
        for _ in range(0 if self.match.rules.outcome == "unfinished" else _AFTERMATH):
            self._draw(STEP)
        tidy_memory()
        _save_screenshot(self._buffer, path, 2)

    def shoot_title(self, path: Path) -> None:
        self._canvas.clear()
        self.match.arrange(is_title=True)
        for _ in range(_RUN_UP):
            self.match.scene.draw_title(STEP)
        _save_screenshot(self._buffer, path, 2)

    def _draw_loading(self, *_: object) -> None:
        """Only a frame frees the last level's textures, and draws a part of the shadows."""
        self._buffer.engine.render_frame()

    def _draw(self, seconds: float) -> None:
        scene = self.match.scene
        scene.draw(self.match.rules.controls, 1.0, seconds, Settings.field_of_view)
        self._canvas.clear()
        self._hud.draw(self._canvas, scene, seconds)
        sweep_states()


def _warn(error: UserError) -> None:
    print(plain(f"warning: {error}"), file=sys.stderr)


def _save_screenshot(output: GraphicsOutput, path: Path, shrink: int) -> None:
    from yellowman.view.offscreen import photograph

    picture = photograph(output, shrink)
    encoded = io.BytesIO()  # Pillow's JPEG writer would not notice a disk that fills.
    picture.save(encoded, "PNG" if path.suffix.lower() == ".png" else "JPEG", quality=85)
    with replacing(path) as scratch:
        scratch.write_bytes(encoded.getvalue())
