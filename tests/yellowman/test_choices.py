"""A game's own options, on the command line and in setup.ini."""

from dataclasses import replace

import pytest
from PIL import Image

from yellowman.__main__ import main
from yellowman.app import read_settings
from yellowman.games.game import find_game
from yellowman.preferences import Preferences

FUSE = find_game("fuse")
USUAL = {"players": 2, "matches": 1, "scissors": 1, "left": "Azure", "right": "Cardinal"}
USUAL["floor"] = None


@pytest.fixture
def ini(tmp_path, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_CONFIG", str(tmp_path))
    return tmp_path / "setup.ini"


def test_help_states_each_option_with_its_limits(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    shown = " ".join(capsys.readouterr().out.split())
    assert all(f"--{name}" in shown for name in USUAL)
    assert "from 0 to 2 (default: 2)" in shown and "Chocolate, Gunmetal (default: Azure)" in shown


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("fuse --players 3", "--players is '3', not a whole number from 0 to 2."),
        ("fuse --matches -1", "--matches is '-1', not a whole number from 0 to"),
        ("fuse --scissors ²", "not a whole number"),
        ("fuse --left Mauve", "--left is 'Mauve', not one of Grape, Lemon,"),
        ("fuse --floor nowhere.png", "nowhere.png: is not a file."),
        (f"fuse --floor {__file__}", "it is damaged, or is not a picture"),
        ("keep --players 1", "--players is an option of fuse only."),
        ("--right Ice", "python -m yellowman fuse"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_built(arguments, words):
    with pytest.raises(SystemExit) as refusal:
        main(arguments.split(maxsplit=2))
    assert words in str(refusal.value)


def test_choices_are_remembered_but_the_command_line_is_not(ini):
    file = read_settings()
    preferences = Preferences(file.settings, None, autoplay=False)
    assert (preferences.options(FUSE), preferences.difficulty(FUSE)) == (USUAL, "hard")
    preferences.for_this_run["fuse"] = {"players": 0, "matches": 4}
    floor = ini.parent / 'tiles #2; "été".png'
    for name, value in (("left", "Lime"), ("matches", 2), ("floor", floor)):
        preferences.choose(FUSE, name, value)
    preferences.choose_difficulty(FUSE, "easy")
    chosen = USUAL | {"left": "Lime", "matches": 2, "floor": floor}
    assert preferences.options(FUSE) == chosen | {"players": 0}
    file.save()
    file = read_settings()
    again = Preferences(file.settings, None, autoplay=False)
    assert (again.options(FUSE), file.complaints) == (chosen, [])
    assert (again.difficulty(FUSE), again.difficulty(find_game("keep"))) == ("easy", "normal")
    assert Preferences(file.settings, None, autoplay=True).options(FUSE) == USUAL | FUSE.autoplay


def test_a_typed_file_may_have_any_case_and_a_wrong_value_is_named(ini):
    ini.write_bytes(b"\xef\xbb\xbfFUSE_LEFT = gunMETAL ; Mine\r\nfusePlayers = 7\r\n")
    file = read_settings()
    assert file.settings.games["fuse"] == USUAL | {"left": "Gunmetal", "difficulty": "hard"}
    (complaint,) = file.complaints
    assert "line 2: fusePlayers is '7', not a whole number from 0 to 2. Using 2." in str(complaint)


def test_a_picture_that_has_gone_is_done_without_until_it_is_back(ini):
    floor = ini.parent / "floor.png"
    ini.write_text(f"fuseFloor = {floor}\n")
    file = read_settings()
    preferences = Preferences(file.settings, None, autoplay=False)
    assert "cannot be read" in preferences.drop_unreadable(FUSE)
    assert preferences.options(FUSE) == USUAL
    file.save()
    Image.new("RGB", (3, 5)).save(floor)
    preferences = Preferences(read_settings().settings, None, autoplay=False)
    assert not preferences.drop_unreadable(FUSE) and preferences.options(FUSE)["floor"] == floor


def test_a_difficulty_that_a_game_lacks_gives_way_to_its_own(ini):
    game = replace(FUSE, difficulties={"easy": "", "hard": ""})
    assert Preferences(read_settings().settings, "normal", False).difficulty(game) == "hard"
