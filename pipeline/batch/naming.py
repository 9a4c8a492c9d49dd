"""Gives each take an output name of its own."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from yellowman.animation.skeleton import unique_names


def output_names(takes: Mapping[Path, PurePosixPath], keep_folders: bool) -> dict[Path, str]:
    """Each take's stem, with as much more as it needs to differ from the rest in any letter case.

    `takes` gives each one's path from the folder in which it was found.
    """
    parents = {
        take: f"{at.parent}/" * (keep_folders and len(at.parts) > 1) for take, at in takes.items()
    }
    stems = {take: take.stem for take in takes}
    for pattern in ("{stem}_{kind}", "{folder}_{stem}", "{folder}_{stem}_{kind}"):
        now = Counter((parents[take] + stems[take]).casefold() for take in takes)
        shared = [take for take in takes if now[(parents[take] + stems[take]).casefold()] > 1]
        longer = {take: _spelt(pattern, take) for take in shared}
        then = now + Counter((parents[take] + longer[take]).casefold() for take in shared)
        stems |= {t: longer[t] for t in shared if then[(parents[t] + longer[t]).casefold()] == 1}
    names = [parents[take] + stems[take] for take in takes]
    return dict(zip(takes, _distinct(names), strict=True))


def file_names(animations: Iterable[str]) -> list[str]:
    """Names from inside a file, made safe as names of files on any system."""
    safe = [re.sub(r"[^\w-]+", "_", name)[:60] or "_" for name in animations]
    return _distinct(
        [re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)$", r"\1_", name) for name in safe]
    )


def _spelt(pattern: str, take: Path) -> str:
    folder = take.parent.resolve().name
    return pattern.format(stem=take.stem, kind=take.suffix[1:].lower(), folder=folder)


def _distinct(names: list[str]) -> list[str]:
    folded = [name.casefold() for name in names]
    numbered = zip(names, folded, unique_names(folded), strict=True)
    return [name + unique[len(lower) :] for name, lower, unique in numbered]
