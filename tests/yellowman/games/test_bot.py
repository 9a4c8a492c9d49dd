"""The bot on maps that it has never seen."""

import numpy as np
import pytest

from tests.keeps import autoplay, compiled
from yellowman.games.keep.rules import Keep

LEDGE = """
[[room]]
name = "yard"
outline = [[0, 0], [8, 0], [8, 10], [0, 10]]
sky = true
height = 8
things = [{ kind = "start", at = [1, 1] }]

[[room]]
name = "wall"
outline = [[0, 10], [8, 10], [8, 11], [0, 11]]
sky = true
floor = 4

[[room]]
name = "garden"
outline = [[0, 11], [8, 11], [8, 15], [0, 15]]
sky = true
height = 8
things = [{ kind = "brazier", at = [5, 13] }]
"""


def random_keep(random):
    """A row of cluttered rooms, joined by gates, ramps and kerbs, each with a fire and guards."""
    text, y, floor = "", 0, 0.0
    for index in range(3):
        width, depth = random.integers(7, 12, 2).tolist()
        spots = [
            (x, y + v) for x in np.arange(1.5, width - 1, 2) for v in np.arange(1.7, depth - 1.5, 2)
        ]
        things = [f'"brazier", name = "{index}", plinth = {random.choice([0, 1.2])}']
        things += [f'"post", fire = "{index}"'] * 2 + ['"start"'] * (index == 0)
        things += [f'"{kind}"' for kind in random.choice(["pillar", "barrel"], 2)]
        rows = zip(things, random.permutation(spots).tolist(), strict=False)
        text += f"""
[[room]]
name = "room {index}"
outline = {[[0, y], [width, y], [width, y + depth], [0, y + depth]]}
floor = {floor}
{random.choice(["sky = true", "vault = 2", ""])}
height = 4.5
things = [{", ".join(f"{{ kind = {thing}, at = {at} }}" for thing, at in rows)}]
"""
        y, x, join = (
            y + depth,
            int(random.integers(2, 5)),
            random.integers(3) if index < 2 else None,
        )
        if join == 0:
            text += f'doors = [{{ at = [{x}, {y}], width = 1.2, fire = "{index}" }}]\n'
            y += 1
        elif join == 1:
            top = floor + random.choice([-2, 2])
            text += f"""
[[room]]
name = "stair {index}"
outline = {[[x, y], [x + 2, y], [x + 2, y + 4], [x, y + 4]]}
floor = {{ start = [{x}, {y}, {floor}], end = [{x}, {y + 4}, {top}] }}
stairs = true
"""
            y, floor = y + 4, top
        else:
            floor += random.choice([-0.5, 0.5])
    return text


@pytest.mark.soak
def test_it_finishes_random_maps(tmp_path, soak):
    for seed in range(40 if soak else 3):
        game = Keep(compiled(tmp_path, random_keep(np.random.default_rng(seed))), seed)
        autoplay(game, 120)
        assert game.outcome == "won", seed


def test_it_lobs_over_a_wall_that_it_cannot_climb(tmp_path):
    game = Keep(compiled(tmp_path, LEDGE), 0)
    autoplay(game, 30)
    assert (game.outcome, game.report()["room"]) == ("won", "yard") and game.controls.pitch > 0.6


def test_it_waits_when_no_throw_can_reach(tmp_path):
    game = Keep(compiled(tmp_path, LEDGE.replace("floor = 4", "floor = 12")), 0)
    autoplay(game, 5)
    assert (game.outcome, game.balls.throws) == ("unfinished", 0)
