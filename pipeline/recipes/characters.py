"""Each folder in characters/ becomes a .bam, with the verbs that it asks for."""

from pathlib import Path

from pipeline.models.description import FILE_NAME, read_description
from pipeline.step import Step
from pipeline.verbs.definition import read_definition
from yellowman.errors import UserError
from yellowman.paths import SOURCES


def steps() -> list[Step]:
    return [
        character_step(file.parent) for file in sorted(SOURCES.glob(f"characters/*/{FILE_NAME}"))
    ]


def character_step(folder: Path) -> Step:
    """Its inputs are only what this character reads, so that others' edits leave it alone."""
    description = read_description(folder)
    verbs = _verb_files(folder, description.verbs, description.verbs_of)
    parts = [folder / part.file for part in description.parts if part.file]
    # A take may read its neighbours: a keyed clip borrows, and an .amc has its .asf.
    takes = [take.parent for verb in verbs for take, _ in read_definition(verb).takes]
    inputs = dict.fromkeys(path.resolve() for path in (folder / FILE_NAME, *parts, *verbs, *takes))
    function = "pipeline.verbs.stock:build_character"
    return Step(f"{folder.name}.bam", function, (folder, *verbs), tuple(inputs))


def _verb_files(folder: Path, names: list[str] | None, lender: str | None) -> list[Path]:
    """Its own definition of a verb wins over a lender's, and that over the general one."""
    lent = [] if lender is None else [folder.parent / lender / "verbs"]
    if lent and not lent[0].is_dir():
        cause = f"takes the verbs of {lender!r}. Name a character beside it with a verbs folder."
        raise UserError(cause, folder / FILE_NAME)
    known = {
        file.stem: file
        for place in (SOURCES / "clips/verbs", *lent, folder / "verbs")
        for file in sorted(place.glob("*"))
        if file.suffix.lower() == ".toml" and not file.name.startswith(".")
    }
    if names is None:
        names = sorted(known, key=lambda name: (name != "idle", name))
    for name in names:
        if name not in known:
            raise UserError(
                f"asks for the verb {name!r}. Define it in verbs/{name}.toml beside this file, "
                f"or choose from: {', '.join(sorted(known))}.",
                folder / FILE_NAME,
            )
    return [known[name] for name in dict.fromkeys(names)]
