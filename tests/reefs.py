"""Lagoons for the reef's tests, which skip the costly meshes."""

from pipeline.levels.compiler import draft_map
from yellowman.world.level import bare_level


def rules_level(path):
    draft = draft_map(path)
    names = [room.name for room in draft.shapes]
    return bare_level(draft.rooms, names, draft.start, draft.things, draft.look)
