"""What the panel shows, as the calls that it makes on a canvas."""

from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest

from tests.reefs import FLOOR, face, pool, put, take
from yellowman.games.reef import GAME, icons
from yellowman.games.reef.chart import Chart
from yellowman.games.reef.hands import SLOTS
from yellowman.games.reef.hud import ReefHud
from yellowman.games.reef.things import PEARLS, Chest, Key, Pearl, Rock, Urchin, Vent
from yellowman.settings import Settings
from yellowman.view.canvas import make_icon
from yellowman.view.input import Input
from yellowman.world.controls import Controls
from yellowman.world.plan import Room, rectangle


class Panel:
    def __init__(self, game):
        source = Input(Settings())
        source.scheme = GAME.scheme
        self.game, self.hud = game, ReefHud(game, source)

    def draw(self, steps=10, **controls):
        for _ in range(steps):
            self.hud.follow(self.game.step(Controls(**controls)))
        self.canvas = MagicMock(width=1280, height=720, theme=GAME.theme)
        self.canvas.measure.return_value = 2
        self.hud.draw(self.canvas, SimpleNamespace(project=lambda _: (0.5, 0.5)), 0.3)
        return [call.args[0] for call in self.canvas.text.call_args_list]

    def places(self, name):
        """The middles of the icons of that name."""
        ink = bytes(make_icon(icons.paint(name)).get_ram_image())
        shown = [call.args[:2] for call in self.canvas.icon.call_args_list]
        boxes = [box for icon, box in shown if bytes(icon.get_ram_image()) == ink]
        return [(box.left + box.width / 2, box.top + box.height / 2) for box in boxes]


def test_the_bars_show_air_and_health():
    panel = Panel(pool())
    panel.game.air, panel.game.health = 0.4, 0.7
    panel.draw(0)
    widths = [call.args[0].width for call in panel.canvas.box.call_args_list]
    assert widths.index(pytest.approx(80)) < widths.index(pytest.approx(140))


def test_each_pearl_opens_a_shell():
    panel = Panel(pool(Pearl(at=(0, 6))))
    face(panel.game, 0)
    assert {"Pearl", "Take the pearl"} <= set(panel.draw())
    assert len(panel.places("shut shell")) == PEARLS
    panel.draw(take=True)
    assert len(panel.places("open shell")) == 1 and len(panel.places("shut shell")) == PEARLS - 1


def test_the_bag_shows_her_things_and_a_click_on_one_finds_its_slot():
    panel = Panel(game := pool(Key(at=(5, 5)), Rock(at=(-5, 5))))
    take(game, 0)
    take(game, 1)
    for slot in range(2):
        panel.draw(slot=slot)
        (key,), (rock,) = panel.places("key"), panel.places("rock")
        rings = [call.args for call in panel.canvas.ring.call_args_list]
        assert [ring[:2] for ring in rings if ring[4] == GAME.theme.accent] == [(key, rock)[slot]]
    assert [panel.hud.slot_at(*place) for place in (key, rock, (640, 360))] == [0, 1, -1]
    assert {panel.hud.slot_at(x, key[1]) for x in range(1280)} == set(range(-1, SLOTS))


def test_it_names_what_she_faces_and_what_a_key_would_do():
    panel = Panel(game := pool(Key(at=(5, 5)), Chest(at=(0, 9)), Urchin(at=(-5, 5))))
    face(game, 2)
    assert {"Urchin", "A rock cracks it."} <= set(panel.draw())
    face(game, 1)
    assert {"Locked chest", "Find a key to open it"} <= set(panel.draw())
    take(game, 0)
    face(game, 1)
    assert "Unlock" in panel.draw() and "Choose the key" in panel.draw(slot=4)


def test_it_teaches_swimming_first_and_leads_to_air_when_that_is_short():
    panel = Panel(pool(Pearl(at=(0, 18))))
    assert {"Swim with", "W", "To a pearl"} <= set(panel.draw())
    assert "Swim with" not in panel.draw(100, forward=1)
    panel.game.air = 0.2
    assert {"To air", "Air! Rise with"} <= set(panel.draw())


def test_the_way_is_shown_when_she_is_stuck_and_always_for_the_last_pearl():
    (game := pool(Key(at=(5, 5)), Chest(at=(0, 9), holds=("pearl",)))).pearls = 4
    panel = Panel(game)
    assert "To a key" not in panel.draw()
    game.pearls = PEARLS - 1
    assert "To a key" in panel.draw()
    game.pearls, game.steps = 4, round(60 * game.tuning.patience)
    take(game, 0)
    assert "To a chest" in panel.draw()


def test_the_map_has_north_at_the_top_and_deep_water_darker():
    deep = Room(rectangle((0, 30), (24, 20)), "deep", 3 * FLOOR, height=32, roof="sky")
    panel = Panel(game := pool(Pearl(at=(8, 30)), more=[deep]))
    put(game, (-8, -10, -5))
    panel.draw()
    (her,), (pearl,) = panel.places("arrow"), panel.places("pearl")
    assert np.subtract(pearl, her) / (16, -40) == pytest.approx([200 / 66] * 2)
    chart = Chart(game.level.rooms)
    shades = [
        chart.pixels[tuple((np.array(chart.place(np.array(at)))[::-1] * 256).astype(int))].sum()
        for at in ((0, 0), (0, 30))
    ]
    assert shades[0] > shades[1] + 0.5


def test_it_shows_which_way_is_up_only_while_she_leans():
    panel = Panel(pool())
    assert "up" not in panel.draw() and "up" in panel.draw(60, roll=1)


def test_deep_in_a_cave_it_warns_of_air_early_and_leads_out_or_to_a_bubble():
    cave = Room(rectangle((0, 45), (6, 50)), "cave", FLOOR, height=5)
    for vents, way in (((), -1), ([Vent(at=(0, 66), every=1)], 1)):
        put(game := pool(*vents, more=[cave]), (0, 60, -8))
        game.air = 0.4
        assert ("To air" in Panel(game).draw()) == (not vents)
        assert (game.way_to_air()[0][1] - 60) * way > 3
