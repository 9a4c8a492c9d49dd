"""Draws a level in stereo and with a held weapon, with no window, and prints what it found."""

import json
import math
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
from panda3d.core import CardMaker

from yellowman.view import stage as staging
from yellowman.view.eye import Eye
from yellowman.view.held import Held, block, tube
from yellowman.view.offscreen import open_buffer, photograph
from yellowman.world.controls import Controls
from yellowman.world.level import load_level
from yellowman.world.queries import locate

WIDTH, HEIGHT, FOV = 480, 120, math.radians(20)
HELD = [
    block((0, 0, 0), (0.05, 0.2, 0.05), (1, 0, 1), glow=1),
    tube((0, 0, 0), (0, 0.3, 0), (0.02, 0.02), (1, 0, 1), 1),
]


def picture(stage, eye, yaw, fov=FOV):
    eye = np.array(eye, float)
    stage.look(eye, int(locate(stage.level.rooms, eye)[0]), yaw, 0.0, fov)
    return np.asarray(photograph(stage.output), int)


def parallax(stage, metres, colour):
    """How many pixels further right a patch is for the right eye, and how bright for each."""
    cards = CardMaker("patch")
    cards.set_frame(*np.multiply((-1, 1, -1, 1), 0.05 * metres))
    patch = stage.camera.attach_new_node(cards.generate())
    patch.set_y(metres)
    patch.set_color(*colour)
    scenery = stage.root.find("scenery")
    scenery.hide()
    shown = picture(stage, (1, 3, 1.5), -math.pi / 2)[HEIGHT // 2]
    scenery.show()
    patch.remove_node()
    left, right = (np.flatnonzero(shown[:, channel] > 140).mean() for channel in (0, 2))
    return right - left, shown[WIDTH // 2].tolist()


def clipped(stage, eye, yaw):
    """How many pixels differ from those of a picture in which every room is drawn whole."""
    usual = picture(stage, eye, yaw)
    whole = np.tile((-1.0, -1.0, 1.0, 1.0), (len(stage.visible), 1))
    with patch.object(staging, "room_windows", lambda *_: whole.copy()):
        return int((np.abs(picture(stage, eye, yaw) - usual).max(axis=2) > 8).sum())


def weapon(stage, y):
    """Its pixels, as he faces the south wall from so far, and where its muzzle is from the eye."""
    centre, eye, held = np.array([3, y, 0.9]), Eye(stage.level.rooms), Held(stage, HELD)
    eye.follow(centre, int(locate(stage.level.rooms, centre)[0]), True)
    shot = eye.shot(Controls(math.pi), 1.0, 1.0)
    stage.look(*shot[:4], math.radians(70))
    held.update(shot, eye, 1.0)
    count = int((np.asarray(photograph(stage.output)) == (255, 0, 255)).all(axis=2).sum())
    held.node.remove_node()
    return count, (held.muzzle - shot.eye).tolist()


if __name__ == "__main__":
    stage = staging.Stage(open_buffer(WIDTH, HEIGHT), load_level(Path(sys.argv[1])), 0)
    found = {"weapon": [weapon(stage, y) for y in (3, 0.31)]}
    before = picture(stage, (1, 3, 1.5), -1.4)
    stage.set_stereo(True)
    patches = zip((1, 3, 12), np.eye(3).tolist(), strict=True)
    found["patches"] = [parallax(stage, metres, colour) for metres, colour in patches]
    places = [(x, y, 1.5) for x in (5.2, 5.7, 5.99, 6.4) for y in (2.3, 2.7)]
    found["clipped"] = [clipped(stage, eye, yaw) for eye in places for yaw in (-2.2, -1.57, -0.1)]
    stage.set_stereo(False)
    found["restored"] = bool((picture(stage, (1, 3, 1.5), -1.4) == before).all())
    print(json.dumps(found))
