"""An escape from an alien prison, with a tool that makes its walls vanish for a while."""

from yellowman.games.game import Game
from yellowman.theme import Colour, Theme

GAME = Game(
    name="dungeon",
    title="The Dungeon",
    line="Escape from an alien prison",
    goal="Climb from the cells to the surface, where a ship waits.",
    instructions=(
        "Shoot an amber-framed cube, and it vanishes for a while.",
        "It turns red, then returns and catches anyone inside.",
        "Nine batteries power the teleporter to the next level.",
        "The guards are blind, but follow your scent: the yellow motes.",
        "Being caught costs a chance. A chest is a bribe, worth one more.",
        "Charge refills only outside cubes. You cannot jump out of a pit.",
    ),
    actions={"run": "Run", "jump": "Jump", "shoot": "Fire", "throw": "Give up (hold)"},
    difficulties={
        "easy": "You have more chances, and the guards are slow.",
        "normal": "Keep moving, and close the way behind you.",
        "hard": "You have few chances, and the guards are quick.",
    },
    won="Free, under a strange sky",
    finale=7.0,
    lost="The cell closes for good",
    loading=("Stacking the cubes", "Waking the guards", "Charging the dematterizer"),
    music="dungeon-theme",
    ambience="dungeon-air",
    levels=("dungeon/cells", "dungeon/works", "dungeon/hive", "dungeon/surface"),
    rules="rules:Dungeon",
    bot="bot:Bot",
    scene="scene:DungeonScene",
    hud="hud:DungeonHud",
    sounds="sounds:DungeonSounds",
    theme=Theme(
        accent=Colour(0.55, 1.0, 0.78),
        text=Colour(0.84, 0.95, 0.95),
        trim=Colour(0.24, 0.56, 0.58),
        glow=Colour(0.1, 0.8, 0.55),
        emblem="▣",
        gilt=False,
    ),
)
