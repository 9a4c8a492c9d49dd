"""The sounds of things, each a function of a random generator. Those with a place are mono."""

import numpy as np
from numpy.random import Generator

from pipeline.media.music import bell
from pipeline.media.synthesis import (
    IRON,
    WOOD,
    Parts,
    clock,
    debris,
    envelope,
    footfall,
    glide,
    grains,
    in_hall,
    looped,
    mix,
    noise,
    puff,
    ringing,
    run_of,
    whoosh,
)
from yellowman.arrays import Floats

_STONE = (1, 1.47, 2.09, 2.9, 3.83)


def step(random: Generator) -> Floats:
    """A boot on flagstones: the heel, then the sole and its grit."""

    def sole(pitch: float) -> Parts:
        late, grit = random.uniform(0.045, 0.075), debris(random, 9, 0.025, 2500, 7000)
        return [(late, 0.4, puff(random, 500, 2600 * pitch, 0.003, 0.014)), (late, 0.16, grit)]

    boot = footfall(random, (0.6, 170, 85, 0.018), (1.0, 300, 1500, 0.011), sole)
    return in_hall(random, boot, 0.7, 0.22)


def tread(random: Generator) -> Floats:
    """A sentinel's foot."""

    def rings(pitch: float) -> Parts:
        stone, iron = ringing(340 * pitch, _STONE, 0.03), ringing(820 * pitch, IRON, 0.04)
        return [(0.004, 0.5, stone), (0.03, 0.14, iron)]

    foot = footfall(random, (0.9, 130, 58, 0.035), (0.9, 200, 1100, 0.018), rings)
    return in_hall(random, foot, 0.9, 0.3)


def jump(random: Generator) -> Floats:
    scuff = puff(random, 700, 3500, 0.006, 0.022)
    return in_hall(
        random, mix([(0, 1, scuff), (0, 0.5, whoosh(random, 0.26, (350, 900)))]), 0.6, 0.2
    )


def land(random: Generator) -> Floats:
    thud = glide(130, 55, 0.003, 0.05)
    return mix([(0, 1, step(random)), (0.025, 0.8, step(random)), (0, 0.7, thud)])


def throw(random: Generator) -> Floats:
    """Loudest a quarter of a second in, when the ball leaves his hand."""
    parts = [
        (0, 1, whoosh(random, 0.5, (300, 700, 1700, 900, 500))),
        (0, 0.2, glide(220, 740, 0.2, 0.09, 2)),
    ]
    return in_hall(random, mix(parts), 0.8, 0.25)


def burst(random: Generator) -> Floats:
    parts = [
        (0, 0.9, glide(190, 48, 0.002, 0.09, 1.5)),
        (0, 1.0, puff(random, 120, 1400, 0.002, 0.07)),
        (0, 0.5, puff(random, 1500, 7000, 0.001, 0.03)),
        (0.03, 0.45, debris(random, 50, 0.17, 2200, 9000)),
    ]
    return in_hall(random, mix(parts), 1.4, 0.35)


def shot(random: Generator) -> Floats:
    parts = [
        (0, 0.7, glide(2100, 190, 0.001, 0.04, 2.5)),
        (0, 0.6, glide(210, 70, 0.001, 0.035)),
        (0, 0.7, puff(random, 1200, 7000, 0.0005, 0.01)),
    ]
    return in_hall(random, mix(parts), 0.9, 0.28)


def ricochet(random: Generator) -> Floats:
    parts = [
        (0, 1, puff(random, 1500, 6500, 0.0005, 0.007)),
        (0.005, 0.25, glide(3600, 1500, 0.004, 0.06, 0.5)),
        (0.01, 0.3, debris(random, 10, 0.05, 2000, 6000)),
    ]
    return in_hall(random, mix(parts), 0.8, 0.3)


def hit(random: Generator) -> Floats:
    parts = [
        (0, 1.0, puff(random, 500, 4500, 0.0005, 0.014)),
        (0, 0.9, ringing(430, _STONE, 0.045)),
        (0, 0.5, glide(200, 90, 0.001, 0.03)),
        (0.02, 0.4, debris(random, 14, 0.07, 1200, 5000)),
    ]
    return in_hall(random, mix(parts), 0.9, 0.28)


def fell(random: Generator) -> Floats:
    """A sentinel's light goes out, and it comes down as rubble."""
    parts = [
        (0, 0.3, glide(420, 70, 0.01, 0.14, 3)),
        (0.3, 1.0, glide(110, 45, 0.003, 0.09)),
        (0.28, 1.3, debris(random, 22, 0.16, 180, 900)),
        (0.3, 0.6, debris(random, 50, 0.25, 900, 4500)),
    ]
    return in_hall(random, mix(parts), 1.3, 0.35)


def wake(random: Generator) -> Floats:
    """Stone sticks and slips on stone, under a groan a tritone wide."""
    slipping = np.abs(noise(random, 1.3, 14, 45))
    grinding = noise(random, 1.3, 160, 1300) * slipping * envelope(1.3, 0.25, 0.6)
    groans = [(0.1, 0.4, glide(0.7 * hertz, hertz, 0.5, 0.25, 5)) for hertz in (73.4, 103.8)]
    return in_hall(random, mix([(0, 0.2, grinding), *groans]), 1.8, 0.45)


def swing(random: Generator) -> Floats:
    """Loudest as the blow falls, 0.4 s in."""
    parts = [
        (0, 0.15, ringing(610, IRON, 0.05)),
        (0.12, 1, whoosh(random, 0.52, (160, 330, 800, 260))),
    ]
    return in_hall(random, mix(parts), 0.8, 0.25)


def hurt(random: Generator) -> Floats:
    parts = [
        (0, 1.0, glide(170, 52, 0.002, 0.07, 2)),
        (0, 1.0, puff(random, 250, 2200, 0.001, 0.03)),
        *((0.02, 0.25, glide(hertz, hertz / 2, 0.01, 0.08, 2)) for hertz in (520, 551)),
    ]
    return in_hall(random, mix(parts), 0.6, 0.2)


def lit(random: Generator) -> Floats:
    parts = [
        (0, 1.0, puff(random, 50, 420, 0.11, 0.3)),
        (0, 0.5, whoosh(random, 0.8, (250, 1100, 700, 400))),
        (0.15, 0.35, debris(random, 60, 0.4, 1200, 6500)),
        *run_of((74, 81, 86), lambda note: bell(note, 0.6), 0.11, 0.36, 0.12),
    ]
    return in_hall(random, mix(parts), 2.0, 0.4)


def gate(random: Generator) -> Floats:
    """A latch drops, a ratchet draws the chain, and the bars strike home."""
    links = np.arange(0.25, 1.9, 0.085)
    parts = [
        *((time, 0.9, ringing(hertz, IRON, 0.16)) for time, hertz in ((0, 150), (1.95, 112))),
        *((time, 0.8, glide(120, 50, 0.002, 0.08)) for time in (0, 1.95)),
        *(
            (time + random.normal(0, 0.006), 0.28, ringing(random.uniform(520, 760), IRON, 0.022))
            for time in links
        ),
        (0.1, 0.1, noise(random, 2, 60, 420) * envelope(2, 0.3, 6)),
    ]
    return in_hall(random, mix(parts), 1.8, 0.45)


def crackle(random: Generator) -> Floats:
    """A loop: the flutter of the flame, its hiss, and many small snaps among a few large ones."""
    seconds = 7
    flutter = 1 + 0.3 * noise(random, seconds, 1, 7)
    roar = 0.035 * noise(random, seconds, 60, 330) + 0.004 * noise(random, seconds, 1500, 6000)
    times, gains = random.uniform(0, seconds, 190), np.minimum(0.08 + random.pareto(2, 190) / 7, 1)
    return roar * flutter + looped(grains(random, times, gains, 800, 6500, 0.0025), seconds)


def wind(random: Generator) -> Floats:
    """A loop in stereo. Gusts cross from ear to ear, and the stronger whistle higher."""
    seconds, ears = 16, []
    for lag in (0, 0.25):
        turn = 2 * np.pi * (clock(seconds) - lag) / seconds
        gust = (
            0.55 + 0.25 * np.sin(2 * turn) + 0.13 * np.sin(3 * turn + 1) + 0.07 * np.sin(7 * turn)
        )
        # A whole number of cycles, so that the whistle meets itself at the seam.
        hertz = 380 + 330 * gust
        phase = 2 * np.pi * np.cumsum(hertz) / hertz.sum() * round(hertz.mean() * seconds)
        whistle = noise(random, seconds, 1, 22) * np.sin(phase)
        low, high = noise(random, seconds, 50, 260), noise(random, seconds, 300, 1300)
        ears.append(low * (0.4 + 0.6 * gust) + 0.45 * high * gust**2 + 0.4 * whistle * gust**3)
    return np.column_stack(ears)


def tick(random: Generator) -> Floats:
    return in_hall(random, ringing(880, WOOD, 0.012), 0.3, 0.15)


def choose(random: Generator) -> Floats:
    parts = [(0, 1, ringing(440, WOOD, 0.02)), (0.01, 0.6, bell(86, 0.12))]
    return in_hall(random, mix(parts), 0.7, 0.25)


def back(random: Generator) -> Floats:
    parts = [(0, 0.8, ringing(587, WOOD, 0.016)), (0.06, 1, ringing(392, WOOD, 0.022))]
    return in_hall(random, mix(parts), 0.5, 0.2)
