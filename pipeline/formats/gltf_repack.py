"""A user's glTF file as one .glb, whole but for its animations and their data."""

from collections.abc import Iterator
from typing import Any

from pipeline.formats.gltf_builder import Glb
from pipeline.formats.gltf_document import Document
from pipeline.formats.gltf_schema import WIDTHS

Json = dict[str, Any]

# These describe only the old animations, or another copy of the old buffers.
_OBSOLETE = ("KHR_animation_pointer", "EXT_meshopt_compression", "KHR_meshopt_compression")


def repacked(document: Document) -> Glb:
    tree, root = document.tree(), document.root
    accessors, views = tree.pop("accessors", []), tree.pop("bufferViews", [])
    tree.pop("animations", None)
    for key in ("extensionsUsed", "extensionsRequired"):
        tree[key] = [name for name in tree.get(key, []) if name not in _OBSOLETE]
    glb = Glb(tree)

    samplers = [sampler for animation in root.animations for sampler in animation.samplers]
    keys = {index for sampler in samplers for index in (sampler.input, sampler.output)}
    animated = {document.pick(root.accessors, index, "accessor").buffer_view for index in keys}
    uses = list(_accessor_uses(tree))
    kept = {
        old: glb.add("accessors", document.pick(accessors, old, "accessor"))
        for old in sorted({holder[key] for holder, key in uses})
    }
    for holder, key in uses:
        holder[key] = kept[holder[key]]

    # What shared a view with animation keys, as bind matrices often do, moves to one of its own.
    lodgers = [
        old
        for old in kept
        if (view := root.accessors[old].buffer_view) is not None
        and view in animated
        and not document.pick(root.buffer_views, view, "buffer view").byte_stride
        and root.accessors[old].type in WIDTHS
    ]
    for old in lodgers:
        for key in ("bufferView", "byteOffset", "sparse"):
            accessors[old].pop(key, None)
    holders = [each for each in _objects(tree) if _is_index(each.get("bufferView"))]
    moved = {}
    for old in sorted({holder["bufferView"] for holder in holders}):
        data = document.view(old)
        document.spend(len(data), "the size of its buffer views")
        if isinstance(extensions := views[old].get("extensions"), dict):
            views[old]["extensions"] = {k: v for k, v in extensions.items() if k not in _OBSOLETE}
        moved[old] = glb.add_view(data, views[old])
    for holder in holders:
        holder["bufferView"] = moved[holder["bufferView"]]
    for old in lodgers:
        values = document.stored(old, *WIDTHS.values())
        accessors[old]["bufferView"] = glb.add_view(values.tobytes())

    for index, image in enumerate(tree.get("images", [])):
        if image.pop("uri", None) is not None and "bufferView" not in image:
            file, image["mimeType"] = document.image(index)
            image["bufferView"] = glb.add_view(file)
    return glb


def _accessor_uses(tree: Json) -> Iterator[tuple[Json, str]]:
    """Each object and key that holds an accessor's index."""
    uses = [(skin, "inverseBindMatrices") for skin in tree.get("skins", [])]
    tables = [
        each["attributes"]  # Of EXT_mesh_gpu_instancing.
        for each in _objects(tree.get("nodes", []))
        if isinstance(each.get("attributes"), dict)
    ]
    for mesh in tree.get("meshes", []):
        for primitive in mesh["primitives"]:
            tables += [primitive["attributes"], *primitive.get("targets", [])]
            uses += [(each, "indices") for each in _objects(primitive)]
    uses += [(table, key) for table in tables for key in table]
    return ((holder, key) for holder, key in uses if _is_index(holder.get(key)))


def _is_index(value: Any) -> bool:
    return isinstance(value, int) and value >= 0


def _objects(tree: Any) -> Iterator[Json]:
    """Every JSON object, but for those in the user's own `extras`."""
    waiting = [tree]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            yield value
            waiting += [inner for key, inner in value.items() if key != "extras"]
        elif isinstance(value, list):
            waiting += value
