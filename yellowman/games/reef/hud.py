"""The reef's panel: air, health, her things, the map, and the pearls in their shells."""

import math
from typing import Protocol

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import turn_between, yaw_of
from yellowman.games.reef import icons
from yellowman.games.reef.chart import Chart
from yellowman.games.reef.coach import REFUSALS, Coach
from yellowman.games.reef.creatures import SHARK
from yellowman.games.reef.events import WOUNDS, Event
from yellowman.games.reef.guide import holds
from yellowman.games.reef.hands import SLOTS
from yellowman.games.reef.items import PEARL, TURTLE, WAND
from yellowman.games.reef.rules import LOW_AIR, RECHARGE, Reef
from yellowman.games.reef.things import PEARLS, SURFACE
from yellowman.view import ornaments
from yellowman.view.canvas import BLOOD, FROST, HEART, Box, Canvas, Colour, make_icon
from yellowman.view.hud import Gauge, HurtFlash, Notice, compass
from yellowman.view.input import Input

_DEEP, _CORAL, _AIR = Colour(0.01, 0.07, 0.14), Colour(1.0, 0.45, 0.45), Colour(0.45, 0.88, 1.0)
_BLUSH = Colour(1.0, 0.85, 0.9)
_SLOT, _SHELL, _MAP = 58, 48, 200
_NEARBY = 28.0
"""Sharks and vents are on the map within this many metres."""
_FLIGHT = 0.9
"""Seconds that a pearl takes to its shell."""
_PICTURES = {"mother": "turtle"}


class View(Protocol):
    def project(self, point: Floats) -> tuple[float, float] | None:
        """In shares of the picture from its top left, or None if it is behind."""


class ReefHud:
    def __init__(self, game: Reef, source: Input) -> None:
        self._game, self._input, self._coach = game, source, Coach(game, source)
        self._icons = {name: make_icon(icons.paint(name)) for name in icons.PAINTERS}
        self._chart = Chart(game.level.rooms)
        self._seabed = make_icon(self._chart.pixels)
        self._health, self._air, self._flash = Gauge(), Gauge(LOW_AIR), HurtFlash()
        self._news, self._refusal, self._choice = Notice(), Notice(0.15), Notice(0.2)
        self._clock = 0.0
        self._found = [-math.inf] * game.pearls
        """When each pearl was."""
        self._slots: list[Box] = []
        self._beacon = game.swimmer.position.copy()
        """It glides to where she is led to swim."""
        if not game.steps:
            self._news.show("Ten pearls", 5, "lie hidden in the lagoon, and the map shows where.")

    def follow(self, events: list[Event]) -> None:
        game = self._game
        self._coach.follow(events)
        for kind in (event.kind for event in events):
            if kind in WOUNDS:
                self._flash.hurt()
            elif kind == "refuse":
                self._refusal.show(REFUSALS[game.refusal], 2.2)
            elif kind == "gift":
                self._news.show("Home again", 4, "His mother has a gift for you.")
            elif kind == "pearl":
                self._found.append(self._clock)
                if game.pearls == PEARLS - 1:
                    self._news.show("One pearl is left", 4, "The compass leads to it.")
            elif kind in ("take", "choose"):
                self._choice.show("", 2.5)
            if kind == "take" and game.items.kind[game.held] == TURTLE:
                self._news.show("A lost turtle", 4, "Carry him home to his mother.")

    def slot_at(self, x: float, y: float) -> int:
        return next((slot for slot, box in enumerate(self._slots) if box.holds(x, y)), -1)

    def draw(self, canvas: Canvas, scene: View, seconds: float) -> None:
        game = self._game
        self._clock += seconds
        if game.outcome != "won":
            canvas.vignette(_DEEP.faded(1.1 - game.air / LOW_AIR), 0.25)
            self._flash.draw(canvas, seconds, game.health)
            self._draw_gauges(canvas, seconds)
        self._draw_shells(canvas)
        if game.outcome != "unfinished":
            return
        self._draw_map(canvas)
        self._draw_bag(canvas)
        self._draw_sights(canvas, scene, seconds)
        self._draw_words(canvas, seconds)

    def _icon(self, canvas: Canvas, name: str, x: float, y: float, size: float) -> None:
        canvas.icon(self._icons[name], Box.about(x, y, size, size))

    def _draw_gauges(self, canvas: Canvas, seconds: float) -> None:
        game = self._game
        canvas.glow(Box.about(110, 50, 560, 230), _DEEP.faded(0.3), 1.3)
        self._icon(canvas, "bubble", 36, 34, 30 + 5 * self._air.beat)
        self._air.draw(canvas, Box(62, 27, 200, 14), game.air, _AIR, seconds)
        canvas.text(HEART, 36, 66, 33 + 5 * round(self._health.beat), _CORAL)
        self._health.draw(canvas, Box(62, 59, 200, 14), game.health, _CORAL, seconds)

    def _draw_shells(self, canvas: Canvas) -> None:
        canvas.glow(Box.about(120, canvas.height - 50, 560, 290), _DEEP.faded(0.4), 1.4)
        for number in range(PEARLS):
            row, column = divmod(number, 5)
            x, y = 40.0 + _SHELL * column, canvas.height - 88 + _SHELL * row
            age = self._clock - self._found[number] if number < len(self._found) else -1.0
            if age < 0:
                self._icon(canvas, "shut shell", x, y - 3, _SHELL + 6)
                continue
            gleam = math.exp(-3 * abs(age - _FLIGHT))
            if gleam > 0.02:
                canvas.glow(Box.about(x, y, 170, 170), _BLUSH.faded(gleam))
            self._icon(canvas, "open shell", x, y, _SHELL + 12 * gleam)
            far = 0.5 + 0.5 * math.cos(math.pi * min(1.0, age / _FLIGHT))
            x, y = x + (canvas.width / 2 - x) * far, y + 6 + (canvas.height / 2 - y) * far**0.6
            self._icon(canvas, "pearl", x, y, 23 + 34 * math.sin(math.pi * far))

    def _draw_map(self, canvas: Canvas) -> None:
        game, her, items = self._game, self._game.swimmer, self._game.items
        box = Box(canvas.width - _MAP - 12, canvas.height - _MAP - 10, _MAP, _MAP)

        def on_map(position: Floats) -> tuple[float, float]:
            x, y = self._chart.place(position)
            return box.left + _MAP * x, box.top + _MAP * y

        canvas.glow(box.grown(80), _DEEP.faded(0.35), 1.6)
        canvas.icon(self._seabed, box, 0.92)
        marks = [each for each in self._coach.errands if each.aim != "chest"]
        for chest in items.contents:
            if holds(items, chest, PEARL):
                self._icon(canvas, "chest", *on_map(items.position[chest]), 16)
        for aim, _, position, _ in marks:
            size = 11 + 1.5 * math.sin(4 * self._clock) if aim == "pearl" else 18
            self._icon(canvas, _PICTURES.get(aim, aim), *on_map(position), size)
        for vent in game.bubbles.vents if game.air < 0.5 else ():
            if math.dist(vent[:2], her.position[:2]) < _NEARBY:
                self._icon(canvas, "bubble", *on_map(vent), 11)
        creatures = game.creatures
        for who in np.flatnonzero((creatures.kind == SHARK) & (creatures.distance < _NEARBY)):
            canvas.ring(
                *on_map(creatures.position[who]), 3, 4, FROST if creatures.frozen[who] else BLOOD
            )
        canvas.icon(self._icons["arrow"], Box.about(*on_map(her.position), 22, 22), 1, self._yaw())
        place = str(game.level.places.room_names[her.room]).split(",")[0]
        right, depth = canvas.width - 22, max(0.0, SURFACE - her.position[2])
        canvas.glow(Box.about(right - 70, 44, 480, 200), _DEEP.faded(0.3), 1.3)
        canvas.text(place[:1].upper() + place[1:60], right, 34, 26, canvas.theme.accent, 1, 240)
        words = "At the surface" if her.is_surfaced else f"{depth:.0f} m down"
        canvas.text(words, right, 63, 21, canvas.theme.text, 1)

    def _draw_bag(self, canvas: Canvas) -> None:
        game, theme, y = self._game, canvas.theme, canvas.height - 50
        xs = [canvas.width / 2 + (slot - (SLOTS - 1) / 2) * _SLOT for slot in range(SLOTS)]
        self._slots = [Box.about(x, y, _SLOT, _SLOT + 14) for x in xs]
        pointed = self.slot_at(*self._input.pointer) if self._input.pointer else -1
        for slot, (x, item) in enumerate(zip(xs, game.hands.bag, strict=True)):
            is_chosen = slot == game.hands.slot
            radius = 29 if is_chosen or slot == pointed else 25
            if is_chosen:
                canvas.glow(Box.about(x, y, 125, 125), theme.glow.faded(0.8))
            canvas.ring(x, y, radius, radius + 1, _DEEP.faded(0.72 if item >= 0 else 0.3))
            rim = theme.accent if is_chosen else theme.trim.faded(1 if slot == pointed else 0.7)
            is_wand = item >= 0 and game.items.kind[item] == WAND
            charge = 1 - game.recharge / RECHARGE * is_wand
            canvas.ring(x, y, radius, 1.5 + 1.5 * is_chosen, rim, charge)
            if item >= 0:
                self._icon(canvas, self._coach.name(item), x, y, 1.6 * radius)
            if self._input.device == "key":
                (label,) = self._input.labels(f"slot{slot + 1}")
                canvas.text(label, x, y + 37, 16, rim, room=_SLOT)

    def _draw_sights(self, canvas: Canvas, scene: View, seconds: float) -> None:
        """Marks for what she faces, the way on, the wand's aim, and which way is up."""
        game, theme = self._game, canvas.theme

        def on_screen(position: Floats) -> tuple[float, float] | None:
            place = scene.project(position)
            return place and (place[0] * canvas.width, place[1] * canvas.height)

        if game.faced >= 0 and (place := on_screen(game.items.position[game.faced])):
            canvas.text(self._coach.caption(), place[0], place[1] - 62, 24, theme.accent)
        elif (lead := self._coach.lead) and lead.metres > 3:
            self._beacon += (lead.point - self._beacon) * min(1.0, 8 * seconds)
            if place := on_screen(self._beacon):
                bob = 26 + 4 * math.sin(4 * self._clock)
                box = Box.about(place[0], place[1] - bob, 30, 30)
                canvas.icon(self._icons["pointer"], box, 0.95, math.pi)
        act = game.hands.on_use()
        mark = game.hands.hunter_ahead() if act and act.deed == "zap" else -1
        if mark >= 0 and (place := on_screen(game.creatures.position[mark])):
            canvas.ring(*place, 36, 2.5, FROST, 1 - game.recharge / RECHARGE)
        x, y = canvas.width / 2, canvas.height / 2
        right, _, up = game.swimmer.axes[:, 2].tolist()
        lean = math.atan2(right, up)
        if (opacity := min(1.0, 2 * abs(lean) - 0.7) * math.hypot(right, up)) > 0:
            canvas.ring(x, y, 110, 1.5, theme.text.faded(0.35 * opacity))
            x, y = x + 110 * math.sin(lean), y - 110 * math.cos(lean)
            canvas.icon(self._icons["bubble"], Box.about(x, y, 44, 44), opacity)
            canvas.text("up", x, y, 18, theme.text.faded(opacity))
        self._draw_threats(canvas)

    def _draw_threats(self, canvas: Canvas) -> None:
        """An arrow towards each hunter that comes at her from out of sight."""
        her, creatures = self._game.swimmer, self._game.creatures
        for who in np.flatnonzero(creatures.is_chasing):
            right, ahead, up = her.axes @ (creatures.position[who] - her.position)
            if ahead < 0.6 * creatures.distance[who]:
                turn, size = (
                    math.atan2(-right, up + min(0.0, ahead)),
                    40 + 6 * math.sin(14 * self._clock),
                )
                x, y = (
                    canvas.width / 2 - 170 * math.sin(turn),
                    canvas.height / 2 - 150 * math.cos(turn),
                )
                canvas.icon(self._icons["arrow"], Box.about(x, y, size, size), 0.9, turn)

    def _draw_words(self, canvas: Canvas, seconds: float) -> None:
        x, theme, her = canvas.width / 2, canvas.theme, self._game.swimmer
        if lead := self._coach.lead:
            way = lead.point - her.position
            is_plumb = math.hypot(way[0], way[1]) < 0.25 * abs(way[2])
            turn = 0.0 if is_plumb else turn_between(self._yaw(), yaw_of(way))
            compass(canvas, turn, lead.metres, way[2], self._clock)
            canvas.text(lead.words, x, 96, 21, theme.accent)
        if opacity := self._news.opacity(seconds):
            canvas.glow(Box.about(x, 185, 1000, 260), _DEEP.faded(0.4 * opacity), 1.4)
            ornaments.heading(canvas, self._news.words, self._news.detail, 155, 46, opacity)
        y, chosen = canvas.height - 104, self._choice.opacity(seconds)
        if opacity := self._refusal.opacity(seconds):
            ornaments.phrase(canvas, [self._refusal.words], x, y, 24, _CORAL.faded(opacity))
        elif words := self._coach.prompt() or ([] if chosen else self._coach.lesson()):
            ornaments.phrase(canvas, words, x, y, 24, theme.text)
        elif chosen and (words := self._coach.in_hand()):
            ornaments.phrase(canvas, words, x, y, 24, theme.accent.faded(chosen))

    def _yaw(self) -> float:
        """Of the top of the picture, when she looks straight down."""
        _, forward, up = self._game.swimmer.axes
        return yaw_of(forward - forward[2] * up * (up[2] > 0) * abs(forward[2]) ** 8)
