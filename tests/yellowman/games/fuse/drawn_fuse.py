"""Draws the fuse offscreen, and prints what it measured as JSON."""

import json

import numpy as np
from panda3d.core import GeomVertexArrayData

from tests.fuses import stand
from yellowman.games.fuse import GAME
from yellowman.games.fuse.bomb import SPEED
from yellowman.games.maps import level_files
from yellowman.match import Match
from yellowman.view.offscreen import open_buffer, photograph
from yellowman.world.controls import STEP, Controls

output = open_buffer(480, 270)
match = Match(GAME, level_files(GAME), 1, "hard", output, 0, options={"left": "Lemon"})
contest, scene, found = match.rules, match.scene, {}
IDLE = Controls()


def play(steps, controls=IDLE):
    for _ in range(steps):
        match.follow(contest.step(controls))
        scene.draw(controls, 1.0, STEP, 60)


def picture():
    scene.draw(IDLE, 1.0, 0.0, 60)
    return np.asarray(photograph(output)).astype(float)


play(240)
shown = picture()
found["shells"] = [np.median(shown[186:196, x - 5 : x + 5], (0, 1)).tolist() for x in (120, 360)]

found["details"] = []
for scene.detail in (0, 1, 2):
    shown = picture()
    grain = (np.abs(np.diff(shown[110:], axis=1)).max(axis=2) > 5).mean()
    found["details"].append({"light": shown.mean(), "grain": grain})

stand(contest, 0, -3.5, -3, (9, -3))
play(35, Controls(forward=1))
pose, rolls, steps = scene.poses[0], [], 0
chest = pose.joints["Chest"]
for _ in range(60):
    play(1, Controls(forward=1))
    rolls.append(pose.matrices[chest, 1, 2])
    steps += pose.stepped
found["waddle"] = {"roll": [min(rolls), max(rolls)], "stride": SPEED / steps}

found["sparks"] = []
for contest.round.bombs[1].fuse in (119.0, 60.0, 2.0):
    play(1)
    found["sparks"].append(scene.poses[1].spark[2])

stand(contest, 0, -3, -3)
stand(contest, 1, 3, 3)
contest.round.bombs[1].fuse, found["fire"] = STEP / 2, []
for steps in (0, 70):
    play(steps)
    red, green, blue = picture()[:, 240:].transpose(2, 0, 1)
    found["fire"].append(((red > 235) & (green < 160) & (blue < 70)).mean())

found["held"] = []
for _ in range(3):
    for _ in range(10):
        contest.begin_round()
        play(1)
        picture()
    arrays = GeomVertexArrayData.get_independent_lru().get_total_size()
    found["held"].append([match.stage.root.count_num_descendants(), arrays])
print(json.dumps(found))
