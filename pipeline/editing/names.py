"""The names by which things refer to each other, as a door does to a brazier."""

from collections.abc import Iterable

from pipeline.addresses import Address, value_at
from pipeline.editing.catalogue import Catalogue, Entry
from pipeline.editing.floorplan import Floorplan
from pipeline.editing.forms import Choice, Field
from pipeline.editing.tables import Table, free_name, with_value
from yellowman.errors import UserError


def named(plan: Floorplan, entry: Entry, table: Table) -> Table:
    """A kind that others refer to gets a name of its own at once, so that they can."""
    if not _is_referred_to(plan.catalogue, entry.name):
        return table
    taken = _names(plan.catalogue, plan.data, entry.name)
    return table | {"name": free_name(str(table.get("name", entry.name)), taken)}


def follow_rename(plan: Floorplan, address: Address, old: object) -> Table:
    """`plan` has the new name. Two things never come to share what referred to each."""
    kind, new = (value_at(plan.data, (*address, key)) for key in ("kind", "name"))
    if not (new and _is_referred_to(plan.catalogue, kind := str(kind))):
        return plan.data
    names = _names(plan.catalogue, plan.data, kind)
    if new != old and names.count(new) > 1:
        raise UserError(f"Another {kind} is named {new!r}. Give each its own name.")
    if not old or old in names:
        return plan.data
    everything = (mark.address for mark in plan.marks(list(plan.plots)))
    return _repointed(plan.catalogue, plan.data, everything, kind, old, new)


def tell_apart(plan: Floorplan, data: Table, copies: list[Address]) -> Table:
    """Rename the copies in `data` whose names `plan` has. Copies refer to copies."""
    catalogue = plan.catalogue
    for address in copies:
        kind, name = (value_at(data, (*address, key)) for key in ("kind", "name"))
        if kind and name and name in _names(catalogue, plan.data, kind := str(kind)):
            new = free_name(name, _names(catalogue, data, kind))
            data = with_value(data, (*address, "name"), new)
            data = _repointed(catalogue, data, copies, kind, name, new)
    return data


def _names(catalogue: Catalogue, data: Table, kind: str) -> list[str]:
    return catalogue.choices(Choice(among=kind), data)


def _refers(field: Field, kind: str) -> bool:
    return Choice(among=kind) in getattr(field.shape, "options", [field.shape])


def _is_referred_to(catalogue: Catalogue, kind: str) -> bool:
    return any(_refers(field, kind) for entry in catalogue.entries for field in entry.fields)


def _repointed(
    catalogue: Catalogue, data: Table, among: Iterable[Address], kind: str, old: object, new: str
) -> Table:
    for address in among:
        table = value_at(data, address)
        for field in catalogue.fields_at(data, address):
            if table.get(field.name) == old and _refers(field, kind):
                data = with_value(data, (*address, field.name), new)
    return data
