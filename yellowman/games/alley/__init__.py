"""A shoot-out through night streets, which innocents share with the gunmen."""

from yellowman.games.game import Game
from yellowman.theme import Colour, Theme

GAME = Game(
    name="alley",
    title="The Alley",
    line="Six rounds, black fog, and the wrong people about",
    goal="Clear the district of gunmen, and spare everyone else.",
    instructions=(
        "Gunmen wear hats, red masks and long coats. The compass leads to the next.",
        "A raised gun glints before it fires. Shoot first, keep moving, or take cover.",
        "Innocents have bare heads and light clothes. Shooting one costs you life.",
        "A shot hits just what is under the crosshair. One to the head is enough.",
        "The revolver holds six, and you reload it whenever you stop firing.",
        "A first-aid box heals you, and is where you start again.",
    ),
    actions={"run": "Run", "jump": "Jump", "shoot": "Fire"},
    difficulties={
        "easy": "They are slow on the draw, take turns, and drop at one shot to the body.",
        "normal": "Two may aim at once. Use the corners.",
        "hard": "They are quick and sure, three aim at once, and seven bullets are enough.",
    },
    won="The streets are quiet",
    lost="Face down in the gutter",
    retry="Get up at the last first-aid box",
    loading=("Laying the streets", "Loading the guns", "Lighting the lamps"),
    music="alley-theme",
    ambience="alley-city",
    theme=Theme(
        accent=Colour(0.96, 0.87, 0.64),
        text=Colour(0.88, 0.88, 0.86),
        trim=Colour(0.5, 0.5, 0.52),
        glow=Colour(0.8, 0.08, 0.08),
        emblem="♟",
        gilt=False,
    ),
    levels=("alley",),
    rules="rules:start",
    bot="bot:Bot",
    scene="scene:AlleyScene",
    hud="hud:AlleyHud",
    sounds="sounds:AlleySounds",
)
