"""A BVH file to every joint's world position, beside pybvh."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pybvh

from benchmarks.captures import lap, write_bvh
from benchmarks.timing import Result, medians
from pipeline.formats.bvh import read_bvh
from yellowman.arrays import Floats


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        yield contest(write_bvh(Path(folder, "take.bvh"), lap()))


def contest(take: Path) -> Result:
    def ours() -> Floats:
        return read_bvh(take).clip.world.positions

    def peer() -> Floats:
        # Naming the up axis spares it a guess that we do not make here either.
        return pybvh.read_bvh_file(take, world_up="+y").joint_positions()

    assert take.stat().st_size >= 2_000_000, "the take is too small"
    assert np.ptp(ours(), axis=0).max() > 1, "nothing moves"
    np.testing.assert_allclose(ours(), peer(), atol=1e-6)
    return Result("load-bvh", *medians(ours, peer, rounds=31))
