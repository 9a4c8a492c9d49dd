"""The HIERARCHY half of a BVH file."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import bvh

from pipeline.formats.text import comma_advice, to_number
from pipeline.limits import MAX_DEPTH, MAX_JOINTS, check_name
from yellowman.errors import UserError

Point = tuple[float, float, float]

POSITIONS = ("Xposition", "Yposition", "Zposition")
ROTATIONS = ("Zrotation", "Xrotation", "Yrotation")

_CHANNEL = re.compile(r"[XYZ](position|rotation|scale)")
_BODY_KEYWORDS = ("OFFSET", "CHANNELS", "JOINT")
# A name may hold either sign, as "Bone #2" does.
_COMMENT = re.compile(r"^\s*+#.*|(?<![^\s{}])(?://|#(?![^\s{}])).*")
_MOST_STATEMENTS = 10 * MAX_JOINTS


@dataclass(frozen=True)
class Joint:
    """A joint as the file declares it."""

    name: str
    parent: int
    offset: Point
    channels: tuple[str, ...]
    end_site: Point | None


def parse_hierarchy(text: str, path: Path) -> list[Joint]:
    """The joints in file order, which is also the order of the channels in a frame."""
    statements = list(islice(_statements(text, path), _MOST_STATEMENTS + 1))
    if len(statements) > _MOST_STATEMENTS:
        raise UserError(f"its hierarchy is over the limit of {_MOST_STATEMENTS:,} lines.", path)
    tree = bvh.Bvh("".join(" ".join(words) + "\n" for words in statements)).root
    joints: list[Joint] = []
    for node in tree.children:
        if node.value[0] == "ROOT":
            _add_joint(node, -1, joints, path)
        elif node.value[0] != "HIERARCHY":
            raise _fault(
                node, f"expected HIERARCHY, ROOT or MOTION, not {node.value[0][:30]!r}.", path
            )
    if not joints:
        raise UserError("has no ROOT joint, so it is not a BVH file.", path)
    return joints


def hierarchy_lines(joints: list[Joint]) -> Iterator[str]:
    """`joints` must be in depth-first order."""
    yield "HIERARCHY"
    opened: list[int] = []
    for index, joint in enumerate([*joints, None]):
        while opened and (joint is None or opened[-1] != joint.parent):
            end_site, pad = joints[opened.pop()].end_site, "\t" * len(opened)
            if end_site is not None:
                offset = f"\t{_offset(end_site)}"
                yield from (f"{pad}\t{line}" for line in ("End Site", "{", offset, "}"))
            yield pad + "}"
        if joint is not None:
            pad = "\t" * len(opened)
            yield f"{pad}{'JOINT' if opened else 'ROOT'} {joint.name}"
            yield pad + "{"
            yield f"{pad}\t{_offset(joint.offset)}"
            yield f"{pad}\t" + " ".join(("CHANNELS", str(len(joint.channels)), *joint.channels))
            opened.append(index)


def _offset(point: Point) -> str:
    return "OFFSET " + " ".join(f"{value + 0.0:.6f}" for value in point)


def _statements(text: str, path: Path) -> Iterator[list[str]]:
    """What the bvh package can read: a brace, or KEYWORD, its line number and its words."""
    opened: list[int] = []
    keyword, joints = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        for piece in re.split(r"([{}])", _COMMENT.sub("", line)):
            if piece == "{":
                if keyword not in ("ROOT", "JOINT", "END"):
                    raise UserError("this { follows no ROOT, JOINT or End Site.", path, number)
                opened.append(number)
                joints += keyword != "END"
                if len(opened) > MAX_DEPTH or joints > MAX_JOINTS:
                    limit = f"{MAX_JOINTS} joints, nested {MAX_DEPTH} deep"
                    raise UserError(f"the skeleton is over the limit of {limit}.", path, number)
            elif piece == "}":
                if not opened:
                    raise UserError("this } closes nothing.", path, number)
                opened.pop()
            if piece in ("{", "}"):
                keyword = piece
                yield [piece]
                continue
            for first, *words in _split(piece.split()):
                keyword = first.upper()
                yield [keyword, str(number), *words]
    if opened:
        raise UserError("this { is never closed.", path, opened[-1])


def _split(words: list[str]) -> Iterator[list[str]]:
    """Statements that share a line. A joint's name runs to the brace, whatever it holds."""
    start = 0
    for at in range(1, len(words)):
        if words[start].upper() in ("ROOT", "JOINT"):
            break
        if words[at].upper() in (*_BODY_KEYWORDS, "ROOT", "END"):
            yield words[start:at]
            start = at
    if words:
        yield words[start:]


def _add_joint(node: Any, parent: int, joints: list[Joint], path: Path) -> None:
    name = " ".join(node.value[2:]) or f"joint{len(joints)}"
    check_name(name, path, int(node.value[1]))
    _check_body(node, (*_BODY_KEYWORDS, "END"), "OFFSET, CHANNELS, JOINT or End Site", path)
    for end in node.filter("END"):
        _check_body(end, ("OFFSET",), "only an OFFSET in this End Site", path)
    channels = [name for child in node.filter("CHANNELS") for name in _channels(child, path)]
    if len(set(channels)) < len(channels):
        raise _fault(node, f"{name} lists a channel twice.", path)
    end_sites = [_read_offset(child, path) for child in node.filter("END")]
    end_site = end_sites[0] if end_sites else None
    index = len(joints)
    joints.append(Joint(name, parent, _read_offset(node, path), tuple(channels), end_site))
    for child in node.filter("JOINT"):
        _add_joint(child, index, joints, path)


def _check_body(node: Any, keywords: tuple[str, ...], expected: str, path: Path) -> None:
    has_joint = False
    for child in node.children:
        keyword, _, *words = child.value
        if (keyword, words) == ("CHANNELS", ["0"]):
            continue
        if keyword not in keywords:
            raise _fault(child, f"expected {expected}, not {keyword[:30]!r}.", path)
        if keyword == "CHANNELS" and has_joint:  # Tools disagree on its place in a row.
            raise _fault(child, "CHANNELS must come before the joint's own JOINTs.", path)
        has_joint |= keyword == "JOINT"


def _read_offset(owner: Any, path: Path) -> Point:
    nodes = list(owner.filter("OFFSET"))
    if len(nodes) != 1:
        raise _fault(owner, f"this joint needs one OFFSET in braces, and has {len(nodes)}.", path)
    words = nodes[0].value[2:]
    x, y, z = map(to_number, words) if len(words) == 3 else [math.nan] * 3
    if math.isnan(x + y + z):
        written = " ".join(words)[:60]
        cause = f"OFFSET needs three numbers like 1.5, not {written!r}.{comma_advice(written)}"
        raise _fault(nodes[0], cause, path)
    return x, y, z


def _channels(node: Any, path: Path) -> list[str]:
    count, *names = node.value[2:] or [""]
    if count != str(len(names)):
        raise _fault(
            node, f"CHANNELS promises {count[:30]!r} names, and {len(names)} follow.", path
        )
    for name in names:
        if not _CHANNEL.fullmatch(name.capitalize()):
            raise _fault(node, f"{name[:30]!r} is not a channel like Xposition or Zrotation.", path)
    return [name.capitalize() for name in names]


def _fault(node: Any, cause: str, path: Path) -> UserError:
    return UserError(cause, path, int(node.value[1]))
