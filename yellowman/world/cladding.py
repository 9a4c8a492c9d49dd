"""What a cube can be clad in."""

from enum import IntEnum


class Cladding(IntEnum):
    """Each is a layer of the pictures that pipeline/media/claddings.py makes."""

    RIBBED = 0
    DECK = 1
    GLYPHS = 2
    CONDUIT = 3
    GRATE = 4
    GROWTH = 5
    ROCK = 6
    MOSS = 7
    HIVE = 8
    CRYSTAL = 9
    CRATE = 10
    STEPS = 11
    BARS = 12
