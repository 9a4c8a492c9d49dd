"""glTF 2.0 files, to and from characters and clips in glTF's own axes: metres, with Y up."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pipeline.formats.gltf_armature import Armature
from pipeline.formats.gltf_clips import read_animations
from pipeline.formats.gltf_document import Document
from pipeline.formats.gltf_meshes import read_meshes
from pipeline.formats.gltf_repack import repacked
from pipeline.formats.gltf_writer import add_animations, fresh_glb, plain_sockets, rig_sockets
from pipeline.models.character import Character
from pipeline.motion.clip import Clip
from yellowman.animation.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Gltf:
    """Meshes and animations are unpacked on first use, which may raise a `UserError`."""

    armature: Armature

    @property
    def skeleton(self) -> Skeleton:
        """At rest in the bind pose."""
        return self.armature.skeleton

    @cached_property
    def character(self) -> Character:
        name = self.armature.document.path.stem
        return Character(name, self.skeleton, read_meshes(self.armature))

    @cached_property
    def clips(self) -> list[Clip]:
        """One for each animation that moves the skeleton. There may be none."""
        return read_animations(self.armature)


def read_gltf(path: Path) -> Gltf:
    """A .glb or a .gltf."""
    return Gltf(Armature(Document(path)))


def glb_bytes(
    character: Character, clips: Iterable[Clip] = (), source: Gltf | None = None
) -> bytes:
    """A file of the character, with `clips` as animations of their own names.

    If the character came from `source`, it is that file with only its animations replaced.
    """
    if source is None:
        glb, sockets = fresh_glb(character), plain_sockets(character.skeleton)
    else:
        glb, sockets = repacked(source.armature.document), rig_sockets(source.armature)
    add_animations(glb, [*clips], sockets)
    return glb.to_bytes()
