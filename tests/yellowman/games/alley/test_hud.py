"""What the HUD says, as the calls that it makes on a canvas."""

from types import SimpleNamespace
from unittest.mock import MagicMock

from tests.alleys import shoot, until
from yellowman.games.alley import GAME
from yellowman.games.alley.hud import AlleyHud
from yellowman.games.alley.things import Gunman, Innocent
from yellowman.settings import Settings
from yellowman.view.canvas import BLOOD
from yellowman.view.input import Input
from yellowman.world.controls import Controls


def drawn(game, events=()):
    hud, canvas = (
        AlleyHud(game, Input(Settings())),
        MagicMock(width=1280, height=720, theme=GAME.theme),
    )
    canvas.measure.return_value = 50
    hud.follow(events)
    hud.draw(canvas, SimpleNamespace(eye=(game.street.eye, game.controls.yaw)), 0.3)
    return canvas


def words(canvas):
    return [call.args[0] for call in canvas.text.call_args_list]


def test_it_says_what_is_left_and_that_an_innocent_was_shot(corner):
    game = corner(Gunman(at=(21, 15.5)), Innocent(at=(5, 6)))
    assert "1 gunman left" in words(drawn(game)) and "innocent" not in str(words(drawn(game)))
    assert {"You shot an innocent", "1 innocent shot"} <= set(words(drawn(game, shoot(game, 1))))


def test_the_life_bar_turns_red_when_it_is_low_and_the_crosshair_is_in_the_middle(corner):
    game = corner()
    for game.life, is_red in ((0.9, False), (0.35, False), (0.25, True)):
        canvas = drawn(game)
        assert any(call.args[1][:3] == BLOOD[:3] for call in canvas.box.call_args_list) == is_red
    assert any(call.args[:2] == (640, 360) for call in canvas.ring.call_args_list)


def test_an_arc_shows_the_side_that_a_shot_came_from(corner):
    game = corner(Gunman(at=(9, 2), facing=90))
    until(game, "cock", 3)
    while not (events := [each for each in game.step(Controls()) if each.kind == "hurt"]):
        pass
    rings = [call.args for call in drawn(game, events).ring.call_args_list]
    across = [ring[0] for ring in rings if ring[4][:3] == BLOOD[:3]]
    assert across and min(across) > 740
