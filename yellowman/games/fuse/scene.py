"""Draws the contest, once for each player. It reads the rules' state and never changes it."""

import math
from dataclasses import replace

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, direction, rightward
from yellowman.games.fuse import camera
from yellowman.games.fuse.bomb import Bomb
from yellowman.games.fuse.effects import Effects
from yellowman.games.fuse.events import Event
from yellowman.games.fuse.garden import CELL
from yellowman.games.fuse.half import Cast, Half
from yellowman.games.fuse.hedges import HedgeMesh
from yellowman.games.fuse.poses import Pose
from yellowman.games.fuse.rules import Contest
from yellowman.games.fuse.things import Hedges
from yellowman.paths import assets_folder
from yellowman.view.asset import load_asset
from yellowman.view.camera import Shot
from yellowman.view.stage import FIELD_OF_VIEW, Stage
from yellowman.world.controls import Controls

_WIDENING, _WIDEST = 1.22, 110.0
"""A half of the screen is narrow, so it sees more from top to bottom."""
_GREETING_SECONDS = 1.4
"""Each round begins with a look at the bomb's face."""
_SHAKES = {"blast": 9.0, "lit": 1.6, "bump": 1.0}
_TITLE_YAW = math.radians(-80)


class FuseScene:
    drawn = (Hedges,)

    def __init__(self, contest: Contest, *stages: Stage) -> None:
        self._contest, self._clock = contest, 0.0
        names = "bomb", "matchstick", "scissors"
        assets = [load_asset(assets_folder() / f"{name}.bam") for name in names]
        self.halves = [Half(contest, stage, assets) for stage in stages]
        self.poses = [Pose(assets[0], offset) for offset in (0.5, 1.9)]
        self._hedges = HedgeMesh(contest.garden, stages[0].level.look)
        self._effects = Effects(contest, stages[0].level.rooms)
        self._cameras = [camera.Chase(contest.garden.room) for _ in stages]
        self.detail, self._shown_detail = 2, -1
        self.eye: tuple[Floats, float] = contest.garden.middle, 0.0
        self.footsteps: Floats = np.zeros((0, 3))
        """Where feet came down during the last draw."""
        self.shots: list[Shot] = []
        self._now: Floats
        self._begin_round()

    def follow(self, events: list[Event]) -> None:
        if self._contest.round is not self._round:
            self._begin_round()
        self._before, self._now = self._now, self._places()
        self._effects.follow(events)
        for event in events:
            for chase, bomb in zip(self._cameras, self._round.bombs, strict=False):
                chase.shake(
                    _SHAKES.get(event.kind, 0) / (1.5 + math.dist(event.position, bomb.feet))
                )

    def draw(self, controls: Controls, blend: float, seconds: float, fov: float) -> None:
        contest = self._contest
        places = self._before + (self._now - self._before) * blend
        winner = contest.verdicts[-1] if contest.phase == "verdict" else None
        self.shots = [
            chase.follow(places[seat, :3], places[seat, 3], self._stance(seat), seconds)
            for seat, chase in enumerate(self._cameras)
        ]
        fov = math.radians(min(_WIDEST, _WIDENING * fov))
        self._show(self._round.bombs, places, winner, fov, seconds)

    def draw_title(self, seconds: float) -> None:
        """On the lawn, one bomb with a match, and one that has just met it."""
        garden, yaw = self._contest.garden, _TITLE_YAW + 0.05 * math.sin(self._clock / 3)
        ahead, aside = direction(_TITLE_YAW), rightward(_TITLE_YAW)
        spot = garden.middle + np.array((3.0, -garden.side * CELL / 2 - 2.6, 0.03))
        places = np.array(
            [
                (*(spot - 0.8 * aside + 0.25 * ahead), _TITLE_YAW + math.pi + 0.05),
                (*(spot + 0.75 * aside - 0.1 * ahead), _TITLE_YAW + math.pi - 0.75),
            ]
        )
        left, right = self._round.bombs
        bombs = [replace(left, has_match=True), replace(right, fuse=100.0)]
        eye = spot - 3.9 * direction(yaw) - 1.5 * aside + 1.75 * UP
        self.shots = [Shot(eye, garden.room, yaw, -0.05, 0.0)]
        self._show(bombs, places, None, FIELD_OF_VIEW, seconds)

    def draw_things(self, shot: Shot, seconds: float) -> None:
        self.shots = [shot]
        self._show(self._round.bombs, self._now, None, FIELD_OF_VIEW, seconds)

    def _places(self) -> Floats:
        """(2, 4): each bomb's feet and facing."""
        return np.array([(*bomb.feet, bomb.facing) for bomb in self._round.bombs])

    def _begin_round(self) -> None:
        self._round, hedges = self._contest.round, self._hedges.node()
        self._before = self._now = self._places()
        for half, chase, bomb in zip(self.halves, self._cameras, self._round.bombs, strict=False):
            half.stage.set_built(hedges)
            chase.cut(bomb.facing, camera.FACE)

    def _stance(self, seat: int) -> Floats:
        contest = self._contest
        is_greeting = contest.phase == "ready" and contest.phase_seconds < _GREETING_SECONDS
        bomb = self._round.bombs[seat]
        if contest.phase == "verdict":
            return camera.FACE if bomb.is_alive else camera.REMAINS
        if not bomb.is_alive:
            return camera.WIDE
        return camera.FACE if is_greeting or bomb.doom is not None else camera.CHASE

    def _show(
        self, bombs: list[Bomb], places: Floats, winner: int | None, fov: float, seconds: float
    ) -> None:
        self._clock += seconds
        feet, posed = places[:, :3], list(zip(self.poses, bombs, strict=True))
        for seat, (pose, bomb) in enumerate(posed):
            pose.update(bomb, feet[seat], places[seat, 3], seat == winner, seconds)
        self.footsteps = feet[[pose.stepped and bomb.is_alive for pose, bomb in posed]]
        for foot in self.footsteps:
            self._effects.puff(foot)
        sparks = [
            pose.spark
            for pose, bomb in posed
            if bomb.is_alive and (bomb.fuse is not None or bomb.doom is not None)
        ]
        rows = self._effects.update(sparks, winner, seconds)
        cast = Cast(self._contest, bombs, self.poses, feet, self._clock)
        if self.detail != self._shown_detail:
            self._shown_detail = self.detail
            for half in self.halves:
                half.set_detail(self.detail)
        for half, shot in zip(self.halves, self.shots, strict=False):
            half.stage.look(shot.eye, shot.room, shot.yaw, shot.pitch, fov)
            half.draw(cast, seconds)
            half.stage.set_glows(self._effects.glows)
            half.stage.set_sprites(rows)
