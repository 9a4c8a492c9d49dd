"""The reef's sounds, dulled by water. Its music is a barcarolle in F Lydian, for harp and voice."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.random import Generator

from pipeline.media.music import bell, drum, hertz_of, horn, pad
from pipeline.media.synthesis import (
    IRON,
    WOOD,
    Parts,
    clock,
    contour,
    cry,
    debris,
    envelope,
    glide,
    in_hall,
    in_stereo,
    looped,
    mix,
    noise,
    phase_of,
    puff,
    ringing,
    run_of,
    whoosh,
)
from yellowman.arrays import Floats

_OH, _UH, _AH = (520, 900, 2700), (640, 1250, 2800), (900, 1400, 2950)
"""The resonances of her mouth for three vowels."""
_QUAVER = 0.42
_BARS = (
    ((41, 53, 60, 64, 69), ((0, 72, 3), (3, 76, 2), (5, 77, 1))),
    ((41, 55, 59, 62, 67), ((0, 79, 4), (4, 74, 2))),
    ((45, 52, 60, 64, 67), ((0, 76, 2), (2, 72, 1), (3, 69, 3))),
    ((40, 52, 59, 62, 67), ((0, 71, 5),)),
    ((38, 53, 57, 60, 64), ((0, 69, 2), (2, 72, 1), (3, 77, 3))),
    ((43, 55, 59, 62, 69), ((0, 81, 3), (3, 79, 2), (5, 74, 1))),
    ((48, 55, 59, 64, 67), ((0, 76, 3), (3, 74, 2), (5, 71, 1))),
    ((41, 53, 60, 67, 69), ((0, 72, 5),)),
)
"""Each has the harp's chord, and the tune's quavers, notes and lengths."""


def _bubble(hertz: float) -> Floats:
    """It rings, and its pitch rises as it goes. A small one is higher, and dies sooner."""
    return glide(hertz, 1.7 * hertz, 0.002, 0.006 + 9 / hertz)


def _bubbles(
    random: Generator, count: int, seconds: float, low: float, high: float, gain: float = 0.4
) -> Parts:
    pitches = low * (high / low) ** random.random(count)
    return [
        (random.uniform(0, seconds), gain * random.uniform(0.3, 1), _bubble(pitch))
        for pitch in pitches
    ]


def _submerged(random: Generator, parts: Parts) -> Floats:
    return in_hall(random, mix(parts), 0.7, 0.35)


@cache
def _harp(note: float) -> Floats:
    return ringing(hertz_of(note), (1, 2, 3, 4), 0.4, 0.006)


def _glint(note: float) -> Floats:
    return ringing(hertz_of(note), (1, 4.02), 0.2, 0.002)


def _song(note: float, seconds: float) -> Floats:
    """A wordless voice, which slides up to its note and then wavers."""
    time = clock(seconds)
    waver = 0.008 * np.minimum(time, 1) * np.sin(2 * np.pi * 5.2 * time)
    phase = phase_of(hertz_of(note) * (1 + waver - 0.03 * np.exp(-time / 0.06)))
    return (np.sin(phase) + 0.18 * np.sin(2 * phase)) * envelope(seconds, 0.18, 1.2 * seconds)


def _ouch(random: Generator, start: float, tune: Sequence[float]) -> Parts:
    return [(start, 0.4, cry(random, 0.3, tune, _OH)), *_bubbles(random, 8, 0.45, 400, 1300, 0.3)]


def stroke(random: Generator) -> Floats:
    sweep = whoosh(random, 0.55, np.array([130, 380, 170]) * random.uniform(0.85, 1.15))
    return _submerged(random, [(0, 1, sweep), *_bubbles(random, 5, 0.5, 500, 1400, 0.14)])


def bump(random: Generator) -> Floats:
    grit = debris(random, 8, 0.05, 400, 1200)
    return _submerged(random, [(0, 1, glide(130, 55, 0.004, 0.07)), (0.01, 0.3, grit)])


def splash(random: Generator) -> Floats:
    parts = [(0, 1, puff(random, 500, 6000, 0.015, 0.12)), (0, 0.6, glide(190, 70, 0.01, 0.07))]
    return mix([*parts, *_bubbles(random, 22, 0.7, 600, 3200, 0.22)])


def breathe(random: Generator) -> Floats:
    """A gasp, and a sigh."""
    gasp, sigh = whoosh(random, 0.5, (1100, 1900, 2300)), puff(random, 600, 1900, 0.08, 0.14)
    return mix([(0, 1, gasp), (0.5, 0.6, sigh), (0.5, 0.12, cry(random, 0.4, (330, 250), _AH))])


def gulp(random: Generator) -> Floats:
    rising = run_of((180, 250, 340, 470, 640), _bubble, 0.07, 1)
    return _submerged(random, [*rising, (0.3, 0.4, _glint(84))])


def pop(random: Generator) -> Floats:
    burst = puff(random, 900, 4000, 0.001, 0.008)
    return mix([(0, 1, _bubble(random.uniform(330, 480))), (0, 0.4, burst)])


def cough(random: Generator) -> Floats:
    parts = _bubbles(random, 16, 0.8, 300, 1100, 0.3)
    for start, pitch in ((0.12, 340), (0.42, 300)):
        parts.append((start, 1.2, puff(random, 300, 1700, 0.006, 0.045)))
        parts.append((start + 0.02, 0.5, cry(random, 0.15, (pitch, 0.7 * pitch), _UH)))
    return _submerged(random, parts)


def alert(random: Generator) -> Floats:
    rush = whoosh(random, 0.9, (90, 260, 420))
    return _submerged(random, [(0, 0.7, rush), *run_of((41, 47), lambda n: horn(n, 1.2), 0.1, 0.6)])


def bite(random: Generator) -> Floats:
    jaws = [(0, 1, glide(150, 45, 0.002, 0.08)), (0, 0.8, ringing(620, WOOD, 0.02))]
    crunch = debris(random, 18, 0.05, 500, 2600)
    return _submerged(random, [*jaws, (0.01, 1.2, crunch), *_ouch(random, 0.12, (520, 640, 380))])


def pinch(random: Generator) -> Floats:
    snaps = run_of((1250, 1050), lambda hertz: ringing(hertz, WOOD, 0.012), 0.08, 1.3)
    return _submerged(random, [*snaps, *_ouch(random, 0.12, (480, 600, 420))])


def sting(random: Generator) -> Floats:
    phase = phase_of(contour(0.4, (150, 120, 95)) * (1 + 0.15 * noise(random, 0.4, 20, 90)))
    buzz = np.sin(phase + 6 * np.sin(5.1 * phase)) * envelope(0.4, 0.004, 0.14)
    return _submerged(random, [(0, 0.8, buzz), *_ouch(random, 0.1, (600, 680, 450))])


def prick(random: Generator) -> Floats:
    jab = glide(2600, 1700, 0.001, 0.02)
    return _submerged(random, [(0, 0.8, jab), *_ouch(random, 0.05, (560, 700, 620))])


def rustle(random: Generator) -> Floats:
    leaves = debris(random, 22, 0.18, 500, 1800)
    return _submerged(random, [(0, 0.6, whoosh(random, 0.7, (500, 900, 400))), (0.05, 1, leaves)])


def take(random: Generator) -> Floats:
    return _submerged(random, [(0, 0.7, _bubble(420)), *run_of((72, 79), _harp, 0.08, 0.8)])


def choose(random: Generator) -> Floats:
    return _submerged(random, [(0, 1, _bubble(760))])


def drop(random: Generator) -> Floats:
    sinking = glide(520, 190, 0.01, 0.07)
    return _submerged(random, [(0, 1, sinking), *_bubbles(random, 4, 0.3, 600, 1200, 0.25)])


def land(random: Generator) -> Floats:
    sand = puff(random, 300, 1300, 0.02, 0.07)
    return _submerged(random, [(0, 1, glide(170, 80, 0.003, 0.035)), (0, 0.5, sand)])


def refuse(random: Generator) -> Floats:
    return _submerged(random, run_of((210, 160), lambda h: glide(h, 0.9 * h, 0.006, 0.04), 0.12, 1))


def unlock(random: Generator) -> Floats:
    """The lock, the hinge, and the air that was shut in."""
    parts = run_of((700, 520), lambda hertz: ringing(hertz, IRON, 0.025), 0.1, 0.9)
    creaks = 0.25 + np.cumsum(np.linspace(0.04, 0.014, 20))
    parts += [(at, 0.3, ringing(200 + 160 * at, WOOD, 0.012)) for at in creaks]
    parts += run_of((65, 69, 72, 76, 79), _harp, 0.07, 0.5, 0.7)
    return _submerged(random, parts + _bubbles(random, 18, 1.1, 250, 1000, 0.25))


def crack(random: Generator) -> Floats:
    knock = [(0, 1, ringing(380, WOOD, 0.025)), (0, 0.8, puff(random, 900, 5000, 0.001, 0.012))]
    return _submerged(random, [*knock, (0.02, 0.9, debris(random, 16, 0.07, 1200, 4200))])


def eat(random: Generator) -> Floats:
    bites = [(0.14 * n, 0.9, puff(random, 300, 1400, 0.01, 0.025)) for n in range(3)]
    hum = _song(69, 0.35), _song(72, 0.6)
    return _submerged(random, [*bites, (0.45, 0.3, hum[0]), (0.7, 0.3, hum[1])])


def zap(random: Generator) -> Floats:
    sparks = run_of((84, 88, 91, 95, 98, 100), _glint, 0.035, 0.5)
    return _submerged(random, [(0, 0.7, glide(350, 1900, 0.01, 0.1, 1.5)), *sparks])


def freeze(random: Generator) -> Floats:
    frost = debris(random, 30, 0.14, 2500, 7000)
    return _submerged(random, [(0, 1, frost), *run_of((100, 95, 94, 88), _glint, 0.06, 0.45)])


def thaw(random: Generator) -> Floats:
    shards = debris(random, 14, 0.08, 1200, 4000)
    return _submerged(random, [(0, 1, shards), *_bubbles(random, 8, 0.5, 300, 800)])


def pearl(random: Generator) -> Floats:
    parts = run_of((65, 69, 72, 76, 79, 83, 84), _harp, 0.06, 0.6)
    return in_stereo(random, mix([*parts, (0.42, 0.7, bell(89, 0.35))]), 1.6, 0.5)


def gift(random: Generator) -> Floats:
    """The mother calls, and her young one answers."""
    parts = run_of((53, 60), lambda note: _song(note, 0.9), 0.45, 0.5)
    parts += run_of((81, 84, 89), lambda note: _song(note, 0.4), 0.2, 0.3, 1.1)
    parts += run_of((53, 60, 65, 69, 72, 76), _harp, 0.09, 0.5, 1.5)
    return in_stereo(random, mix(parts), 1.8, 0.5)


def water(random: Generator) -> Floats:
    """The swell, with stray bubbles and the crackle of shrimps."""
    seconds = 8
    swell = noise(random, seconds, 45, 300) * (0.3 + 0.13 * np.sin(np.pi * clock(seconds) / 2))
    shrimps = [
        (at, 0.12, puff(random, 2000, 4500, 0.0005, 0.002)) for at in random.uniform(0, seconds, 50)
    ]
    parts = [(0.0, 1.0, swell), *shrimps, *_bubbles(random, 26, seconds, 280, 1100, 0.22)]
    return looped(mix(parts), seconds)


def surf(random: Generator) -> Floats:
    """The air above: waves, and a gull."""
    seconds = 7
    wave = 0.5 - 0.5 * np.cos(2 * np.pi * clock(seconds) / seconds)
    wash = noise(random, seconds, 150, 900) * (0.2 + 0.2 * wave)
    wash += noise(random, seconds, 1200, 6000) * (0.04 + 0.2 * wave**3)
    calls = [(at, 0.22, glide(1900, 1150, 0.04, 0.09, 1.8)) for at in (0.6, 1.05, 1.4, 5.7)]
    return looped(mix([(0, 1, wash), *calls]), seconds)


def vent(random: Generator) -> Floats:
    return looped(mix(_bubbles(random, 70, 3, 200, 900)), 3)


def heart(random: Generator) -> Floats:
    beats = [(0.1, 1.0, glide(85, 48, 0.01, 0.05)), (0.32, 0.7, glide(95, 55, 0.01, 0.04))]
    beat = looped(mix([*beats, (0, 0.01, noise(random, 0.8, 60, 300))]), 0.8)
    return beat - beat.mean()


def wake(random: Generator) -> Floats:
    """The churning of a hunter's tail, by which she can tell where it is."""
    beating = np.sin(2 * np.pi * clock(2.4) / 1.2) ** 4
    return noise(random, 2.4, 70, 520) * (0.15 + beating)


def theme(random: Generator) -> Floats:
    parts: Parts = []
    for bar, (chord, tune) in enumerate(_BARS):
        start = 6 * bar * _QUAVER
        parts += run_of([chord[n] for n in (0, 1, 2, 3, 4, 2)], _harp, _QUAVER, 0.45, start)
        parts.append((start, 0.2, pad(chord[1:3], 8 * _QUAVER)))
        parts += [
            (start + at * _QUAVER, 0.2, _song(note, (length + 0.6) * _QUAVER))
            for at, note, length in tune
        ]
    return looped(in_stereo(random, mix(parts), 3.0, 0.75), 6 * len(_BARS) * _QUAVER)


def chase(random: Generator) -> Floats:
    """The same six quavers a bar, hurried, low and in the minor."""
    pulse, line = 0.17, (41, 48, 53, 41, 47, 53, 41, 48, 56, 41, 47, 55) * 2
    parts = run_of(line, lambda note: _harp(note + 12), pulse, 0.5)
    parts += run_of((50, 75) * 4, lambda hertz: drum(random, hertz), 3 * pulse, 0.6)
    parts += run_of((41, 44), lambda note: horn(note, 13 * pulse), 12 * pulse, 0.3)
    return looped(in_stereo(random, mix(parts), 1.4, 0.4), len(line) * pulse)


def won(random: Generator) -> Floats:
    """A bell for each pearl, and the tune comes home."""
    parts = run_of((65, 67, 69, 72, 74, 76, 77, 79, 81, 84), lambda n: bell(n, 0.3), 0.2, 0.35)
    chords = (41, 53, 60, 64, 69, 72), (43, 55, 59, 62, 67, 74), (41, 53, 60, 65, 69, 72, 77, 81)
    for order, chord in enumerate(chords):
        start = 2.1 + 1.3 * order
        parts += [*run_of(chord, _harp, 0.08, 0.5, start), (start, 0.5, pad(chord[1:4], 2.6))]
    tune = (2.1, 76, 0.9), (2.9, 77, 0.6), (3.4, 79, 0.9), (4.2, 83, 0.6), (4.7, 84, 2.8)
    parts += [(start, 0.28, _song(note, seconds)) for start, note, seconds in tune]
    return in_stereo(random, mix(parts), 2.6, 0.6)


def lost(random: Generator) -> Floats:
    parts = run_of((72, 68, 65, 60, 56, 53), _harp, 0.36, 0.6, 0.3)
    parts += [(1.0, 0.7, pad((41, 48, 56), 3.2)), *_bubbles(random, 14, 1.6, 250, 800, 0.25)]
    return in_stereo(random, mix(parts), 2.4, 0.6)
