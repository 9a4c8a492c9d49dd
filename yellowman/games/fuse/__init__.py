"""Two walking bombs in a hedge maze, on a split screen."""

from yellowman.choices import Choice, Count, Picture
from yellowman.games.fuse.options import COLOURS, MOST_ITEMS, Options
from yellowman.games.game import Game
from yellowman.theme import Colour, Theme

_USUAL, _NAMES = Options(), tuple(COLOURS)

GAME = Game(
    name="fuse",
    title="The Fuse",
    line="Two walking bombs in a maze",
    goal="Blow up the other bomb, and survive. The first to three wins.",
    instructions=(
        "Reach the detonator of the other's colour, under its balloon.",
        "Or pick up a match, and swing it to light the other's fuse.",
        "A lit fuse burns for two minutes. Scissors cut it.",
        "Your own detonator arms your self-destruct key.",
        "A blast grows slowly enough to outrun. If both go, nobody scores.",
        "The dots on the ground show where each of you has been.",
    ),
    actions={"throw": "Swing the match", "shoot": "Self-destruct"},
    difficulties={
        "easy": "The computer walks into every dead end.",
        "normal": "The computer skips short dead ends, and picks things up.",
        "hard": "The computer sees as far as you do, and uses every trick.",
    },
    won="The left bomb wins",
    finale=6.0,
    lost="The right bomb wins",
    loading=("Raking the paths", "Clipping the hedges", "Polishing the bombs"),
    music="fuse-theme",
    ambience="fuse-garden",
    levels=("fuse",),
    rules="rules:Contest",
    bot="computer:Bot",
    scene="scene:FuseScene",
    hud="hud:FuseHud",
    sounds="sounds:FuseSounds",
    scheme="pair",
    views=2,
    is_random=True,
    details=("Wireframe", "Flat colours", "Lit and textured"),
    options=(
        Count("players", "Players", "The computer plays the rest.", _USUAL.players, 0, 2),
        Count("matches", "Matches", "How many lie in the maze.", _USUAL.matches, 0, MOST_ITEMS),
        Count("scissors", "Scissors", "How many lie in the maze.", _USUAL.scissors, 0, MOST_ITEMS),
        Choice("left", "Left bomb", "The colour of the left bomb.", _USUAL.left, _NAMES),
        Choice("right", "Right bomb", "The colour of the right bomb.", _USUAL.right, _NAMES),
        Picture("floor", "Floor", "A picture to pave the maze with.", material="chequer"),
    ),
    difficulty="hard",
    autoplay={"players": 1},
    autoplay_difficulty="easy",
    theme=Theme(
        accent=Colour(1.0, 0.86, 0.2),
        text=Colour(1.0, 0.99, 0.94),
        trim=Colour(0.45, 0.76, 0.36),
        glow=Colour(1.0, 0.5, 0.1),
        emblem="●",
        gilt=False,
    ),
)
