"""Each folder in characters/ becomes a .bam with every verb in clips/verbs/."""

from pipeline.step import Step
from yellowman.paths import SOURCES, takes_folder


def steps() -> list[Step]:
    clips = SOURCES / "clips"
    return [
        Step(
            f"{folder.name}.bam",
            "pipeline.verbs.stock:build_character",
            (folder, clips / "verbs"),
            (folder, clips, takes_folder()),
        )
        for folder in sorted(file.parent for file in SOURCES.glob("characters/*/character.toml"))
    ]
