"""Files like a capture studio's, of any size, made from our own keyed clips."""

import shutil
import tempfile
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from pipeline.formats.bvh import bvh_bytes
from pipeline.formats.gltf import glb_bytes
from pipeline.models.character import Character
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from pipeline.motion.humanoid import SIGNS
from pipeline.motion.keyed import load_keyed
from pipeline.motion.space import FROM_Y_UP
from yellowman.animation.skeleton import Skeleton
from yellowman.paths import SOURCES

FPS = 120

_FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")
_JITTER = np.radians(0.03)
_IN_CENTIMETRES = replace(FROM_Y_UP, scale=0.01).inverse


def gait(like: str, joints: int = 31, **settings: float) -> Clip:
    """A keyed gait with other settings, at `FPS`, on a skeleton of that many joints."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(SOURCES / "clips" / "keyed", folder, dirs_exist_ok=True)
        lines = [f'like = "{like}"', *(f"{key} = {value}" for key, value in settings.items())]
        (path := Path(folder, "take.toml")).write_text("\n".join(lines))
        keyed = load_keyed(path)
    frames = np.arange(round(keyed.seconds * FPS)) / FPS / keyed.frame_time
    before, share = frames.astype(int), frames[:, None] % 1
    places = keyed.translations[before]
    places += (keyed.translations[before + 1] - places) * share[..., None]

    skeleton = _grown(keyed.skeleton, joints)
    # Every joint moves, and by noise too, so that no channel is cheaper than a real one.
    angles = np.random.default_rng(0).normal(0, _JITTER, (len(frames), joints, 3))
    own = len(keyed.skeleton)
    angles[:, own:] += 0.15 * np.sin(2 * np.pi * np.arange(len(frames)) / FPS)[:, None, None]
    rotations = rot.from_vector(angles)
    body = rot.mix(keyed.rotations[before], keyed.rotations[before + 1], share)
    rotations[:, :own] = rot.multiply(body, rotations[:, :own])
    return Clip("take", skeleton, 1 / FPS, rotations, keyed.moving, places)


@cache
def lap(joints: int = 31) -> Clip:
    """Once round a circle in 20 s, so that it can be repeated without a seam."""
    return gait("walk", joints, seconds=1.0, cycles=20, turn=18)


def write_bvh(path: Path, clip: Clip, seconds: float | None = None) -> Path:
    """In centimetres. With `seconds`, the clip is repeated to fill them."""
    frames = round(seconds * FPS) if seconds else len(clip)
    hierarchy, motion = bvh_bytes(_IN_CENTIMETRES.clip(clip)).split(b"MOTION\n")
    _, frame_time, *rows = motion.splitlines(keepends=True)
    with path.open("wb") as file:
        file.write(hierarchy + b"MOTION\nFrames: %d\n" % frames + frame_time)
        file.writelines(islice(cycle(rows), frames))
    return path


def write_glb(path: Path, clip: Clip, seconds: float) -> Path:
    clip = FROM_Y_UP.inverse.clip(clip)
    frames = np.arange(round(seconds * FPS)) % len(clip)
    clip = replace(clip, rotations=clip.rotations[frames], translations=clip.translations[frames])
    path.write_bytes(glb_bytes(Character("performer", clip.skeleton), [clip]))
    return path


def write_amc(path: Path, clip: Clip, seconds: float) -> Path:
    """With its .asf beside it."""
    clip = _IN_CENTIMETRES.clip(clip)
    path.with_suffix(".asf").write_text(_asf(clip.skeleton))
    names = ("root", *clip.skeleton.names[1:])
    degrees = np.degrees(rot.to_euler(clip.rotations, "ZYX"))[..., ::-1]
    poses = [
        "".join(
            " ".join([name, *(f"{value:g}" for value in row)]) + "\n"
            for name, row in zip(names, [[*place, *pose[0]], *pose[1:]], strict=True)
        )
        for place, pose in zip(clip.offset_track(0).tolist(), degrees.tolist(), strict=True)
    ]
    with path.open("w") as file:
        file.write(":FULLY-SPECIFIED\n:DEGREES\n")
        numbered = enumerate(islice(cycle(poses), round(seconds * FPS)), 1)
        file.writelines(f"{number}\n{pose}" for number, pose in numbered)
    return path


def _asf(skeleton: Skeleton) -> str:
    """A bone has one end, so a joint that forks reaches each child by a fixed bone."""
    names = ("root", *skeleton.names[1:])
    bones, links = [], []
    for joint, children in enumerate(skeleton.children):
        forks = joint == 0 or len(children) > 1
        if joint:
            reach = (
                skeleton.offsets[children[0]] * (not forks) if children else skeleton.tips[joint]
            )
            bones.append((names[joint], reach, "dof rx ry rz"))
        for child in children:
            way = [names[joint], *[f"to{names[child]}"] * forks, names[child]]
            links += [" ".join(way[at : at + 2]) for at in range(len(way) - 1)]
            bones += [(way[1], skeleton.offsets[child], "")] * forks
    lines = [":units", "angle deg", ":root", "order TX TY TZ RX RY RZ", "axis XYZ", ":bonedata"]
    for name, reach, freedom in bones:
        direction = " ".join(map(str, rot.unit(reach) if reach.any() else rot.RIGHT))
        lines += ["begin", f"name {name}", f"direction {direction}", f"length {rot.length(reach)}"]
        lines += ["axis 0 0 0 XYZ", freedom, "end"]
    return "\n".join([*lines, ":hierarchy", "begin", *links, "end\n"])


def _grown(body: Skeleton, joints: int) -> Skeleton:
    """With fingers if there is room for them, and then with a face."""
    names, parents, offsets = [*body.names], [*body.parents], [*body.offsets]

    def add(name: str, parent: int, offset: tuple[float, float, float]) -> int:
        names.append(name)
        parents.append(parent)
        offsets.append(np.array(offset))
        return len(names) - 1

    if joints >= len(body) + 30:
        for side, sign in SIGNS.items():
            for digit, finger in enumerate(_FINGERS):
                base = (sign * (0.09 if digit else 0.03), 0.05 - 0.02 * digit, 0.0)
                joint = add(f"{side}{finger}1", names.index(side + "Hand"), base)
                for phalanx in (2, 3):
                    joint = add(f"{side}{finger}{phalanx}", joint, (sign * 0.03, 0.0, 0.0))
    for number in range(joints - len(names)):
        add(f"Face{number}", names.index("Head"), (0.05 * np.sin(number), 0.09, 0.002 * number))
    tips = np.vstack([body.tips, np.array(offsets)[len(body) :] * 0.3])
    return Skeleton(tuple(names), np.array(parents, np.int32), np.array(offsets), tips)
