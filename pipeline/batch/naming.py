"""Gives each take an output name of its own."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from pipeline.files import composed, folded
from yellowman.animation.skeleton import unique_names

_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|(com|lpt)[0-9¹²³])$")
"""On Windows, a file of such a name is a device, whatever its extension."""


def output_names(takes: Mapping[Path, PurePosixPath], keep_folders: bool) -> dict[Path, str]:
    """Each take's stem, with as much more as it needs to differ from the rest in any letter case.

    `takes` gives each one's path from the folder in which it was found.
    """
    parents = {
        take: f"{at.parent}/" * (keep_folders and len(at.parts) > 1) for take, at in takes.items()
    }
    stems = {take: take.stem for take in takes}
    for pattern in ("{stem}_{kind}", "{folder}_{stem}", "{folder}_{stem}_{kind}"):
        now = Counter(folded(parents[take] + stems[take]) for take in takes)
        shared = [take for take in takes if now[folded(parents[take] + stems[take])] > 1]
        longer = {take: _spelt(pattern, take) for take in shared}
        then = now + Counter(folded(parents[take] + longer[take]) for take in shared)
        stems |= {t: longer[t] for t in shared if then[folded(parents[t] + longer[t])] == 1}
    names = [parents[take] + stems[take] for take in takes]
    return dict(zip(takes, _distinct(names), strict=True))


def file_names(animations: Iterable[str]) -> list[str]:
    """Names from inside a file, made safe as names of files on any system."""
    safe = (re.sub(r"[^\w-]+", "_", composed(name))[:60] or "_" for name in animations)
    return _distinct([_DEVICE.sub(r"\g<0>_", name) for name in safe])


def folder_name(name: str) -> str:
    """For the animations of one take. That of `...glb` is not `..`, and Windows trims none."""
    return re.sub(r"[. ]\Z", "_", name)


def _spelt(pattern: str, take: Path) -> str:
    folder = take.parent.resolve().name
    return pattern.format(stem=take.stem, kind=take.suffix[1:].lower(), folder=folder)


def _distinct(names: list[str]) -> list[str]:
    keys = list(map(folded, names))
    numbered = zip(names, keys, unique_names(keys), strict=True)
    return [name + unique[len(key) :] for name, key, unique in numbered]
