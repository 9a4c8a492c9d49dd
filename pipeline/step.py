"""One unit of the asset build."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Step:
    """Makes one file in the assets folder. It runs again when anything named here changes."""

    output: str
    """The file's path inside the assets folder."""
    function: str
    """`module:name` of a function `(out: Path, *arguments) -> str | None`.

    It writes the file to `out`, a scratch path, and may return a line for the summary of every
    build. It is named rather than imported, so that an idle build loads nothing heavy. All of our
    code that its module reaches counts as input.
    """
    arguments: tuple[str | Path, ...] = ()
    inputs: tuple[Path, ...] = ()
    """Files, or folders of files, that it reads. One that is missing counts as a state too."""
    compiles: bool = False
    """Whether it fills the kernel cache. Such a step runs after the others, and may use what they
    made. Its output is JSON, and it runs again when any of the `files` listed there is gone.
    """
