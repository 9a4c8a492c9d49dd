"""The reef's creatures, built as the build does and played by the runtime."""

from functools import cache

import numpy as np
import pytest

from pipeline.models.assemble import load_character
from pipeline.recipes.characters import character_step
from pipeline.verbs.stock import build_character
from tests.pipeline.models.test_cast import Player
from yellowman.paths import SOURCES

FISH = ("clownfish", "tang", "angelfish")
BUDGETS = {"mermaid": 3000, "shark": 700, "lobster": 750, "jellyfish": 600, "turtle": 1000}
BUDGETS |= dict.fromkeys(FISH, 320)


@pytest.fixture(scope="module")
def player(tmp_path_factory):
    """A creature in place, at these adverbs."""
    folder = tmp_path_factory.mktemp("reef")

    @cache
    def built(name):
        step = character_step(SOURCES / "characters" / name)
        build_character(folder / step.output, *step.arguments)
        return folder / step.output

    def start(name, **adverbs):
        creature = Player(built(name))
        creature.animator.root_motion = False
        creature.animator.set(**adverbs)
        return creature

    return start


def track(creature, verb, joint, seconds):
    """(frames, 3): where the skin that a joint carries is, on average."""
    own = creature.mesh.joints[:, 0] == creature.animator.repertoire.skeleton.names.index(joint)
    return creature.skins(verb, seconds)[:, own].mean(axis=1)


@pytest.mark.parametrize("name", BUDGETS)
def test_it_is_light_and_sound_and_every_verb_moves_it_without_a_jump(player, name, caplog):
    assert len(load_character(SOURCES / "characters" / name).meshes[0].triangles) < BUDGETS[name]
    assert not caplog.text
    creature = player(name)
    size = np.ptp(creature.mesh.positions, axis=0).max()
    for verb in creature.animator.verbs:
        steps = np.linalg.norm(np.diff(player(name, speed=0.5).skins(verb, 1), axis=0), axis=-1)
        assert 0.002 * size < steps.max() < 0.1 * size, verb


@pytest.mark.parametrize(
    ("name", "tail", "axis"), [("mermaid", "Tail6", 2), ("shark", "Tail4", 0), ("tang", "Tail2", 0)]
)
def test_a_tail_beats_faster_with_speed_and_curves_into_a_turn(player, name, tail, axis):
    slow, fast = (track(player(name, speed=speed), "swim", tail, 4) for speed in (1, 3))
    beats = [np.diff(each[:, axis] > each[:, axis].mean()).sum() for each in (slow, fast)]
    assert beats[1] > 1.3 * beats[0] and np.ptp(fast, axis=0).argmax() == axis
    assert (fast[:, 1] < 0).all()
    left, right = (track(player(name, speed=2, turn=t), "swim", tail, 3) for t in (60, -60))
    assert left[:, 0].mean() < -0.005 and right[:, 0].mean() > 0.005


def test_the_mermaid_treads_upright_and_reaches_ahead_either_way(player):
    assert track(player("mermaid"), "tread", "Head", 1)[:, 2].min() > 0.5
    for upright in (0, 1):
        hand = track(player("mermaid", upright=upright), "reach", "RightHand", 0.6)
        assert hand[:, 1].max() > hand[0, 1] + 0.2 and hand[:, 1].max() > 0.55


def test_jaws_and_claws_are_shut_at_the_bite(player):
    for name, moving, fixed in (("shark", "Jaw", "Head"), ("lobster", "RightPincer", "RightClaw")):
        a, b = (track(player(name), "bite", joint, 0.4) for joint in (moving, fixed))
        gap = np.linalg.norm(a - b, axis=1)
        assert gap[15] < 0.9 * gap[:12].max()


def test_a_lobsters_foot_goes_forward_in_the_air_and_back_on_the_sand(player):
    foot = track(player("lobster", speed=0.6), "walk", "RightLeg2", 1.2)
    assert np.corrcoef(np.diff(foot[:, 1]), foot[1:, 2])[0, 1] > 0.7


def test_a_jellyfish_pulses(player):
    widths = np.ptp(player("jellyfish").skins("swim", 2.2)[:, :72, 0], axis=1)
    assert widths.min() < 0.8 * widths.max()


def test_a_soft_part_shares_its_normals_and_adds_no_triangles(tmp_path):
    def rod(soft):
        part = f'joints = "Root"\nsoft = {soft}\nsweep.path = [[0, 0, 0], [0, 0, 1]]'
        (tmp_path / "character.toml").write_text(f"joints.Root.at = [0, 0, 0]\n[[parts]]\n{part}")
        return load_character(tmp_path).meshes[0]

    soft, flat = rod("true"), rod("false")
    assert len(soft.triangles) == len(flat.triangles)
    assert len(soft.positions) == 16 < len(flat.positions)
