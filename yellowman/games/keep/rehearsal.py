"""Starts the keep unseen, so that the build compiles its kernels."""

from yellowman.games.keep.rules import Keep
from yellowman.games.keep.scene import KeepScene
from yellowman.paths import assets_folder
from yellowman.view.offscreen import blind_buffer
from yellowman.world.level import load_level


def rehearse() -> None:
    """A start loads every kernel that play will need, so there is no need to play."""
    game = Keep(load_level(assets_folder() / "maps/keep.npz"), 0)
    with blind_buffer() as output:
        scene = KeepScene(game, output, 0)
        scene.draw(game.controls, 1.0, 0.0)
        scene.destroy()
