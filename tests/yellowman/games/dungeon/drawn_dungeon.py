"""Draws the dungeon with no window, and prints what it found. Give it the path of the gallery."""

import json
import math
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from panda3d.core import ClockObject

from pipeline.levels.compiler import compile_map
from yellowman.games.dungeon import GAME
from yellowman.games.dungeon.guards import GONE
from yellowman.paths import assets_folder
from yellowman.view.offscreen import draw_calls, open_buffer, photograph
from yellowman.view.stage import Stage
from yellowman.world.controls import STEP, Controls
from yellowman.world.level import load_level

OUTPUT = open_buffer(240, 136)
EAST = Controls(-math.pi / 2)


@contextmanager
def playing(level, quality=0):
    game = GAME.make_rules([level], 0, "normal")
    scene = GAME.make_scene(game, Stage(OUTPUT, level, quality))
    yield game, scene
    scene.stage.destroy()


def picture(scene=None, controls=EAST):
    if scene:
        scene.draw(controls, 1.0, 0.0, 60)
    return np.asarray(photograph(OUTPUT), int)


def culled(name):
    """As the bot plays: the pixels that change if all rooms are drawn, and the share that was."""
    changed, shares, holes = [], [], 0
    with playing(load_level(assets_folder() / f"maps/{name}.npz")) as (game, scene):
        bot, stage, cubes = GAME.make_bot(game), scene.stage, scene.cubes
        while game.seconds < 20 and game.outcome == "unfinished":
            scene.follow(game.step(bot.controls()))
            if game.steps % 75 == 0:
                scene.draw(game.controls, 1.0, 1.0, 60)
                holes += len(cubes.ghosts)
                pictures, drawn = [], []
                for rooms in (stage.visible, ~stage.sight.solid):
                    stage.visible = rooms
                    cubes.show(scene.eye[0], np.zeros(len(stage.visible)))
                    pictures.append(picture())
                    drawn.append(len(cubes.shown))
                changed.append(int((np.abs(np.subtract(*pictures)).max(axis=2) > 20).sum()))
                shares.append(drawn[0] / drawn[1])
    return {"changed": max(changed), "share": np.mean(shares), "holes": holes}


def gallery(level, quality):
    """He looks east, through three soft cubes, at a guard and the loot."""
    found, middle = {}, np.s_[58:78, 110:130]
    with playing(level, quality) as (game, scene):
        floor, soft = game.floor, level.cubes.room[3:6, 1, 1].tolist()
        aimed = picture(scene)
        found["aimed"] = scene.aimed == soft[0]
        scene.cubes.show(scene.eye[0], floor.away)
        plain = picture()
        found["colours"] = [each[middle].mean(axis=(0, 1)).tolist() for each in (plain, aimed)]

        def counts():
            models = scene.guards.throng, scene.furnishings.batteries
            return [int(scene.stage.visible.sum()), *(len(each.shown) for each in models)]

        def vertices():
            geom = scene.stage.root.find("cubes/+GeomNode").node().get_geom(0)
            return geom.get_vertex_data().get_array(0).get_modified().seq

        found["shut"], built, found["calls"] = counts(), vertices(), []
        for cube in soft:
            floor.vanish(cube)
            fresh = picture(scene)
            found["calls"].append(draw_calls(OUTPUT))
        found["open"], found["rebuilt"] = counts(), vertices() != built
        found["order"] = [soft.index(room) for room in scene.cubes.ghosts]
        floor.away[soft] *= 0.7
        early = picture(scene)
        scene.guards.throng.decay[:] = 1
        found["guard"] = int(np.abs(picture(scene) - early).max())
        scene.cubes.show(scene.eye[0], 0 * floor.away)
        bare = picture()
        floor.away[soft] *= 0.2
        tints = (each - bare for each in (fresh, early, picture(scene)))
        found["tints"] = [each.mean(axis=(0, 1)).tolist() for each in tints]

        floor.loot.present[:4] = False
        picture(scene)
        found["cells"] = int(scene.furnishings.teleporter.joint_size[0, -9:].sum())
    return found


def caught(level):
    """Whether he sees his captor and then the cell, and a trapped guard is seen and then gone."""
    with playing(level) as (game, scene):
        guards, throng, found = game.floor.guards, scene.guards.throng, {}
        game.hero.bodies.position[0] = guards.walkers.bodies.position[0] - (0.7, 0, 0)
        game.hero.bodies.room[0] = guards.walkers.bodies.room[0]
        scene.follow([])
        picture(scene, Controls(math.pi / 2))
        while not game.captures:
            scene.follow(game.step(EAST))
        for name in ("seized", "back"):
            for _ in range(30):
                scene.draw(EAST, 1.0, STEP, 60)
            found[name] = [len(throng.shown), math.dist(scene.eye[0], game.eye)]
        guards.trap(0)
        assert guards.state[0] == GONE
        found["struggle"] = []
        for _ in range(2):
            scene.follow([])
            scene.draw(EAST, 1.0, 1.0, 60)
            found["struggle"].append(float(scene.guards.struggling().max()))
    return found


def ending():
    with playing(load_level(assets_folder() / "maps/dungeon/surface.npz")) as (game, scene):
        game.floor.loot.present[:] = False
        game.hero.bodies.position[0] = game.floor.teleporter + np.array([0, 0, 1])
        game.hero.bodies.room[0] = game.floor.teleporter_room
        scene.follow(game.step(EAST))
        ship, heights = scene.furnishings.ship, []
        for seconds in (2.5, 3.0):
            scene.draw(EAST, 1.0, seconds, 60)
            heights.append(float(ship.lift[0]) * len(ship.shown))
        return {"outcome": game.outcome, "ship": heights, "sky": picture()[:60].mean()}


if __name__ == "__main__":
    clock = ClockObject.get_global_clock()
    clock.mode, clock.dt = ClockObject.M_non_real_time, 1e-6  # So the walls do not pulse.
    level = compile_map(Path(sys.argv[1]))
    found = {"gallery": [gallery(level, quality) for quality in range(3)], "caught": caught(level)}
    print(json.dumps(found | {"culled": list(map(culled, GAME.levels)), "ending": ending()}))
