"""Draws the people in the poses that the rules gave them, and the first-aid boxes."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, rightward
from yellowman.games.alley.cast import Cast
from yellowman.games.alley.rules import RANGE, Alley
from yellowman.view.sprites import sprites
from yellowman.view.stage import Stage
from yellowman.view.throng import Likenesses, Style
from yellowman.world.particles import GLOW_FRAME, SPARK_FRAME

_GUNMAN = Style(angry=(2.2, 0.12, 0.03), aura=0.12, gloss=0.06, fill=0.0, rim=(0.03, 0.04, 0.065))
_INNOCENT = Style(gloss=0.06, fill=0.1, rim=(0.03, 0.03, 0.03))
"""They are the brighter, even far from a lamp."""
_FADING = 0.45
"""Metres from the eye, within which one would be cut open by the near plane."""


class PeopleView:
    def __init__(self, game: Alley, stage: Stage) -> None:
        self._game, self._stage = game, stage
        self.groups: list[Likenesses] = []
        for troop in game.cast.troops:
            looks = game.cast.looks[troop.who]
            style = _GUNMAN if looks[0].figure == "gunman" else _INNOCENT
            self.groups.append(Likenesses(stage, troop.asset, len(looks), style))
            self.groups[-1].dyes[:] = [look.dyes for look in looks]
            self.groups[-1].clear_within = _FADING
        self._aid = Likenesses(stage, game.boxes.asset, len(game.boxes.feet), _INNOCENT)
        self._aid.glow[:] = 1

    def draw(self, cast: Cast, blend: float, seconds: float, eye: Floats) -> list[Floats]:
        """Returns sprites."""
        game, street = self._game, self._game.street
        feet, room, ground = street.feet, street.walkers.bodies.room, street.walkers.ground
        is_near = np.square(feet - eye).sum(axis=1) < (RANGE * self._stage.reach) ** 2
        is_aiming = np.isin(np.arange(len(feet)), list(street.aiming))
        for troop, group, posed in zip(cast.troops, self.groups, cast.poses(blend), strict=True):
            who = troop.who
            group.glow += (street.standing[who] - group.glow) * min(1.0, 4 * seconds)
            group.anger += (is_aiming[who] - group.anger) * min(1.0, 8 * seconds)
            detail = group.choose(feet[who], is_near[who], room[who])
            group.show(seconds, detail, posed, feet[who], room[who], ground[who], self._stage.lamps)
        glints = [self._glint(who, eye) for who in street.aiming if game.outcome == "unfinished"]
        return [*glints, self._draw_boxes(blend, seconds)]

    def footsteps(self) -> Floats:
        """(N, 3): where feet came down in the last step."""
        stepped = [troop.animator.stepped() for troop in self._game.cast.troops]
        return self._game.street.feet[np.flatnonzero(np.concatenate([[], *stepped]))]

    def _glint(self, who: int, eye: Floats) -> Floats:
        """A star on a raised gun, which swells until the shot, and can be seen from any range."""
        game, gunman = self._game, self._game.gunmen[who]
        muzzle = game.cast.muzzle(who)
        swell = 1 - gunman.timer / game.tuning.warning
        size = (0.08 + 0.012 * np.linalg.norm(muzzle - eye)) * (0.3 + swell)
        arms = size * np.array([0 * UP, UP, 1.5 * rightward(gunman.look)])
        colours = np.array([(1, 0.16, 0.05, 0), (1, 0.8, 0.6, 0), (1, 0.8, 0.6, 0)])
        widths, frames = size * np.array([1.3, 0.2, 0.2]), (GLOW_FRAME, SPARK_FRAME, SPARK_FRAME)
        return sprites(np.tile(muzzle, (3, 1)), widths, colours * min(1, 3 * swell), frames, arms)

    def _draw_boxes(self, blend: float, seconds: float) -> Floats:
        """Returns their green glow."""
        boxes = self._game.boxes
        feet, room, matrices = boxes.feet, boxes.room, boxes.matrices(self._game.time_at(blend))
        detail, ground = self._aid.choose(feet, boxes.is_left, room), np.tile(UP, (len(feet), 1))
        self._aid.show(seconds, detail, matrices, feet, room, ground, self._stage.lamps)
        return sprites(feet[detail.shown] + 0.45 * UP, 0.8, (0.02, 0.2, 0.08, 0), GLOW_FRAME)
