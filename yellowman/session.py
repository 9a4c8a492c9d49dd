"""A game in a window: from the title menu, through play and pauses, to quitting."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

from numba.core import event

from yellowman.games.keep.bot import Bot
from yellowman.games.keep.hud import KeepHud
from yellowman.games.keep.rules import Keep
from yellowman.games.keep.scene import KeepScene
from yellowman.games.keep.sounds import KeepSounds
from yellowman.memory import tidy_memory
from yellowman.settings import QUALITIES, Difficulty, Settings
from yellowman.view import ornaments
from yellowman.view.canvas import PARCHMENT, Canvas
from yellowman.view.hud import FrameRate, Notice
from yellowman.view.input import Press
from yellowman.view.menu import Menus, Page, Row
from yellowman.view.menu_view import draw_menus
from yellowman.view.options import controls_page, options_page, use_hot_key
from yellowman.view.player import Player
from yellowman.view.sound import Sound
from yellowman.view.stage import Stage, is_software
from yellowman.view.window import Window
from yellowman.world.controls import STEP
from yellowman.world.level import load_level

TITLE = "Yellow Man"
_LONGEST_FRAME = 0.25
"""After a longer stall the game slows down, rather than leap ahead."""
_CURTAIN_SECONDS = 2.5
"""From a win or a loss to its menu."""
_LAST_PITCH = 0.3
_ONLY_ONCE = "The game is being compiled for this computer. Only the first start is this slow."
_DIFFICULTIES = {
    "easy": "Most sentinels walk, their blows are light, and he heals fast.",
    "normal": "Keep moving, and keep them at a distance.",
    "hard": "Most sentinels run, they are tougher, and five blows are enough.",
}


class _OnCompiling(event.Listener):  # type: ignore[misc]
    """numba calls it for each function that it does not find in its cache."""

    def __init__(self, act: Callable[[], None]) -> None:
        self._act = act

    def on_start(self, event: event.Event) -> None:
        self._act()

    def on_end(self, event: event.Event) -> None:
        pass


class Session:
    def __init__(
        self,
        window: Window,
        settings: Settings,
        level_file: Path,
        seed: int,
        difficulty: Difficulty,
        autoplay: bool,
    ) -> None:
        self.window, self.settings = window, settings
        self._level_file, self._seed, self._autoplay = level_file, seed, autoplay
        self.canvas = Canvas(window.output)
        self._is_first_start = False
        self._build_stage()
        self._show_loading("Tuning the bells", 0.5)
        self.sound = Sound(settings)
        self.menus = Menus(window.input, settings, self.sound.play)
        self.notice, self._frame_rate = Notice(), FrameRate()
        self.seconds = 0.0
        """Since loading, in play and in menus."""
        self._clock = 0.0
        self._start(difficulty)

    @property
    def is_at_title(self) -> bool:
        return bool(self.menus.pages) and self.menus.pages[0].style == "title"

    def show_title(self) -> None:
        if self.game.steps:
            self._start(self.game.difficulty)
        rows = [Row("Play", self._ask_difficulty), *self._settings_rows()]
        rows.append(Row("Quit", self.window.close))
        self.menus.close()
        self.menus.open(
            Page(TITLE, rows, "title", "Relight the fires of the keep", can_leave=False)
        )

    def lap(self) -> float:
        """The time to move on by: that since the last call, less any spent loading."""
        now = time.perf_counter()
        elapsed, self._clock = now - self._clock, now
        self._frame_rate.count(elapsed)
        return min(elapsed, _LONGEST_FRAME)

    def frame(self, seconds: float) -> None:
        """Show the last frame, take the player's input, and make the next."""
        self.window.capture_mouse(not self.menus.pages and not self.bot)
        self.window.frame()
        self.seconds += seconds
        self._take_input(seconds)
        if not self.menus.pages:
            self._play(seconds)
        self._draw(seconds)
        self.window.set_title(TITLE if self.is_at_title else f"{TITLE}: The Keep")
        self.sound.update(seconds)

    def _start(self, difficulty: Difficulty) -> None:
        show = partial(self._show_loading, "Posting the sentinels", 0.6)
        show()

        def explain() -> None:
            if not self._is_first_start:
                self._is_first_start = True
                show()

        # The build has compiled the kernels, unless it ran on another kind of processor.
        with event.install_listener("numba:compile", _OnCompiling(explain)):
            self.game = game = Keep(self._stage.level, self._seed, difficulty)
        self.bot = Bot(game) if self._autoplay else None
        self.sounds = KeepSounds(game, self.sound)
        self._take_up_play()
        self._build_scene()
        self._is_first_start = False

    def _take_up_play(self) -> None:
        self._player = Player(self.window.input, self.settings, self.game.facing)
        self.hud = KeepHud(self.game, self.window.input)
        self._unspent, self._curtain = 0.0, _CURTAIN_SECONDS

    def _build_stage(self) -> None:
        """It comes first, since it needs the most memory while it is built."""
        self._show_loading("Raising the walls", 0.1)
        level = load_level(self._level_file)
        self._stage = Stage(self.window.output, level, self._wanted_quality())
        del level
        tidy_memory()
        self._stage.cast_shadows(partial(self._show_loading, "Raising the walls", 0.4))
        tidy_memory()

    def _build_scene(self) -> None:
        self._stage.clear()
        self.scene = KeepScene(self.game, self.window.output, stage=self._stage)
        self.scene.draw(self.game.controls, 1.0, 0.0)
        # This frame compiles the shaders.
        self._show_loading("Kindling the torches", 1.0)
        tidy_memory()
        self._clock = time.perf_counter()

    def _wanted_quality(self) -> int:
        if self.settings.quality == "auto":
            return 0 if is_software(self.window.output) else len(QUALITIES) - 1
        return QUALITIES.index(self.settings.quality)

    def _show_loading(self, task: str, share: float) -> None:
        canvas = self.canvas
        canvas.clear()
        ornaments.loading_screen(canvas, task, share)
        if self._is_first_start:
            canvas.text(_ONLY_ONCE, canvas.width / 2, canvas.height / 2 + 170, 22)
        self.window.show()

    def _take_input(self, seconds: float) -> None:
        presses, pointer = self.window.input.presses, self.window.pointer
        if self.menus.pages:
            self._player.rest()
            scale = self.canvas.scale
            place = (pointer[0] / scale, pointer[1] / scale) if pointer else None
            self._use_hot_keys(self.menus.update(place, seconds))
            # Not while its row is being turned, since each change takes a while.
            is_in_options = self.menus.pages and self.menus.pages[-1].style == "panel"
            if self._stage.quality != self._wanted_quality() and not is_in_options:
                self.scene.destroy()
                del self.scene, self._stage
                tidy_memory()
                self._build_stage()
                self._build_scene()
        else:
            self._player.update(self.window.mouse, seconds)
            self._use_hot_keys(presses)
            if self.window.was_left and not self.bot:
                self._pause()

    def _use_hot_keys(self, presses: list[Press]) -> None:
        for press in presses:
            for action in self.window.input.actions(press):
                if action == "pause":
                    self._pause()
                elif words := use_hot_key(self.settings, action):
                    self.notice.show(words)

    def _play(self, seconds: float) -> None:
        game = self.game
        # A hair more, so that rounding never costs a step.
        self._unspent += seconds + 1e-9
        while self._unspent >= STEP:
            self._unspent -= STEP
            events = []
            if game.outcome == "unfinished":
                events = game.step(self.bot.controls() if self.bot else self._player.controls())
            else:
                # The rules stop where a headless run would, for the same report.
                self._curtain = max(0.0, self._curtain - STEP)
            for follower in (self.scene, self.hud, self.sounds):
                follower.follow(events)
        if self._curtain <= 0:
            self._end()

    def _draw(self, seconds: float) -> None:
        settings, canvas, is_paused = self.settings, self.canvas, bool(self.menus.pages)
        is_eagle = settings.frame_rate and not settings.first_person
        canvas.clear()
        if self.is_at_title:
            self.scene.draw_title(seconds)
            self.sound.hold("theme", 1)
        else:
            look = self._player.look
            if self.bot:
                look = self.game.controls._replace(first_person=settings.first_person)
            # After a last steep lob, the camera comes down as the curtain does.
            steep = max(0.0, look.pitch - _LAST_PITCH)
            look = look._replace(
                pitch=look.pitch - steep * (1 - (self._curtain / _CURTAIN_SECONDS) ** 2)
            )
            is_frozen = is_paused and self.game.outcome == "unfinished"
            self.scene.draw(
                look,
                min(1.0, self._unspent / STEP),
                0.0 if is_frozen else seconds,
                fov=settings.field_of_view,
                eagle=is_eagle,
            )
        if self.is_at_title or not is_paused:
            self.sounds.update(self.scene, seconds)
        else:
            self.sound.hold("wind", 0.4)
        if is_paused:
            draw_menus(canvas, self.menus)
        else:
            self.hud.draw(canvas, self.scene.hints, seconds, is_eagle)
        if settings.frame_rate:
            self._frame_rate.draw(canvas)
        if opacity := self.notice.opacity(seconds):
            y = 16 if is_paused else canvas.height - 140
            colour = PARCHMENT.faded(opacity)
            ornaments.phrase(canvas, [self.notice.words], canvas.width / 2, y, 21, colour)

    def _pause(self) -> None:
        if self.menus.pages:
            return
        if self.game.outcome != "unfinished":
            return self._end()
        rows = [Row("Resume", self.menus.close), *self._settings_rows(), *self._leaving_rows()]
        self.menus.open(Page("Paused", rows, line=self._summary()))
        self.sound.play("back")

    def _end(self) -> None:
        if self.bot:
            return self.window.close()
        rows, is_won = self._leaving_rows(), self.game.outcome == "won"
        if not is_won and self.game.has_checkpoint:
            rows.insert(0, Row("Rise at the last brazier", self._retry))
        title = "The keep is alight" if is_won else "His light is out"
        self.menus.open(Page(title, rows, line=self._summary(), can_leave=False, deaf_for=0.7))

    def _summary(self) -> str:
        (lit, wanted), (minutes, seconds) = self.game.progress, divmod(int(self.game.seconds), 60)
        felled = self.game.felled
        facts = (
            wanted and f"{lit} of {wanted} braziers",
            felled and f"{felled} sentinel{'s' * (felled > 1)} felled",
            f"{minutes} min {seconds} s" if minutes else f"{seconds} s",
            self.game.difficulty.capitalize(),
        )
        return "  ·  ".join(fact for fact in facts if fact)

    def _settings_rows(self) -> list[Row]:
        return [
            Row("Options", lambda: self.menus.open(options_page(self.menus))),
            Row("Controls", lambda: self.menus.open(controls_page(self.menus))),
        ]

    def _leaving_rows(self) -> list[Row]:
        return [
            Row("Start again", self._ask_difficulty),
            Row("Title menu", partial(self._ask_to_leave, "Leave", self.show_title)),
            Row("Quit", partial(self._ask_to_leave, "Quit", self.window.close)),
        ]

    def _ask_to_leave(self, verb: str, leave: Callable[[], None]) -> None:
        """It asks only if the game could still go on."""
        outcome = self.game.outcome
        if outcome == "won" or (outcome == "lost" and not self.game.has_checkpoint):
            return leave()
        rows = [Row("Stay", self.menus.back), Row(verb, leave)]
        self.menus.open(Page(f"{verb} this game?", rows, line="It is not saved."))

    def _ask_difficulty(self) -> None:
        names = get_args(Difficulty)
        rows = [
            Row(name.title(), partial(self._begin, name), _DIFFICULTIES[name]) for name in names
        ]
        rows.append(Row("Back", self.menus.back))
        self.menus.open(Page("Difficulty", rows, row=names.index(self.game.difficulty)))

    def _begin(self, difficulty: Difficulty) -> None:
        self.settings.difficulty = difficulty
        self._start(difficulty)
        self.menus.close()

    def _retry(self) -> None:
        self.game.retry()
        self._take_up_play()
        self.menus.close()
