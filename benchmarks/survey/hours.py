"""An hour of 120 fps capture, and a tenth of one, retargeted to each format."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.captures import FPS, lap, write_amc, write_bvh, write_glb
from benchmarks.commandline import timed
from benchmarks.timing import Reading

_WRITERS = {"bvh": write_bvh, "amc": write_amc, "glb": write_glb}
# Minutes; the take's format and joints; the target's joints, or else Yellow Man; the output.
_CASES = (
    (6, "bvh", 100, 100, "bvh"),
    (60, "bvh", 100, 100, "bvh"),
    (60, "bvh", 60, None, "glb"),
    (60, "bvh", 60, None, "bam"),
    (60, "glb", 100, 100, "glb"),
    (60, "amc", 31, None, "glb"),
)
_BAM_FPS = 15  # A .bam animation holds 65,535 frames.


def run() -> Iterator[Reading]:
    for minutes, source, joints, target_joints, kind in _CASES:
        with tempfile.TemporaryDirectory() as name:
            folder, fps = Path(name), _BAM_FPS if kind == "bam" else FPS
            take = _WRITERS[source](folder / f"take.{source}", lap(joints), 60 * minutes)
            options = ["-o", str(folder / f"out.{kind}"), *["--fps", str(fps)] * (fps != FPS)]
            if target_joints:
                options += ["--to", str(write_bvh(folder / "rig.bvh", lap(target_joints), 1))]
            onto = f"{target_joints}-joint " * bool(target_joints)
            label = f"{minutes} min, {joints}-joint .{source} to {onto}.{kind}"
            says = f"{60 * minutes * fps} frames"
            yield timed(label, "retarget", take, *options, says=says, rounds=1)
