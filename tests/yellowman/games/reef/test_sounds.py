"""What is heard on the reef."""

from types import SimpleNamespace
from typing import get_args
from unittest.mock import MagicMock

import numpy as np
import pytest
import soundfile

from tests.reefs import play, pool, put
from tests.yellowman.view.test_sound import linux, recording
from yellowman.games.reef.events import Kind
from yellowman.games.reef.sounds import ReefSounds
from yellowman.games.reef.things import Shark, Vent
from yellowman.sounds import SOUNDS, sound_file
from yellowman.view.sound import Sound

_TOGETHER = """
import time
import numpy as np
from yellowman.settings import Settings
from yellowman.view.sound import Sound
from yellowman.world.play import Event

sound = Sound(Settings())
sound.load("reef")
# She faces north upside down, so east is on her left.
sound.listen(np.zeros(3), 0.0, np.array([[0, 1, 0], [0, 0, -1.0]]))
sound.update(0)
places = {"zap": 0.0, "unlock": 3.0, "bump": -3.0}
sound.play_events([Event(kind, np.array([east, 0, 0]), 0) for kind, east in places.items()])
time.sleep(1.0)
"""


def held(game):
    """The loops of one frame: each one's level and place."""
    sound = MagicMock(_ear=game.swimmer.position)
    sound.nearest = lambda *arguments: Sound.nearest(sound, *arguments)
    ReefSounds(game, sound).update(SimpleNamespace(eye=(game.swimmer.position, 0.0)), 1 / 60)
    return {name: rest for name, *rest in (call.args for call in sound.hold.call_args_list)}


def test_every_event_has_a_sound_of_the_reefs_own():
    kinds = {each for kind in get_args(Kind) for each in get_args(kind) or [kind]}
    assert {f"reef-{kind}" for kind in kinds} <= set(SOUNDS) and "bite" in kinds


def test_the_water_and_its_vents_give_way_to_surf_at_the_surface():
    game = pool(Vent(at=(3, 0)))
    play(game)
    loops = held(game)
    assert set(loops) == {"reef-water", "reef-vent", "reef-theme"}
    assert np.array_equal(loops["reef-vent"][2], game.bubbles.vents[0])
    put(game, (0, 0, -0.05))
    play(game)
    assert set(held(game)) == {"reef-surf", "reef-theme"}


def test_a_hunter_is_heard_from_its_place_and_swells_as_it_nears_unless_frozen():
    game = pool(Shark(at=(0, 8), lift=2.2, range=1))
    while not game.creatures.is_chasing[0]:
        assert game.seconds < 10
        play(game)
    far = held(game)
    assert "reef-theme" not in far
    assert np.array_equal(far["reef-wake"][2], game.creatures.position[0])
    put(game, game.creatures.position[0] - (0, 2.5, 0))
    assert held(game)["reef-chase"][0] > far["reef-chase"][0]
    game.creatures.frozen[0] = 5
    assert set(held(game)) == {"reef-water", "reef-theme"}


@pytest.mark.parametrize("what", ["air", "health"])
def test_her_heart_beats_louder_as_she_fails(what):
    game, levels = pool(), []
    play(game)
    for share in (0.5, 0.2, 0.05):
        setattr(game, what, share)
        levels += held(game).get("reef-heart", [0])
    assert 0 == levels[0] < levels[1] < levels[2] <= 1


@linux
def test_several_sound_at_once_each_from_its_side(python, assets, tmp_path):
    """The real mix is searched for each file, at the pitches that a placed sound may take."""
    mix, rate = recording(python, assets, tmp_path, "on", _TOGETHER)

    def found(name):
        """When it began, and how loud it is in each ear."""
        own, own_rate = soundfile.read(assets["YELLOWMAN_ASSETS"] / sound_file(f"reef-{name}", 0))
        size = 2 ** int(len(mix) + rate // 4).bit_length()
        spectrum, best = np.fft.rfft(mix, size, axis=0), (0.0, 0.0, None)
        for pitch in np.linspace(0.94, 1.06, 41):
            piece = np.interp(
                np.arange(rate // 4) * pitch * own_rate / rate, np.arange(len(own)), own
            )
            kernel = np.fft.rfft(piece / np.linalg.norm(piece), size).conj()[:, None]
            fit = np.abs(np.fft.irfft(spectrum * kernel, size, axis=0))
            peak = fit.sum(axis=1).argmax()
            best = max(best, (fit[peak].sum(), peak / rate, fit[peak]), key=lambda each: each[0])
        return best[1:]

    (first, wand), (second, chest), (third, rock) = map(found, ("zap", "unlock", "bump"))
    assert np.ptp([first, second, third]) < 0.1
    assert chest[0] > 2 * chest[1] and rock[1] > 2 * rock[0]
    assert wand[0] == pytest.approx(wand[1], rel=0.3)
