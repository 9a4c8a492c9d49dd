"""Posing characters of 31 joints: our animator, and Panda3D's Actor blending eight clips."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from direct.actor.Actor import Actor
from panda3d.core import Filename, Mat4

from benchmarks.timing import Result, medians
from pipeline.models.character import Character
from pipeline.motion.clip import rest_clip
from pipeline.motion.rig import make_rig
from pipeline.targets import Target, load_target
from pipeline.verbs.compile import asset_bytes, compile_verb
from pipeline.verbs.definition import gait_of, read_definition
from yellowman.animation.skeleton import Skeleton
from yellowman.paths import SOURCES
from yellowman.view.crowd import Crowd

JOINTS, CLIPS, DT = 31, 8, 1 / 60
_GAITS = ("walk*.toml", "jog.toml", "run*.toml", "side*.toml")


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        asset = Path(folder, "runner.bam")
        asset.write_bytes(_asset())
        return [_compare(asset, 1, frames=200), _compare(asset, 1000, frames=2)]


def _compare(asset: Path, count: int, frames: int) -> Result:
    sides = _ours(asset, count), _actors(asset, count)

    def work(step: Callable[[], None]) -> Callable[[], object]:
        return lambda: [step() for _ in range(frames)]  # type: ignore[func-returns-value]

    before = [where() for _, where in sides]
    ours, peer = medians(*(work(step) for step, _ in sides), rounds=9)
    for (_, where), start in zip(sides, before, strict=True):
        if not (np.linalg.norm(where() - start, axis=-1) > 1e-4).all():
            raise RuntimeError("a character did not move, so the timing means nothing")
    return Result(f"animate-{count}", ours / frames, peer / frames)


def _asset() -> bytes:
    """Yellow Man's skeleton, with finger joints to make up the number, on the keyed gaits."""
    target = load_target()
    plain, hand = target.rig.skeleton, target.rig.mapping["RightHand"]
    extra = JOINTS - len(plain)
    skeleton = Skeleton(
        (*plain.names, *(f"Finger{n}" for n in range(extra))),
        np.append(plain.parents, [len(plain) + n - 1 if n % 3 else hand for n in range(extra)]),
        np.vstack([plain.offsets, np.tile(plain.tips[hand] / 4, (extra, 1))]),
        np.vstack([plain.tips, np.zeros((extra, 3))]),
    )
    character: Character = replace(target.character, skeleton=skeleton)
    rig = make_rig(rest_clip(skeleton), target.rig.mapping, character)
    gaits = [file for pattern in _GAITS for file in sorted(SOURCES.glob(f"clips/keyed/{pattern}"))]
    definitions = gait_of(gaits, "move"), read_definition(SOURCES / "clips/verbs/throw.toml")
    return asset_bytes(Target(character, rig), [compile_verb(each, rig) for each in definitions])


Side = tuple[Callable[[], None], Callable[[], np.ndarray]]
"""Something that does one frame, and something that says where each left hand is."""


def _ours(asset: Path, count: int) -> Side:
    """Adverbs change every frame, and about one character in six is throwing or fading."""
    crowd, random = Crowd(asset, count), np.random.default_rng(0)
    crowd.scatter()
    speeds, turns = random.uniform(0.5, 4.2, (64, count)), random.uniform(-80, 80, (64, count))
    throwers = [np.flatnonzero(random.random(count) < 1 / 360) for _ in range(720)]
    frame = 0

    def step() -> None:
        nonlocal frame
        frame += 1
        crowd.set(speed=speeds[frame // 30 % 64], turn=turns[frame // 20 % 64])
        if len(who := throwers[frame % len(throwers)]):
            crowd.layer("throw", who)
        crowd.update(DT)

    for _ in range(90):
        step()
    return step, lambda: crowd.joint_position("LeftHand") - crowd.position


def _actors(asset: Path, count: int) -> Side:
    """Blended as the manual says. Only the joints are computed: no vertex is skinned."""
    random = np.random.default_rng(0)
    actors = [Actor(Filename.from_os_specific(str(asset)))]
    actors += [Actor(other=actors[0]) for _ in range(count - 1)]
    names = sorted(name for name in actors[0].get_anim_names() if name != "throw")[-CLIPS:]
    bundles: list[Any] = []
    controls: list[list[Any]] = []
    for actor in actors:
        actor.set_blend(animBlend=True, frameBlend=True)
        bundles.append(actor.get_part_bundle("modelRoot"))
        controls.append([actor.get_anim_control(name) for name in names])
        for name in names:
            actor.set_control_effect(name, 1 / CLIPS)
    phases = random.random(count).tolist()
    weights = random.dirichlet(np.ones(CLIPS), 64).tolist()
    frame = 0

    def step() -> None:
        nonlocal frame
        frame += 1
        for who, (bundle, own) in enumerate(zip(bundles, controls, strict=True)):
            at = (phases[who] + frame * DT) % 1 * 63
            for control, weight in zip(own, weights[(who + frame) % 64], strict=True):
                control.pose(at)
                bundle.set_control_effect(control, weight)
            bundle.force_update()

    def hands() -> np.ndarray:
        places = []
        for bundle in bundles:
            bundle.find_child("LeftHand").get_net_transform(matrix := Mat4())
            places.append(tuple(matrix.get_row3(3)))
        return np.array(places)

    step()
    return step, hands
