"""Takes the pictures in the list of games. They are kept with the sources, as they need OpenGL."""

import sys

from yellowman.app import Photographer
from yellowman.games.game import NAMES, find_game
from yellowman.games.maps import level_files

if __name__ == "__main__":
    for game in map(find_game, sys.argv[1:] or NAMES):
        camera = Photographer(game, level_files(game), 0, game.usual_difficulty(), is_fine=True)
        camera.shoot_title(game.poster)
        camera.match.destroy()
