"""What the dungeon shows over its picture."""

import math

import numpy as np

from yellowman.directions import turn_between, yaw_of
from yellowman.games.dungeon.difficulty import SHOTS
from yellowman.games.dungeon.events import Event
from yellowman.games.dungeon.goal import goal
from yellowman.games.dungeon.rules import Dungeon
from yellowman.games.dungeon.scene import GRAB_SECONDS, DungeonScene
from yellowman.games.dungeon.things import BATTERIES
from yellowman.view import ornaments
from yellowman.view.canvas import ASH, BLOOD, FROST, HEART, NIGHT, Box, Canvas, Colour
from yellowman.view.hud import Gauge, HurtFlash, Notice, compass, crosshair
from yellowman.view.input import Input
from yellowman.view.ornaments import Cap, Phrase
from yellowman.world.rooms import NOWHERE

_POWER, _AMBER, _LIFE = Colour(0.55, 1.0, 0.3), Colour(1.0, 0.7, 0.2), Colour(1.0, 0.36, 0.45)
_WHITE, _ALARM = Colour(0.8, 0.97, 1.0), Colour(1.0, 0.6, 0.6)
_SHOT = 1 / SHOTS
_FEW, _PATIENCE = 3, 30.0
"""The compass shows when so few batteries are left, or none has been found for so many seconds."""
_MOST_HEARTS = 8
_LOSSES = {"caught": "Caught by a guard", "crushed": "Caught in a cube", "surrender": "You give up"}
_REMARKS = {
    "empty": "Out of charge",
    "resist": "Only cubes with amber frames vanish",
    "trapped": "A guard is caught in the cube",
}


class DungeonHud:
    def __init__(self, game: Dungeon, source: Input) -> None:
        self._game, self._input = game, source
        self._charge, self._flash = Gauge(_SHOT), HurtFlash()
        self._news, self._remark, self._hint = Notice(), Notice(0.15), Notice(0.3)
        self._blackout, self._dazzle, self._found = Notice(0.25), Notice(0.7), Notice(0.3)
        self._blackout_in = math.inf
        self._clock = self._since_find = 0.0
        self._has_shot = self._has_moved = False
        self._announce_level()

    def follow(self, events: list[Event]) -> None:
        game = self._game
        self._has_moved |= bool(game.hero.bodies.velocity[0, :2].any())
        for kind in (event.kind for event in events):
            self._has_shot |= kind == "vanish"
            if kind in _LOSSES:
                self._flash.hurt()
                self._blackout_in = GRAB_SECONDS - 0.25 if kind == "caught" else 0.0
                left = (
                    "This is your last chance."
                    if game.chances == 1
                    else f"{game.chances} chances are left."
                )
                self._tell(_LOSSES[kind], f"Back to the cell. {left}")
            elif kind in _REMARKS:
                self._remark.show(_REMARKS[kind], 1.8)
            elif kind == "battery":
                self._since_find = 0.0
                self._found.show("", 0.7)
            elif kind == "chest":
                self._tell("A bribe", "The guards will look away: one more chance.")
            elif kind == "powered":
                self._tell("The teleporter has power", "Follow the compass, and step on to it.")
            elif kind == "unpowered":
                self._remark.show(
                    f"It needs {BATTERIES - game.batteries} more of the nine batteries", 2.5
                )
            elif kind == "teleport":
                self._announce_level()
            if kind in ("teleport", "won"):
                self._dazzle.show("", 1.4)
                self._dazzle.opacity(0.7)

    def draw(self, canvas: Canvas, scene: DungeonScene, seconds: float) -> None:
        game = self._game
        self._clock += seconds
        self._since_find += seconds
        self._flash.draw(canvas, seconds)
        canvas.vignette(_WHITE.faded(self._dazzle.opacity(seconds)), 0.9)
        if game.outcome != "unfinished":
            return
        self._blackout_in -= seconds
        if self._blackout_in < 0:
            self._blackout_in = math.inf
            self._blackout.show("", 0.7)
        canvas.vignette(NIGHT.faded(self._blackout.opacity(seconds)), 1)
        if scene.is_seized:
            return
        self._draw_danger(canvas)
        self._draw_means(canvas, seconds)
        self._draw_batteries(canvas, seconds)
        self._draw_compass(canvas, scene)
        crosshair(canvas, min(1.0, game.charge / _SHOT), float(scene.aimed != NOWHERE))
        x, y, text = canvas.width / 2, canvas.height / 2, canvas.theme.text
        if opacity := self._remark.opacity(seconds):
            ornaments.phrase(canvas, [self._remark.words], x, y + 96, 24, text.faded(opacity))
        if opacity := self._news.opacity(seconds):
            canvas.glow(Box.about(x, 165, 900, 240), NIGHT.faded(0.8 * opacity), 1.3)
            ornaments.heading(canvas, self._news.words, self._news.detail, 135, 44, opacity)
        if game.hint:
            self._hint.show(game.hint, 2.0)
        if opacity := self._hint.opacity(seconds):
            ornaments.phrase(
                canvas, [self._hint.words], x, canvas.height - 48, 24, text.faded(opacity)
            )
        if lesson := self.lesson():
            ornaments.phrase(canvas, lesson, x, canvas.height - 96, 26, text)

    def lesson(self) -> Phrase:
        """The keys that he has not yet used, as he has bound them."""
        caps, shot = self._input.labels, self._has_shot
        if self._game.is_stuck:
            return [
                "There is no way on from here. Hold",
                *map(Cap, caps("throw")),
                "to give up a chance",
            ]
        parts: list[str | Cap] = []
        if not (self._has_moved and shot):
            parts += ["Walk", *map(Cap, caps("forward", "left", "back", "right"))]
            parts += ["  Run", *map(Cap, caps("run")), "  Jump", *map(Cap, caps("jump"))]
            parts += ["  Fire", *map(Cap, caps("shoot"))]
        return parts

    def _tell(self, title: str, line: str) -> None:
        self._news.show(title, 4, line)

    def _announce_level(self) -> None:
        game, self._since_find = self._game, 0.0
        place = f"Level {game.level_index + 1} of {len(game.levels)}. " * (len(game.levels) > 1)
        self._tell(
            game.name or "The cell",
            f"{place}Find nine batteries for the teleporter.",
        )

    def _draw_danger(self, canvas: Canvas) -> None:
        game, x, y = self._game, canvas.width / 2, canvas.height / 2
        if (left := game.in_danger) is not None:
            colour = BLOOD if left < 2 else FROST
            canvas.ring(x, y, 34, 4, colour, left / game.tuning.vanish)
            if left < 2:
                canvas.vignette(BLOOD.faded(0.3 + 0.15 * math.sin(20 * left)))
                canvas.text("Get out of the cube", x, y + 58, 26)
        if game.giving_up:
            canvas.ring(x, y, 46, 6, _AMBER, game.giving_up)

    def _draw_means(self, canvas: Canvas, seconds: float) -> None:
        game = self._game
        canvas.glow(Box.about(90, 40, 620, 260), NIGHT.faded(0.55), 1.3)
        for chance in range(min(game.chances, _MOST_HEARTS)):
            canvas.text(HEART, 40 + 29 * chance, 35, 36, _LIFE)
        if game.chances > _MOST_HEARTS:
            canvas.text(str(game.chances), 32 + 29 * _MOST_HEARTS, 35, 25, _LIFE, 0)
        bar = Box(30, 62, 180, 11)
        self._charge.draw(canvas, bar, game.charge, FROST, seconds)
        for share in np.arange(_SHOT, 1, _SHOT):
            canvas.box(bar._replace(left=bar.left + share * bar.width - 1, width=2), NIGHT)
        if game.hunted:
            colour = _ALARM.faded(0.85 + 0.15 * math.sin(8 * self._clock))
            canvas.text("They have your scent", 27, 98, 22, colour, 0)

    def _draw_batteries(self, canvas: Canvas, seconds: float) -> None:
        count, right = self._game.batteries, canvas.width - 26
        canvas.glow(Box.about(right - 70, 40, 620, 260), NIGHT.faded(0.55), 1.3)
        fresh = self._found.opacity(seconds)
        for index in range(BATTERIES):
            box = Box(right - 21 * (BATTERIES - index) + 7, 25, 14, 26)
            colour = _POWER if index < count else ASH.faded(0.5)
            if index == count - 1:
                canvas.glow(box.grown(30), _POWER.faded(fresh))
            canvas.box(box, colour, 2, 0 if index < count else 1.5)
            canvas.box(Box(box.left + 4, box.top - 4, 6, 3), colour)
        canvas.text(f"{count} of {BATTERIES} batteries", right, 70, 21, canvas.theme.text, 1)

    def _draw_compass(self, canvas: Canvas, scene: DungeonScene) -> None:
        game, (eye, yaw) = self._game, scene.eye
        if (game.batteries >= BATTERIES - _FEW or self._since_find > _PATIENCE) and game.errands:
            way = goal(game) - eye
            compass(
                canvas,
                turn_between(yaw, yaw_of(way)),
                math.hypot(*way),
                1.6 * (way[2] + 1.2),
                self._clock,
            )
