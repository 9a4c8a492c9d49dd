"""What the alley shows over its picture."""

import math

from yellowman.arrays import Floats
from yellowman.directions import turn_between, yaw_of
from yellowman.games.alley.events import Event
from yellowman.games.alley.revolver import ROUNDS
from yellowman.games.alley.rules import Alley
from yellowman.games.alley.scene import AlleyScene
from yellowman.view import ornaments
from yellowman.view.canvas import BLOOD, HEART, NIGHT, Box, Canvas, Colour
from yellowman.view.hud import Gauge, HurtFlash, Notice, PlaceName, compass, crosshair
from yellowman.view.input import Input
from yellowman.view.ornaments import Cap, Phrase
from yellowman.world.play import counted

_BRASS, _SOUND = Colour(0.93, 0.72, 0.3), Colour(0.3, 0.72, 0.5)
_BEARING_SECONDS, _IN_VIEW = 1.4, math.radians(35)


class AlleyHud:
    def __init__(self, game: Alley, source: Input) -> None:
        self._game, self._input = game, source
        self._life, self._flash, self._place = Gauge(), HurtFlash(), PlaceName()
        self._news, self._blame, self._struck = Notice(), Notice(0.12), Notice(0.02)
        self._clock = 0.0
        self._shots: list[tuple[Floats, float, bool]] = []
        """Where each recent shot at him came from, when, and whether it hit."""
        if game.retries:
            self._news.show("Back on your feet", 3, "The dead stay dead.")
        elif game.left:
            self._news.show("Clear the district", 6, "Shoot the men in hats. Spare everyone else.")

    def follow(self, events: list[Event]) -> None:
        left = self._game.left
        for kind, position, _, _ in events:
            if kind in ("hurt", "whizz"):
                self._shots.append((position, self._clock, kind == "hurt"))
            if kind in ("hurt", "wrong"):
                self._flash.hurt()
            if kind == "wrong":
                self._blame.show("You shot an innocent", 3.5)
                self._news.show("", 0)
            elif kind == "hit":
                self._struck.show("", 0.22)
            elif kind == "aid":
                self._news.show("Patched up", 3, "If you fall, you get up here.")
            elif kind == "checkpoint":
                self._news.show("First aid", 3, "It can wait. If you fall, you get up here.")
            elif kind == "kill" and left == 1:
                self._news.show("One gunman is left", 4, "The compass leads to him.")

    def draw(self, canvas: Canvas, scene: AlleyScene, seconds: float) -> None:
        game, theme = self._game, canvas.theme
        self._clock += seconds
        self._flash.draw(canvas, seconds, game.life)
        canvas.text(HEART, 38, 35, 36 + 5 * round(self._life.beat), BLOOD)
        self._life.draw(canvas, Box(64, 28, 200, 13), game.life, _SOUND, seconds)
        self._draw_tally(canvas)
        if game.outcome != "unfinished":
            return
        crosshair(canvas, game.revolver.readiness, self._struck.opacity(seconds))
        self._draw_cylinder(canvas)
        self._draw_threats(canvas, *scene.eye)
        if (way := game.way_on()) is not None:
            turn = turn_between(scene.eye[1], yaw_of(way[0] - scene.eye[0]))
            compass(canvas, turn, way[1], 0, self._clock)
            if game.needed_box is not None:
                canvas.text("To first aid", canvas.width / 2, 96, 22, _SOUND)
        if opacity := self._blame.opacity(seconds):
            x, cost = canvas.width / 2, f"It costs you {game.tuning.penalty:.0%} of your life."
            canvas.glow(Box.about(x, 170, 1000, 220), NIGHT.faded(0.8 * opacity), 1.5)
            canvas.text(self._blame.words, x, 150, 54, BLOOD.faded(opacity))
            canvas.text(cost, x, 198, 25, theme.text.faded(opacity))
        elif opacity := self._news.opacity(seconds):
            canvas.glow(Box.about(canvas.width / 2, 160, 900, 240), NIGHT.faded(0.7 * opacity), 1.3)
            ornaments.heading(canvas, self._news.words, self._news.detail, 130, 46, opacity)
        self._place.draw(canvas, str(game.level.places.room_names[game.street.room]), seconds)
        if words := self._lesson():
            ornaments.phrase(canvas, words, canvas.width / 2, canvas.height - 84, 27, theme.text)

    def _lesson(self) -> Phrase | None:
        game, labels = self._game, self._input.labels
        if not game.hits and any(gunman.is_alert for gunman in game.gunmen):
            return ["Fire with", *map(Cap, labels("shoot")), "before he does"]
        if game.seconds < 8 and not game.shots:
            walk = map(Cap, labels("forward", "left", "back", "right"))
            return ["Walk with", *walk, "and run with", *map(Cap, labels("run"))]
        return None

    def _draw_tally(self, canvas: Canvas) -> None:
        game, right = self._game, canvas.width - 26
        if game.gunmen:
            words = f"{game.left} {'gunman' if game.left == 1 else 'gunmen'} left"
            canvas.glow(Box.about(right - 70, 40, 560, 200), NIGHT.faded(0.55), 1.3)
            canvas.text(words, right, 36, 27, canvas.theme.accent, 1)
        if shot := game.innocents_shot:
            canvas.text(f"{counted(shot, 'innocent')} shot", right, 66, 21, BLOOD, 1)

    def _draw_cylinder(self, canvas: Canvas) -> None:
        revolver, x, y = self._game.revolver, canvas.width - 70, canvas.height - 84
        canvas.ring(x, y, 38, 39, NIGHT.faded(0.7))
        canvas.ring(x, y, 38, 2, canvas.theme.trim)
        for chamber in range(ROUNDS):
            angle, is_full = math.tau * chamber / ROUNDS, chamber < revolver.rounds
            look = (11, _BRASS) if is_full else (1.5, canvas.theme.trim)
            canvas.ring(x - 23 * math.sin(angle), y - 23 * math.cos(angle), 9.5, *look)
        if revolver.is_loading:
            canvas.text("Reloading", x - 52, y, 21, canvas.theme.text, 1)

    def _draw_threats(self, canvas: Canvas, eye: Floats, yaw: float) -> None:
        """Arcs round the crosshair: red for a hit, white for a miss, brass for an unseen aim."""
        self._shots = [each for each in self._shots if self._clock - each[1] < _BEARING_SECONDS]
        for place, when, did_hit in self._shots:
            left = 2 * (1 - (self._clock - when) / _BEARING_SECONDS)
            colour = BLOOD.faded(left) if did_hit else canvas.theme.text.faded(0.3 * left)
            _arc(canvas, turn_between(yaw, yaw_of(place - eye)), 130, colour)
        for who in self._game.street.aiming:
            turn = turn_between(yaw, yaw_of(self._game.street.feet[who] - eye))
            if abs(turn) > _IN_VIEW:
                _arc(canvas, turn, 110, _BRASS.faded(0.7 + 0.3 * math.sin(20 * self._clock)))


def _arc(canvas: Canvas, turn: float, radius: float, colour: Colour) -> None:
    """A crescent that is `turn` radians to the left of the top."""
    for bead in range(-8, 9):
        angle, size = turn + 0.032 * bead, 7.5 - 0.6 * abs(bead)
        x, y = (
            canvas.width / 2 - radius * math.sin(angle),
            canvas.height / 2 - radius * math.cos(angle),
        )
        canvas.ring(x, y, size, size + 1, colour)
