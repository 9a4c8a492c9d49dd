"""Writes one of the sounds as a WAV file."""

import zlib
from pathlib import Path

import numpy as np
import soundfile

from pipeline.media import effects, music
from pipeline.media.synthesis import RATE
from yellowman.sounds import SOUNDS

_PEAK = 0.89
"""A decibel below full scale, which leaves room for resampling."""
_SILENCE = 1e-3


def write_sound(out: Path, name: str, take: str) -> None:
    make = getattr(effects, name, None) or getattr(music, name)
    signal = make(np.random.default_rng(zlib.crc32(f"{name} {take}".encode())))
    signal *= _PEAK / np.abs(signal).max()
    if not SOUNDS[name].loops:
        signal = signal[: np.nonzero(np.abs(signal) > _SILENCE)[0][-1] + 1]
    soundfile.write(out, np.rint(signal * 32767).astype(np.int16), RATE, "PCM_16")
