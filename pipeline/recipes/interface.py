"""The lettering and the sounds."""

from pipeline.step import Step
from yellowman.sounds import SOUNDS, sound_file


def steps() -> list[Step]:
    sounds = [
        Step(sound_file(name, take), "pipeline.media.sounds:write_sound", (name, str(take)))
        for name, mixing in SOUNDS.items()
        for take in range(mixing.takes)
    ]
    return [Step("lettering.ttf", "pipeline.media.font:write_font"), *sounds]
