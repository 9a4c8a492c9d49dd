"""The line on which a value was typed."""

from collections.abc import Iterator

from pipeline.addresses import Address
from pipeline.toml_layout import Entries, Layout


def line_of(text: str, address: Address) -> int | None:
    """In valid TOML. If nothing is there, the line of the nearest table or list that would hold it.

    An index into a text of many lines counts those that are not blank.
    """
    nearest, depth = None, 0
    for found, line in _along(text, address):
        while depth < min(len(found), len(address)) and found[: depth + 1] == address[: depth + 1]:
            nearest, depth = line, depth + 1
    return nearest


def _along(text: str, wanted: Address) -> Iterator[tuple[Address, int]]:
    """The headers, and the entries of whatever holds `wanted`, each with its line."""
    layout, line = Layout(text), 0
    addresses = {id(section): address for address, section in layout.at.items()}
    for section in layout.sections:
        line += section.lead.count("\n")
        yield (address := addresses[id(section)]), line
        if wanted[: len(address)] == address:
            yield from _within(Entries(section.body, ""), address, line, wanted)
        line += section.body.count("\n")


def _within(
    entries: Entries, holder: Address, line: int, wanted: Address
) -> Iterator[tuple[Address, int]]:
    for index, entry in enumerate(entries.listed):
        line += entry.lead.count("\n")
        yield (address := (*holder, *(entry.path if entry.key else [index]))), line
        if wanted[: len(address)] == address:
            if entry.value[0] in "[{":
                yield from _within(Entries(entry.value[1:-1]), address, line, wanted)
            else:
                rows = entry.value.lstrip(entry.value[0]).split("\n")
                typed = (line + number for number, row in enumerate(rows) if row.strip())
                yield from (((*address, row), at) for row, at in enumerate(typed))
        line += entry.value.count("\n")
