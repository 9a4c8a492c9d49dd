"""A BVH file to .glb as whole processes: ours retargets and locks the feet, Blender only copies."""

import re
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.blender import UnavailableError, blender_python
from benchmarks.captures import lap, write_bvh
from benchmarks.processes import measure
from benchmarks.timing import Result
from pipeline.formats.bvh import read_bvh
from pipeline.formats.gltf import read_gltf
from pipeline.motion import rotations as rot
from pipeline.motion.mapping import map_joints

_ROUNDS = 5
_IN_BLENDER = """
import sys, bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_anim.bvh(filepath=sys.argv[1], update_scene_fps=True, update_scene_duration=True)
# The importer leaves a key on every frame, so there is no need to bake any.
bpy.ops.export_scene.gltf(filepath=sys.argv[2], export_format="GLB", export_force_sampling=False)
"""


def run() -> Iterator[Result]:
    try:
        blender = blender_python()
    except UnavailableError as error:
        print(f"convert-glb is left out: {error}", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        yield contest(write_bvh(Path(folder, "take.bvh"), lap()), blender, Path(folder))


def contest(take: Path, blender: Path, folder: Path) -> Result:
    """Wall seconds, since both sides may use threads. The first round warms the caches."""
    outputs = folder / "ours.glb", folder / "peer.glb"
    commands: list[list[str | Path]] = [
        [sys.executable, "-m", "pipeline", "retarget", take, "-o", outputs[0]],
        [blender, "-c", _IN_BLENDER, take, outputs[1]],
    ]
    ours, peer = zip(*([*map(measure, commands)] for _ in range(_ROUNDS + 1)), strict=True)
    for output in outputs:
        _check_animation(output, take)
    slide = re.search(r"foot slide ([\d.]+) cm/s", ours[-1].output)
    assert slide and float(slide[1]) < 1, "our feet are not locked"
    seconds = (statistics.median(each.wall for each in side[1:]) for side in (ours, peer))
    return Result("convert-glb", *seconds)


def _check_animation(output: Path, take: Path) -> None:
    """It has every frame of the take, and a knee bends when the performer's does."""
    source, (result,) = read_bvh(take).clip, read_gltf(output).clips
    assert len(result) == len(source), f"{output.name} lacks frames"
    bends = []
    for clip in (source, result):
        mapping = map_joints(clip)
        leg = [mapping["Left" + bone] for bone in ("UpperLeg", "LowerLeg", "Foot")]
        thigh, shin = rot.unit(np.diff(clip.poses(leg).positions, axis=1)).swapaxes(0, 1)
        bends.append((thigh * shin).sum(-1))
    assert np.corrcoef(bends)[0, 1] > 0.95, f"{output.name} does not hold the take's motion"
