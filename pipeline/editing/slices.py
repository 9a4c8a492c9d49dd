"""A map of cubes, cell by cell. The legend is kept up, so nobody picks a symbol."""

import string
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, count
from typing import Any, Literal

import msgspec

from pipeline.editing.catalogue import Catalogue, Entry
from pipeline.editing.forms import with_field
from pipeline.editing.placing import turned
from pipeline.editing.tables import Table, check_type, typed, with_value
from pipeline.levels.findings import Cell, Spot
from pipeline.levels.grid_schema import (
    COMPASS,
    MOST_ACROSS,
    MOST_SLICES,
    default_legend,
    split_rows,
)
from yellowman.errors import UserError
from yellowman.world.cladding import CUBE

Side = Literal["north", "south", "west", "east"]
AIR: Table = {"cube": "air"}
HARD: Table = {"cube": "hard"}
_SPARE_SYMBOLS = "%&+~!?:;/|_-" + string.digits + string.ascii_uppercase + string.ascii_lowercase


class Slices:
    def __init__(self, data: Table, catalogue: Catalogue) -> None:
        self.data, self.catalogue = data, catalogue
        texts = data["slices"] if isinstance(data["slices"], list) else []
        self._texts = [each if isinstance(each, str) else "" for each in texts] or [""]
        self.symbols = list(map(split_rows, self._texts))
        """By slice and row. They may be ragged, in a file with mistakes."""
        self.rows = max(1, *map(len, self.symbols))
        self.columns = max(map(len, chain(["#"], *self.symbols)))
        own = data.get("legend")
        self._own: Table = own if isinstance(own, dict) else {}
        self._usual = {
            symbol: self._known_of(self.plain(typed(msgspec.to_builtins(meaning))))
            for symbol, meaning in default_legend(catalogue.source.own_kinds).items()
        }
        self.legend = self._usual | {
            symbol: meaning
            for symbol, meaning in self._own.items()
            if len(symbol.strip()) == len(symbol) == 1 and isinstance(meaning, dict)
        }
        self._hard = next((symbol for symbol, it in self.legend.items() if it == HARD), "#")

    def __contains__(self, cell: Cell) -> bool:
        level, row, column = cell
        return (
            0 <= level < len(self.symbols) and 0 <= row < self.rows and 0 <= column < self.columns
        )

    def symbol(self, cell: Cell) -> str:
        """Empty where a row is short."""
        level, row, column = cell
        rows = self.symbols[level] if cell in self else []
        return rows[row][column : column + 1] if 0 <= row < len(rows) else ""

    def meaning(self, cell: Cell) -> Table:
        """Empty if the legend lacks it. All round the grid is hard."""
        return self.legend.get(self.symbol(cell), {}) if cell in self else HARD

    def holding(self, kind: str) -> list[Cell]:
        symbols = {symbol for symbol, each in self.legend.items() if each.get("kind") == kind}
        return [
            (level, row, column)
            for level, rows in enumerate(self.symbols)
            for row, line in enumerate(rows)
            for column, symbol in enumerate(line)
            if symbol in symbols
        ]

    def floor_of(self, cell: Cell) -> Spot:
        level, row, column = cell
        return (column + 1.5) * CUBE, (self.rows - row + 0.5) * CUBE, (level + 1) * CUBE

    def cell_at(self, x: float, y: float, level: int) -> Cell:
        return level, self.rows - int(y // CUBE), int(x // CUBE) - 1

    def plain(self, meaning: Table) -> Table:
        """Without what it would mean anyway, so that two that mean the same are equal."""
        entry = self.catalogue.entry_of(meaning)
        usual = {field.name: field.default for field in entry.fields if not field.is_required}
        return {key: it for key, it in meaning.items() if it is not None and usual.get(key) != it}

    def paint(self, cells: Iterable[Cell], entry: Entry, values: Table) -> Table:
        """Air leaves things standing, stairs open the cube above, and there is only one start."""
        meaning = self.catalogue.completed(entry.fields, entry.fixed | values, self.data, (0, 0))
        changes = {cell: meaning for cell in cells if cell in self}
        if entry.name == "air":
            changes = {cell: AIR for cell in changes if not _stands(self.meaning(cell))}
        elif entry.name == "stairs":
            above = ((level + 1, row, column) for level, row, column in list(changes))
            changes |= {it: AIR for it in above if self.meaning(it).get("cube") == "hard"}
        elif entry.name == "start" and changes:
            changes = dict.fromkeys(self.holding("start"), AIR) | dict([changes.popitem()])
        return self.changed(changes)

    def set_field(self, cells: Iterable[Cell], name: str, value: Any) -> Table:
        def change(meaning: Table) -> Table:
            return with_field(meaning, self.catalogue.entry_of(meaning).fields, name, value)

        return self._each(cells, change)

    def turn(self, cells: Iterable[Cell], degrees: float) -> Table:
        return self._each(cells, lambda meaning: turned_meaning(self.catalogue, meaning, degrees))

    def move(self, cells: Iterable[Cell], rows: int, columns: int) -> Table:
        """They leave air behind. Nothing moves unless all stay in the grid."""
        moving = {(k, row + rows, at + columns): (k, row, at) for k, row, at in cells}
        if not all(cell in self for cell in moving):
            return self.data
        for symbol in {self.symbol(cell) for cell in moving.values()} - {"", *self.legend}:
            raise UserError(f"The legend has no {symbol!r}. Paint over it, or delete it.")
        arriving = {to: self.meaning(cell) for to, cell in moving.items() if self.meaning(cell)}
        return self.changed(dict.fromkeys(moving.values(), AIR) | arriving)

    def changed(self, changes: Mapping[Cell, Table]) -> Table:
        changes = {cell: meaning for cell, meaning in changes.items() if cell in self}
        if not changes:
            return self.data
        self._check_types()
        uses = Counter("".join(chain(*self.symbols)))
        uses.subtract(map(self.symbol, changes))
        idle = [each for each in dict.fromkeys(map(self.symbol, changes)) if not uses[each]]
        idle = [each for each in idle if each in self._own and each not in self._usual]
        own, chosen = dict(self._own), dict[int, str]()
        known = {_key(self.plain(each)): symbol for symbol, each in reversed(self.legend.items())}
        wanted = {id(each): each for each in changes.values()}
        wanted = {key: self.plain(each) for key, each in wanted.items()}
        for key, meaning in sorted(wanted.items(), key=lambda pair: _key(pair[1]) not in known):
            if not (symbol := known.get(_key(meaning))):
                spare = chain(idle, _SPARE_SYMBOLS, map(chr, count(0x4E00)))
                taken = {*self.legend, *own, *uses} - set(idle)
                symbol = known[_key(meaning)] = next(each for each in spare if each not in taken)
                own[symbol] = meaning
            chosen[key], idle = symbol, [each for each in idle if each != symbol]
        texts = list(self._texts)
        for level in {level for level, _, _ in changes}:
            grid = self._squared(level)
            for (_, row, column), meaning in (it for it in changes.items() if it[0][0] == level):
                grid[row][column] = chosen[id(meaning)]
            texts[level] = _retyped(texts[level], grid)
        own = {symbol: meaning for symbol, meaning in own.items() if symbol not in idle}
        data = self.data | {"slices": texts}
        return data if own == self._own else with_value(data, ("legend",), own or None)

    def with_slice(self, level: int) -> Table:
        """A new one of hard cubes goes in at that place, with air over any stairs."""
        if len(self._texts) >= MOST_SLICES:
            raise UserError(f"A map may have {MOST_SLICES} slices.")
        self._check_types()
        text = (self._hard * self.columns + "\n") * self.rows
        grown = Slices(
            self.data | {"slices": [*self._texts[:level], text, *self._texts[level:]]},
            self.catalogue,
        )
        cells = ((row, column) for row in range(self.rows) for column in range(self.columns))
        stairs = (at for at in cells if self.meaning((level - 1, *at)).get("cube") == "stairs")
        return grown.changed({(level, *at): AIR for at in stairs})

    def without_slice(self, level: int) -> Table:
        if len(self._texts) == 1:
            raise UserError("A map needs one slice.")
        return with_value(self.data, ("slices", level), None)

    def resized(self, side: Side, by: int) -> Table:
        """Add rows or columns of hard cubes on one side, or take them off if negative."""
        size = (self.rows if side in ("north", "south") else self.columns) + by
        if not 1 <= size <= MOST_ACROSS:
            raise UserError(f"A slice has from 1 to {MOST_ACROSS} rows and columns.")
        self._check_types()

        def fitted(line: list[Any], filler: Any) -> list[Any]:
            padding = [filler] * by
            return (
                (padding + line)[-size:] if side in ("north", "west") else (line + padding)[:size]
            )

        grids = map(self._squared, range(len(self._texts)))
        if side in ("north", "south"):
            resized = [fitted(grid, [self._hard] * self.columns) for grid in grids]
        else:
            resized = [[fitted(row, self._hard) for row in grid] for grid in grids]
        return self.data | {"slices": list(map(_retyped, self._texts, resized))}

    def _known_of(self, meaning: Table) -> Table:
        entry = self.catalogue.entry_of(meaning)
        names = {*entry.fixed, *(field.name for field in entry.fields)}
        return {key: value for key, value in meaning.items() if key in names}

    def _check_types(self) -> None:
        check_type(self.data.get("legend"), dict, "legend")
        check_type(self.data["slices"], list, "slices")
        for text in self.data["slices"]:
            check_type(text, str, "slices")

    def _squared(self, level: int) -> list[list[str]]:
        rows = self.symbols[level] + [""] * (self.rows - len(self.symbols[level]))
        return [list(row.ljust(self.columns, self._hard)) for row in rows]

    def _each(self, cells: Iterable[Cell], change: Callable[[Table], Table]) -> Table:
        meanings = {cell: self.meaning(cell) for cell in cells}
        distinct = {id(each): each for each in meanings.values() if each}
        made = {key: change(each) for key, each in distinct.items()}
        return self.changed({cell: made[id(it)] for cell, it in meanings.items() if it})


def turned_meaning(catalogue: Catalogue, meaning: Table, degrees: float) -> Table:
    """Stairs go round by quarters."""
    names = {field.name for field in catalogue.entry_of(meaning).fields}
    if "up" in names:
        return meaning | {"up": COMPASS[(quarter_turns(meaning) + (1 if degrees > 0 else -1)) % 4]}
    facing = turned(meaning.get("facing"), degrees)
    return meaning | {"facing": facing} if "facing" in names else meaning


def quarter_turns(stairs: Table) -> int:
    """Left of north."""
    return COMPASS.index(stairs["up"]) if stairs.get("up") in COMPASS else 0


def _stands(meaning: Table) -> bool:
    return bool(meaning) and "cube" not in meaning


def _key(meaning: Table) -> str:
    return repr(sorted(typed(meaning).items()))


def _retyped(text: str, grid: list[list[str]]) -> str:
    """A slice keeps the spaces and the blank lines that it was typed with."""
    rows, lines = iter(map("".join, grid)), text.splitlines(keepends=True)
    if len(split_rows(text)) == len(grid):
        return "".join(
            line.replace(line.strip(), next(rows), 1) if line.strip() else line for line in lines
        )
    first = next((line for line in lines if line.strip()), "")
    indent = first[: len(first) - len(first.lstrip())]
    return "".join(f"{indent}{row}\n" for row in rows)
