"""Which nodes of a glTF file are the skeleton, and where they are in the bind pose."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain

import numpy as np

from pipeline.formats.gltf_document import Document
from pipeline.formats.gltf_transforms import Transform, rotation_of, size_of
from pipeline.limits import MAX_DEPTH, MAX_JOINTS, check_name
from pipeline.motion import rotations as rot
from yellowman.animation.skeleton import Skeleton, unique_names
from yellowman.arrays import Floats

WORLD = -1
"""Stands for a node above all of the scene's."""
_PIVOT = "_$AssimpFbx$_"
"""Assimp, which many converters use, gives each part of an FBX joint's transform its own node."""


class Armature:
    """Dictionaries are by node."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.parents = _scene_parents(document)
        """The scene's nodes, depth first."""
        nodes = document.root.nodes
        self.defaults = {node: Transform.of(nodes[node]) for node in self.parents}
        self._locals = {node: transform.matrix() for node, transform in self.defaults.items()}
        self.inverse_binds = self._read_skins()
        """By skin: (joints, 4, 4)."""
        skins = document.root.skins
        self.bones = {node for skin in self.inverse_binds for node in skins[skin].joints}
        """The nodes that an animation is meant to move."""
        pivots = {node for node in self.parents if _PIVOT in nodes[node].name} - self.bones
        self.bones = self.bones or self._unskinned_bones()
        self.bones = self.bones - pivots or self.bones
        top, *below = self._joined(self.bones)
        self.nodes = [top, *(node for node in below if node in self.bones or node not in pivots)]
        """The node of each joint."""
        self.rest = self._bind_pose()
        """(4, 4) in the world."""
        self.skeleton = self._skeleton()

    def ancestry(self, node: int) -> list[int]:
        """From `WORLD` down to `node`."""
        path = [node]
        while path[-1] != WORLD:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def _read_skins(self) -> dict[int, Floats]:
        document, root = self.document, self.document.root
        worn = {root.nodes[node].skin for node in self.parents} - {None}
        found: dict[int, Floats] = {}
        for index in sorted(i for i in worn if i is not None) or range(len(root.skins)):
            skin = document.pick(root.skins, index, "skin")
            document.spend(16 * len(skin.joints) + MAX_JOINTS, "the size of its skins")
            if not self.parents.keys() >= set(skin.joints):
                if not worn:
                    continue
                raise document.broken(f"skin {index} has joints that are not in the scene")
            matrices = np.tile(np.eye(4), (len(skin.joints), 1, 1))
            if skin.inverse_bind_matrices is not None:
                stored = document.floats(skin.inverse_bind_matrices, 16).reshape(-1, 4, 4)
                if len(stored) < len(matrices):
                    raise document.broken(f"skin {index} has fewer bind matrices than joints")
                matrices[:, :3] = stored[: len(matrices)].swapaxes(1, 2)[:, :3]
            found[index] = matrices
        return found

    def _unskinned_bones(self) -> set[int]:
        """The tree of nodes that is animated most, less its cameras and its rigid meshes."""
        root, animated = self.document.root, _animated(self.document)
        tops = {node: self.ancestry(node)[1] for node in self.parents}
        votes = Counter(top for node, top in tops.items() if node in animated)
        chosen = (votes or Counter(tops.values())).most_common(1)[0][0]
        tree = [
            node
            for node, top in tops.items()
            if top == chosen
            and root.nodes[node].camera is None
            and (root.nodes[node].mesh is None or root.nodes[node].children or node in animated)
        ] or [chosen]
        children = Counter(self.parents[node] for node in tree)
        while (
            children[tree[0]] == 1 and tree[0] not in animated and root.nodes[tree[0]].mesh is None
        ):
            del tree[0]
        return set(tree)

    def _joined(self, bones: set[int]) -> list[int]:
        """`bones`, their nearest shared ancestor and the nodes between, depth first."""
        carried = Counter(bones)  # How many bones each node holds, itself included.
        for node, parent in reversed(self.parents.items()):
            if node in carried:
                carried[parent] += carried[node]
        order = [node for node in (WORLD, *self.parents) if node in carried]
        nodes = order[sum(count == len(bones) for count in carried.values()) - 1 :]
        if len(nodes) > MAX_JOINTS:
            raise self.document.refusal(f"its skeleton is over the limit of {MAX_JOINTS} joints.")
        return nodes

    def _posed(self, fixed: Mapping[int, Floats]) -> dict[int, Floats]:
        """Every node in the world: those in `fixed` are there, and the others follow them."""
        self.document.spend(100 * len(self.parents), "the number of its skins and nodes")
        world: dict[int, Floats] = {WORLD: np.eye(4)}
        for node, parent in self.parents.items():
            world[node] = fixed[node] if node in fixed else world[parent] @ self._locals[node]
            if np.abs(world[node]).max() > 1e15:
                raise self.document.broken(f"node {node} is scaled or moved out of all reach")
        return world

    def _bind_pose(self) -> dict[int, Floats]:
        root = self.document.root
        bound: dict[int, Floats] = {}
        world = self._posed(bound)
        for skin, matrices in sorted(self.inverse_binds.items(), key=lambda item: -len(item[1])):
            given = dict(zip(root.skins[skin].joints, matrices, strict=True))
            blank = {node for node, matrix in given.items() if np.array_equal(matrix, np.eye(4))}
            # Exporters leave the identity on joints that carry no vertices, wherever they are.
            stated = {
                node: given[node]
                for node in self.nodes
                if node in given and node not in blank and size_of(given[node]) > 1e-9
            }
            if stated.keys() <= bound.keys():
                continue
            if shared := [node for node in stated if node in bound]:
                space = bound[shared[0]] @ stated[shared[0]]
            else:
                wearers = [node for node in self.parents if root.nodes[node].skin == skin]
                top = next(iter(stated))
                frames = [*wearers[:1], *self.ancestry(top)[:-1]]
                space = _mesh_space(
                    np.array([world[node] for node in stated]),
                    np.array(list(stated.values())),
                    [np.eye(4), *(world[node] for node in frames if node not in given)],
                )
                if not np.allclose(space, world[top] @ stated[top], atol=1e-4):
                    # Saved in motion, so a root at the origin has been carried away too.
                    stated |= {node: given[node] for node in self.ancestry(top) if node in blank}
            bound = {node: space @ np.linalg.inv(matrix) for node, matrix in stated.items()} | bound
            world = self._posed(bound)
        return world

    def _skeleton(self) -> Skeleton:
        nodes = self.document.root.nodes
        joints = {node: joint for joint, node in enumerate(self.nodes)}
        lines = ([joints[n] for n in self.ancestry(node) if n in joints] for node in self.nodes[1:])
        parents = np.array([-1, *(line[-2] for line in lines)], np.int32)
        places = np.array([self.rest[node][:3, 3] for node in self.nodes])
        offsets = np.vstack([places[0], places[1:] - places[parents[1:]]])
        names = ["World" if n == WORLD else nodes[n].name or f"node{n}" for n in self.nodes]
        check_name(max(names, key=len), self.document.path)
        return Skeleton(unique_names(names), parents, offsets, np.zeros_like(offsets))


def _scene_parents(document: Document) -> dict[int, int]:
    root = document.root
    children = Counter(child for node in root.nodes for child in node.children)
    for child, count in children.items():
        document.pick(root.nodes, child, "node")
        if count > 1:
            raise document.broken(f"node {child} has more than one parent")
    scenes = [document.pick(root.scenes, root.scene, "scene"), *root.scenes] if root.scenes else []
    everything = tuple(range(len(root.nodes)))
    trees = (
        _parents_below(document, [node for node in listed if node not in children])
        for listed in [scene.nodes for scene in scenes if scene.nodes] or [everything]
    )
    default = next(trees)
    if not default:
        raise document.refusal("has no nodes in its scene, so no skeleton. Export the armature.")
    # The figure may be in another scene than the one that was open at export.
    figure = _animated(document).union(*(skin.joints for skin in root.skins))
    return next((tree for tree in chain([default], trees) if not figure.isdisjoint(tree)), default)


def _parents_below(document: Document, tops: list[int]) -> dict[int, int]:
    root = document.root
    parents: dict[int, int] = {}
    waiting = [(node, WORLD, 1) for node in reversed(dict.fromkeys(tops))]
    while waiting:
        node, parent, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise document.refusal(f"its nodes are nested over the limit of {MAX_DEPTH} deep.")
        document.spend(1000, "the number of its nodes")
        parents[node] = parent
        below = document.pick(root.nodes, node, "node").children
        waiting += [(child, node, depth + 1) for child in reversed(below)]
    return parents


def _animated(document: Document) -> set[int | None]:
    return {each.target.node for clip in document.root.animations for each in clip.channels}


def _mesh_space(joints: Floats, inverse_binds: Floats, frames: list[Floats]) -> Floats:
    """From a skin's vertices to the world in the bind pose, which glTF does not store.

    `joints` (joints, 4, 4) are in the world as saved. If that is the bind pose, they all agree on
    the answer. If not, it is one of the `frames` in which exporters leave vertices.
    """
    answers = joints @ inverse_binds
    binds = np.linalg.inv(inverse_binds)[..., 3]
    reach = np.ptp(joints[:, :3, 3], axis=0).max()
    if np.abs(binds @ answers[0].T - joints[..., 3]).max() <= 1e-3 * reach:
        return answers[0]
    size = float(np.median(size_of(answers)))
    fitting = [frame for frame in frames if 0.8 * size < size_of(frame) < 1.25 * size]
    if not fitting:  # The vertices were quantised, by a scale and a shift.
        fitting = [np.diag([size, size, size, 1.0])]
        fitting[0][:3, 3] = joints[0, :3, 3] - size * binds[0, :3]

    def doubt(frame: Floats) -> tuple[bool, float]:
        extent = np.ptp(binds @ frame[:3].T, axis=0)
        apart = rot.multiply(rot.inverse(rotation_of(frame)), rotation_of(answers[0]))
        return bool(extent.argmin() == 1), round(float(rot.length(apart[:3])), 3)

    return min(fitting, key=doubt)
