"""Maps, and the pictures that they are drawn with."""

from pathlib import Path

from pipeline.step import Step
from yellowman.games.maps import OWN_LEVEL, own_map
from yellowman.paths import SOURCES


def steps() -> list[Step]:
    shipped = sorted((SOURCES / "maps").glob("[!.]*.[tT][oO][mM][lL]"))
    # The player's own comes first, so that a mistake in it is reported at once.
    levels = [_level(OWN_LEVEL, source) for source in filter(None, [own_map()])]
    levels += [_level(f"maps/{source.stem}.npz", source) for source in shipped]
    return [
        *levels,
        Step("textures/sky.png", "pipeline.media.sky:write_sky"),
        Step("textures/colour.png", "pipeline.media.surfaces:write_colour"),
        Step("textures/embossed.png", "pipeline.media.surfaces:write_embossed"),
        Step("textures/relief.png", "pipeline.media.surfaces:write_relief"),
        Step("textures/sprites.png", "pipeline.media.sprites:write_sprites"),
    ]


def _level(output: str, source: Path) -> Step:
    inputs = tuple(dict.fromkeys([source, source.parent / "props", SOURCES / "maps" / "props"]))
    return Step(output, "pipeline.levels.compiler:write_level", (source,), inputs)
