"""The sounds that the pipeline makes, and their places in the mix."""

from typing import NamedTuple


class Mixing(NamedTuple):
    gain: float
    """Every file peaks at the same level."""
    reach: float = 0.0
    """Metres within which it is at its loudest, or 0 for a sound that has no place."""
    voices: int = 1
    """How many of each take can sound at once."""
    takes: int = 1
    loops: bool = False
    is_music: bool = False


SOUNDS = {
    "step": Mixing(0.22, 4, takes=4),
    "tread": Mixing(0.3, 3, 2, takes=3),
    "jump": Mixing(0.2, 4),
    "land": Mixing(0.35, 4),
    "throw": Mixing(0.35, 4, 2),
    "burst": Mixing(0.65, 7, 3),
    "shot": Mixing(0.4, 4, 4),
    "ricochet": Mixing(0.3, 5, 3),
    "hit": Mixing(0.45, 7, 3),
    "fell": Mixing(0.5, 6, 4),
    "wake": Mixing(0.5, 10, 3),
    "swing": Mixing(0.45, 4, 3),
    "hurt": Mixing(0.65, voices=2),
    "lit": Mixing(0.75, 14),
    "gate": Mixing(0.7, 14, 2),
    "crackle": Mixing(0.6, 2.5, 4, loops=True),
    "wind": Mixing(0.2, loops=True),
    "tick": Mixing(0.2, voices=2),
    "choose": Mixing(0.3, voices=2),
    "back": Mixing(0.25),
    "theme": Mixing(0.6, loops=True, is_music=True),
    "drums": Mixing(0.5, loops=True, is_music=True),
    "won": Mixing(0.7),
    "lost": Mixing(0.7),
    "alley-shot": Mixing(0.75, voices=2, takes=2),
    "alley-volley": Mixing(0.7, 12, 2, takes=2),
    "alley-cock": Mixing(0.6, 14, 3),
    "alley-alert": Mixing(0.4, 9, takes=2),
    "alley-load": Mixing(0.22, voices=2),
    "alley-ricochet": Mixing(0.3, 5, takes=3),
    "alley-whizz": Mixing(0.3, voices=2),
    "alley-hit": Mixing(0.5, 12, 2),
    "alley-hurt": Mixing(0.65, voices=2),
    "alley-groan": Mixing(0.6, 10, 2),
    "alley-yell": Mixing(0.55, 10, 2),
    "alley-scream": Mixing(0.5, 10, 2),
    "alley-thud": Mixing(0.5, 6, 2),
    "alley-aid": Mixing(0.45),
    "alley-wrong": Mixing(0.7),
    "alley-city": Mixing(0.25, loops=True),
    "alley-theme": Mixing(0.55, loops=True, is_music=True),
    "alley-chase": Mixing(0.45, loops=True, is_music=True),
    "alley-won": Mixing(0.7),
    "alley-lost": Mixing(0.7),
    "fuse-step": Mixing(0.13, 2, takes=4),
    "fuse-round": Mixing(0.4),
    "fuse-count": Mixing(0.4),
    "fuse-go": Mixing(0.45),
    "fuse-match": Mixing(0.5, 3, 2),
    "fuse-scissors": Mixing(0.5, 3, 2),
    "fuse-swing": Mixing(0.4, 3, 2),
    "fuse-lit": Mixing(0.7, 4, 2),
    "fuse-cut": Mixing(0.6, 3, 2),
    "fuse-armed": Mixing(0.5, 3, 2),
    "fuse-plunge": Mixing(0.65, 4, 2),
    "fuse-blast": Mixing(0.95, 12, 2),
    "fuse-bump": Mixing(0.45, 3, 2),
    "fuse-tick": Mixing(0.45, 3, 2),
    "fuse-score": Mixing(0.55),
    "fuse-draw": Mixing(0.5),
    "fuse-sizzle": Mixing(0.3, 2, 2, loops=True),
    "fuse-garden": Mixing(0.14, loops=True),
    "fuse-theme": Mixing(0.5, loops=True, is_music=True),
    "fuse-chase": Mixing(0.45, loops=True, is_music=True),
    "fuse-won": Mixing(0.7),
    "fuse-lost": Mixing(0.6),
    "dungeon-step": Mixing(0.2, 4, takes=3),
    "dungeon-talons": Mixing(0.45, 2.5, 2, takes=2),
    "dungeon-shot": Mixing(0.3, 4, 2),
    "dungeon-vanish": Mixing(0.55, 6, 2),
    "dungeon-warning": Mixing(0.25, 2.5, 2),
    "dungeon-return": Mixing(0.6, 4, 2),
    "dungeon-resist": Mixing(0.4, 6, 2),
    "dungeon-empty": Mixing(0.3),
    "dungeon-unpowered": Mixing(0.35, 4),
    "dungeon-battery": Mixing(0.45, voices=2),
    "dungeon-chest": Mixing(0.5),
    "dungeon-powered": Mixing(0.6),
    "dungeon-teleport": Mixing(0.6),
    "dungeon-scent": Mixing(0.6, 7, 2),
    "dungeon-baffled": Mixing(0.45, 5),
    "dungeon-sniff": Mixing(0.5, 3),
    "dungeon-leap": Mixing(0.5, 4, 2),
    "dungeon-trapped": Mixing(0.65, 7),
    "dungeon-reform": Mixing(0.45, 5),
    "dungeon-caught": Mixing(0.7),
    "dungeon-crushed": Mixing(0.7),
    "dungeon-surrender": Mixing(0.4),
    "dungeon-ping": Mixing(0.3, 3),
    "dungeon-hum": Mixing(0.35, 2.5, loops=True),
    "dungeon-air": Mixing(0.3, loops=True),
    "dungeon-theme": Mixing(0.5, loops=True, is_music=True),
    "dungeon-chase": Mixing(0.5, loops=True, is_music=True),
    "dungeon-won": Mixing(0.7),
    "dungeon-lost": Mixing(0.7),
}


def game_of(name: str) -> str:
    """The game that alone needs a sound such as `alley-shot`, or nothing for a common one."""
    return name.split("-")[0] if "-" in name else ""


def sound_file(name: str, take: int) -> str:
    """Its path in the assets folder."""
    return f"sounds/{name}-{take}.wav"
