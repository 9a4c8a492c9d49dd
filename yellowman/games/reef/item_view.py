"""The things that she can take and open, as they are drawn: lying, sinking or in her hand."""

import math

import numpy as np

from yellowman.animation.attitudes import attitude
from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP
from yellowman.games.reef.items import CHEST, KEY, PEARL, RADIUS, ROCK, TURTLE, URCHIN, WAND
from yellowman.games.reef.mermaid_view import MermaidView
from yellowman.games.reef.rules import Reef
from yellowman.games.reef.things import PEARLS
from yellowman.view.adrift import Adrift
from yellowman.view.sprites import sprites
from yellowman.view.stage import Stage
from yellowman.view.throng import Style
from yellowman.world.particles import GLOW_FRAME, RING_FRAME, STAR_FRAME

_STYLE = Style(gloss=0.8, fill=0.4, rim=(0.05, 0.1, 0.12))
_MODELS = {
    "pearl": (PEARL, 1.45),
    "sea_key": (KEY, 1.3),
    "sea_chest": (CHEST, 1.0),
    "sea_chest_lid": (CHEST, 1.0),
    "rock": (ROCK, 1.0),
    "urchin": (URCHIN, 1.0),
    "urchin_cracked": (URCHIN, 1.0),
    "wand": (WAND, 1.1),
    "turtle": (TURTLE, 0.4),
}
"""The kind of item that each stands for, and its size."""
_HINGE, _OPEN = np.array([0, -0.35, 0.45]), math.radians(105)
_GRIP, _PALM = attitude(0, -math.pi / 2), 0.08
"""What she holds points along her fingers, from this far past her wrist."""
_IN_HAND = dict.fromkeys((ROCK, URCHIN), np.array([0, 0.16, -0.18])) | {
    TURTLE: np.array([0, 0.2, 0])
}
_SIGHT = 30.0
_SHINES = {PEARL: (1.0, 0.85, 0.95, 0), KEY: (1.0, 0.8, 0.25, 0), WAND: (0.4, 0.8, 1.0, 0)}


class ItemView:
    def __init__(self, game: Reef, stage: Stage) -> None:
        self._game, items, self._clock = game, game.items, 0.0
        self._sight = _SIGHT * stage.reach
        self.models: dict[str, tuple[Ints, Adrift]] = {}
        """For each that the map needs: its rows among the items, and its copies."""
        for name, (kind, size) in _MODELS.items():
            if len(rows := np.flatnonzero(items.kind == kind)):
                self.models[name] = rows, Adrift(stage, name, len(rows), _STYLE)
                self.models[name][1].size[:] = size
        beds = np.flatnonzero(items.kind[: len(items.placed)] == PEARL)
        self._oysters = Adrift(stage, "oyster", len(beds), _STYLE)
        self._oysters.position[:] = items.position[beds] - (RADIUS[PEARL] + 0.05) * UP
        self._oysters.axes[:] = attitude(items.yaw[beds] + math.pi)
        self._oysters.room[:], self._oysters.size[:] = items.room[beds], 1.5
        self._shine = np.reshape([_SHINES.get(kind, (0,) * 4) for kind in items.kind], (-1, 4))
        self._crown = np.flatnonzero(items.kind == PEARL)[:PEARLS]

    def draw(
        self, her: MermaidView, eye: Floats, blend: float, seconds: float, crown: Floats | None
    ) -> list[Floats]:
        """Returns the sprites. In the ending, the pearls are at the places `crown` (10, 3)."""
        items, held, faced = self._game.items, self._game.held, self._game.faced
        faced = faced if self._game.outcome == "unfinished" else -1
        self._clock += seconds
        middle = items.before + blend * (items.position - items.before)
        is_shown, room = items.is_out.copy(), items.room.copy()
        # Keys and wands stand up and turn, or they would be lost on the sand.
        stands = items.is_out & ((items.kind == KEY) | (items.kind == WAND))
        tumble = 0.3 * np.sin(5 * self._clock) * (items.before[:, 2] != items.position[:, 2])
        axes = attitude(items.yaw + stands * self._clock, 0.9 * stands + tumble, tumble)
        foot = middle + np.outer(np.where(stands, 0.15, -RADIUS[items.kind]), UP)
        if crown is not None:
            who = self._crown
            middle[who], is_shown[who], room[who] = crown, True, her.room[0]
            foot[who] = crown - RADIUS[PEARL] * UP
        elif held >= 0:
            wrist, hand = her.joint("RightHand")
            axes[held] = _GRIP @ hand
            middle[held] = wrist + _PALM * axes[held, 1]
            foot[held] = middle[held] + _IN_HAND.get(items.kind[held], 0 * UP) @ axes[held]
            is_shown[held], room[held] = True, her.room[0]
        ranges = np.linalg.norm(middle - eye, axis=1)
        wanted = is_shown & (ranges < self._sight)
        for name, (rows, copies) in self.models.items():
            if len(copies.shown) or wanted[rows].any():
                copies.position[:], copies.axes[:], copies.room[:] = (
                    foot[rows],
                    axes[rows],
                    room[rows],
                )
                copies.flash[:] = (rows == faced) * (0.25 + 0.15 * math.sin(7 * self._clock))
                if name == "sea_chest_lid":
                    self._hinge(copies, rows)
            is_right = items.is_open[rows] == name.endswith("cracked") if "urchin" in name else True
            copies.draw(seconds, wanted[rows] & is_right)
        self._oysters.draw(
            seconds, np.linalg.norm(self._oysters.position - eye, axis=1) < self._sight
        )
        return self._glints(middle, ranges, is_shown, faced)

    def _hinge(self, lids: Adrift, rows: Ints) -> None:
        """A lid swings up, and bounces once."""
        items = self._game.items
        since = np.minimum(items.since[rows], 9)
        lids.position += _HINGE @ lids.axes
        lifted = items.is_open[rows] * _OPEN * (1 - np.exp(-4 * since) * np.cos(6 * since))
        lids.axes[:] = attitude(0, lifted) @ lids.axes

    def _glints(self, middle: Floats, ranges: Floats, is_shown: Bools, faced: int) -> list[Floats]:
        """What is worth having twinkles from afar, and what she faces has a ring."""
        who = np.flatnonzero(is_shown & self._shine.any(axis=1) & (ranges < 1.4 * self._sight))
        twinkle = 0.6 + 0.4 * np.sin(3.1 * self._clock + 2 * who)
        light, at = self._shine[who], middle[who] + 0.08 * UP
        rows = [
            sprites(at, 0.6, 0.2 * light, GLOW_FRAME),
            sprites(at, (0.12 + 0.026 * ranges[who]) * twinkle, 0.7 * light, STAR_FRAME),
        ]
        if faced >= 0:
            size = (
                0.3 + 1.5 * RADIUS[self._game.items.kind[faced]] + 0.04 * math.sin(7 * self._clock)
            )
            rows.append(sprites(middle[faced][None], size, (1, 0.85, 0.3, 0.8), RING_FRAME))
        return rows
