"""Maps, and the pictures that they are drawn with."""

from pathlib import Path

from pipeline.step import Step
from yellowman.games.maps import OWN_LEVEL, own_map
from yellowman.paths import SOURCES

_LOOKS = SOURCES / "maps" / "looks"


def steps() -> list[Step]:
    maps = SOURCES / "maps"
    folders = [maps, *(maps / look.stem for look in sorted(_LOOKS.glob("[!.]*.toml")))]
    shipped = [path for each in folders for path in sorted(each.glob("[!.]*.[tT][oO][mM][lL]"))]
    # The player's own comes first, so that a mistake in it is reported at once.
    levels = [_level(OWN_LEVEL, source) for source in filter(None, [own_map()])]
    levels += [
        _level(source.relative_to(SOURCES).with_suffix(".npz").as_posix(), source)
        for source in shipped
    ]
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
    kinds = sorted((SOURCES / "yellowman" / "games").glob("*/things.py"))
    return Step(
        output, "pipeline.levels.compiler:write_level", (source,), (*inputs, _LOOKS, *kinds)
    )
