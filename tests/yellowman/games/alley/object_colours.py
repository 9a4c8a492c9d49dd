"""Draws the alley in object colours, shoots at its pixels, and prints how well the two agree.

python object_colours.py PICTURES SHOTS_A_PICTURE
"""

import json
import math
import sys
from collections import Counter

import numpy as np
from panda3d.core import ColorBlendAttrib, Shader
from scipy.ndimage import binary_dilation

from yellowman.directions import UP, direction, rightward
from yellowman.games.alley.bot import Bot
from yellowman.games.alley.people_view import PeopleView
from yellowman.games.alley.rules import RANGE, Alley
from yellowman.paths import SOURCES, assets_folder
from yellowman.view.offscreen import open_buffer, photograph
from yellowman.view.stage import Stage
from yellowman.world.controls import Controls
from yellowman.world.level import load_level
from yellowman.world.pilot import look_along
from yellowman.world.queries import cast

SIZE, FIELD = 512, math.radians(50)
SKINNING = (SOURCES / "yellowman/view/shaders/skinning.glsl").read_text()
VERTEX = """#version 150
%s
uniform mat4 p3d_ModelViewProjectionMatrix, p3d_ModelViewMatrix;
in vec4 p3d_Vertex;
out vec3 seen;
flat out int number;
void main() {
    vec4 place = %s p3d_Vertex;
    gl_Position = p3d_ModelViewProjectionMatrix * place;
    seen = (p3d_ModelViewMatrix * place).xyz;
    number = %s;
}"""
# Red is who it is, and green and blue are the distance in millimetres.
FRAGMENT = """#version 150
in vec3 seen;
flat in int number;
out vec4 pixel;
void main() {
    int range = min(int(1000.0 * length(seen) + 0.5), 65535);
    pixel = vec4(vec3(number, range / 256, range % 256) / 255.0, 1.0);
}"""
A_GROUP = 64
AROUND = [(x / 128, y / 128) for x in (-1, 1) for y in (-1, 1)]
"""Pixels. The rasteriser rounds corners to a 256th of one."""


def paint(stage, people):
    """The game's own nodes, meshes and matrices, with only their shaders changed."""
    scenery = stage.root.find("scenery")
    scenery.set_shader(Shader.make(Shader.SL_GLSL, VERTEX % ("", "", "0"), FRAGMENT), 9)
    for node in stage.root.find_all_matches("*;+s"):
        if node not in (scenery, stage.camera) and node.name != "throng":
            node.hide()
    throngs = [node for node in stage.root.get_children() if node.name == "throng"]
    for index, node in enumerate(throngs):
        number = f"{1 + A_GROUP * index} + crowd_first + gl_InstanceID"
        vertex = VERTEX % (SKINNING, "skin_matrix() *", number)
        node.set_shader(Shader.make(Shader.SL_GLSL, vertex, FRAGMENT), 9)
    # Shadows, the beams of lamps and the sky are not things.
    for node in [*scenery.find_all_matches("**;+s"), *stage.root.find_all_matches("throng/*")]:
        if node.has_attrib(ColorBlendAttrib) or node.get_bin_name() == "fixed":
            node.hide()


def stand_by(game, person, random):
    """Somewhere at random near a person, looking at about his middle."""
    street = game.street
    move = random.choice([2, 3, 5, 8, 14, 24]) * direction(random.uniform(0, math.tau))
    place = cast(street.rooms, person.room, person.feet + UP, move, 0.35, 0.5).position[0]
    street.hero.stand((*place[:2], 0))
    way = person.feet + 0.9 * UP + random.normal(0, 0.2, 3) - street.eye
    return Controls(*look_along(way))


def shoot_at(game, look, blend, column, row):
    ahead, up = direction(look.yaw, (look.pitch, look.pitch + math.pi / 2))
    x, y = math.tan(FIELD / 2) * ((2 * np.array([column, row]) + 1) / SIZE - 1)
    return game.aim(Controls(*look_along(ahead + x * rightward(look.yaw) - y * up), seen=blend))


def main(pictures, shots):
    level, random = load_level(assets_folder() / "maps/alley.npz"), np.random.default_rng(0)
    game, output = Alley(level, 0, "easy"), open_buffer(SIZE, SIZE)
    stage, bot = Stage(output, level, 2), Bot(game)
    people = PeopleView(game, stage)
    stage.look(game.street.eye, game.street.room, 0, 0)
    paint(stage, people)
    output.set_clear_color((0, 1, 1, 1))
    tally, states, seen = Counter(), set(), set()
    for picture in range(pictures):
        person = game.people[random.integers(len(game.people))]
        look = stand_by(game, person, random)
        for _ in range(random.integers(5, 90)):
            game.life = 1.0
            game.step(bot.controls() if picture % 2 else look._replace(shoot=picture % 4 == 0))
        look = stand_by(game, person, random)
        game.step(look)
        if game.outcome != "unfinished":  # The rules have stopped, and the eye is left behind.
            break
        if min(math.dist(each.head, game.street.eye) for each in game.people) < 0.9:
            continue
        blend = random.random()
        eye = game.eye_at(blend)
        stage.look(eye, game.street.room, look.yaw, look.pitch, FIELD)
        people.draw(game.cast, blend, 0.0, eye)
        colours = np.asarray(photograph(output)).astype(int)
        numbers = {
            1 + A_GROUP * index + order: troop.who.start + who
            for index, (troop, group) in enumerate(
                zip(game.cast.troops, people.groups, strict=True)
            )
            for order, who in enumerate(group.shown.tolist())
        }
        metres = (256 * colours[..., 1] + colours[..., 2]) / 1000
        # On and close round the people, where a near miss would show.
        pixels = np.argwhere(
            binary_dilation(colours[..., 0] > 0, iterations=6) & (metres < RANGE - 2)
        )
        for row, column in random.permutation(pixels)[:shots]:
            target = shoot_at(game, look, blend, column, row)
            drawn, struck = numbers.get(colours[row, column, 0]), target.limb and target.limb.who
            tally["shots"] += 1
            tally["same_object"] += drawn == struck
            if drawn != struck:
                around = [shoot_at(game, look, blend, column + x, row + y) for x, y in AROUND]
                tally["on_an_edge"] += drawn in [each.limb and each.limb.who for each in around]
            if drawn is not None:
                error = abs(math.dist(target.position, eye) - metres[row, column])
                tally["on_people"] += 1
                tally["within_a_centimetre"] += bool(drawn == struck and error < 0.01)
                states.add(game.people[drawn].state)
                seen.add(drawn)
    print(json.dumps({**tally, "people": len(seen), "states": sorted(states)}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
