"""The people's bodies: how each looks, and the poses that are both drawn and shot at."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from yellowman.animation.animator import Animator, Ground
from yellowman.animation.builds import Builds
from yellowman.animation.hits import HitShape, Strike
from yellowman.animation.packing import PROBES
from yellowman.arrays import Floats
from yellowman.directions import turns_between, yaws_of
from yellowman.games.alley.things import Gunman, Innocent
from yellowman.paths import assets_folder
from yellowman.view.asset import Asset, load_asset
from yellowman.world.controls import STEP

FIGURES = ("gunman", "clerk", "lady")
"""The characters, in the order in which people are numbered."""
MODEL_HEIGHT = 1.8
_STANDING_SPEED = 0.2
_MUZZLE = np.array([0, 0.07, -0.36])
"""From a gunman's right wrist, at rest."""
_SKINS = ("#f0c4a4", "#d9a07c", "#f6d6bc", "#a8714c", "#e6b48e", "#7a4e34")
_HAIRS = ("#5a3418", "#d9a648", "#221a16", "#a8481e", "#b8b4ac")
_COATS = ("#463c30", "#2a303e", "#54442a", "#26362c", "#42242a", "#38383c", "#222228")
_HATS = ("#2c2c32", "#40342a", "#202024", "#444448")
_SUITS = ("#c8b080", "#88a4cc", "#d0c8b0", "#98b888")
_DRESSES = ("#6cc8d8", "#f0cc58", "#f094b0", "#88d89c", "#b49cec")


class Appearance(NamedTuple):
    figure: str
    dyes: Floats
    """(3, 3): sRGB from 0 to 1, for the clothes, the hat or hair, and the skin."""
    height: float
    girth: float


def appearance(thing: Gunman | Innocent, number: int) -> Appearance:
    """What the map leaves out follows from the person's `number` alone, and not from the seed."""
    random = np.random.default_rng(number)
    if isinstance(thing, Gunman):
        figure, choices = "gunman", [(thing.coat, _COATS), (thing.hat, _HATS)]
    else:
        clothes = _DRESSES if thing.figure == "lady" else _SUITS
        figure, choices = thing.figure, [(thing.clothes, clothes), (thing.hair, _HAIRS)]
    choices.append((thing.skin, _SKINS))
    colours = [typed or palette[number % len(palette)] for typed, palette in choices]
    dyes = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    height, girth = (
        random.uniform((1.58, 0.9), (1.74, 1.12))
        if figure == "lady"
        else (random.uniform((1.68, 0.88), (1.92, 1.28)))
    )
    return Appearance(figure, dyes, thing.height or height, thing.girth or girth)


class Troop(NamedTuple):
    """All who have one figure."""

    who: slice
    asset: Asset
    shape: HitShape
    animator: Animator
    builds: Builds


@cache
def load_figure(path: Path) -> tuple[Asset, HitShape]:
    asset = load_asset(path)
    return asset, asset.hit_shape()


class Cast:
    def __init__(self, looks: Sequence[Appearance]) -> None:
        """`looks` are in the order of `FIGURES`."""
        self.looks, self.troops = looks, list[Troop]()
        self._places: list[tuple[Troop, int]] = []
        for figure in FIGURES:
            if own := [look for look in looks if look.figure == figure]:
                asset, shape = load_figure(assets_folder() / f"{figure}.bam")
                animator = Animator(asset.repertoire(), len(own))
                animator.response = 0.2
                sizes = [look.height / MODEL_HEIGHT for look in own]
                builds = Builds(animator, sizes, [look.girth for look in own])
                who = slice(len(self._places), len(self._places) + len(own))
                self.troops.append(Troop(who, asset, shape, animator, builds))
                self._places += [(self.troops[-1], index) for index in range(len(own))]
                animator.scatter()
        self._before = self._now = [troop.builds.matrices() for troop in self.troops]

    def play(self, who: int, verb: str) -> None:
        troop, index = self._places[who]
        troop.animator.play(verb, index)

    def gesture(self, who: int, verb: str | None) -> None:
        troop, index = self._places[who]
        troop.animator.layer(verb, index)

    def set(self, who: int, **adverbs: float) -> None:
        troop, index = self._places[who]
        troop.animator.set(index, **adverbs)

    def pose(
        self,
        feet: Floats,
        facing: Floats,
        velocity: Floats,
        ground: Ground | None,
        seconds: float = STEP,
    ) -> None:
        """Feet are fitted to the `ground`, if there is one."""
        speed = np.hypot(velocity[:, 0], velocity[:, 1])
        heading = np.degrees(turns_between(facing, yaws_of(velocity))) * (speed > _STANDING_SPEED)
        for who, _, _, animator, builds in self.troops:
            builds.move(feet[who], facing[who], speed[who])
            if "aim" in animator.verbs:  # Only gunmen step sideways.
                animator.set(heading=heading[who])
            animator.update(seconds, ground and _shrunk(ground, builds.size))
        self._before, self._now = self._now, [troop.builds.matrices() for troop in self.troops]

    def poses(self, blend: float) -> list[Floats]:
        """Each troop's matrices, `blend` of the way from the last pose but one to the last."""
        pairs = zip(self._before, self._now, strict=True)
        return [now + (before - now) * np.float32(1 - blend) for before, now in pairs]

    def strike(self, blend: float, start: Floats, way: Floats, limit: float) -> Strike | None:
        """The nearest limb of anyone, living or dead."""
        nearest = None
        for troop, posed in zip(self.troops, self.poses(blend), strict=True):
            if found := troop.shape.strike(posed, start, way, limit):
                nearest, limit = found._replace(who=troop.who.start + found.who), found.distance
        return nearest

    def point(self, who: int, joint: str, offset: Floats | float = 0.0) -> Floats:
        """In the world: a place that is `offset` from a joint at rest."""
        troop, index = self._places[who]
        skeleton = troop.asset.skeleton
        row = skeleton.names.index(joint)
        return troop.builds.matrices(index)[row] @ np.append(
            skeleton.rest_positions[row] + offset, 1
        )

    def muzzle(self, who: int) -> Floats:
        return self.point(who, "RightHand", _MUZZLE)


def _shrunk(ground: Ground, size: Floats) -> Ground:
    """As those of these sizes find it, each in the world that `Builds` animates it in."""
    scale = size.repeat(PROBES)
    return lambda points: np.asarray(ground(points * scale[:, None])) / scale
