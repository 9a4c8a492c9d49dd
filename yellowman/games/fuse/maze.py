"""One round's maze, as a graph of cells. It is the same after a half turn, and so fair to both.

Cells are numbered row by row from the south-west, so the twin of one is as far from the last.
"""

from collections import deque
from collections.abc import Sequence
from functools import cache

import numpy as np

Gap = tuple[int, int]
"""Two neighbouring cells, the lower first."""
_LOOPS = 4
"""Pairs of gaps opened beyond those that connect it, so that there are ways round a rival."""
_FAR_SHARE = 0.25
"""A detonator is in one of this share of the dead ends: those furthest from its seeker."""


@cache
def all_gaps(side: int) -> list[Gap]:
    cells = range(side * side)
    eastward = [(cell, cell + 1) for cell in cells if cell % side < side - 1]
    return eastward + [(cell, cell + side) for cell in cells[:-side]]


class Maze:
    def __init__(self, side: int, matches: int, scissors: int, random: np.random.Generator) -> None:
        """`side` is odd, so that one cell is in the middle."""
        self.side, self.middle = side, side * side // 2
        self.starts = 0, self.twin(0)
        """The left bomb's, and the right's."""
        # A lone item must be as near to one bomb as to the other, and few mazes lack such cells.
        fair: list[int] = []
        while len(fair) < 2:
            self._grow(random)
            left, right = map(self.steps_from, self.starts)
            fair = [cell for cell in range(side * side) if left[cell] == right[cell]]

        ends = [cell for cell, ways in enumerate(self.ways) if len(ways) == 1]
        ends = [cell for cell in ends if cell not in (*self.starts, *fair)]
        ends.sort(key=lambda cell: -left[cell])
        sought = ends[random.integers(max(1, int(_FAR_SHARE * len(ends))))]
        self.detonators = self.twin(sought), sought
        """That of the left bomb's colour, and of the right's."""

        taken = {*self.starts, *self.detonators, *fair}
        free = [cell for cell in random.permutation(self.middle).tolist() if cell not in taken]
        fair.remove(self.middle)
        self.matches = self._lay(matches, self.middle, free)
        self.scissors = self._lay(scissors, max(fair, key=left.__getitem__), free)

    def twin(self, cell: int) -> int:
        return 2 * self.middle - cell

    def steps_from(self, start: int) -> Sequence[int]:
        """To each cell by the shortest way, or -1 if there is none."""
        if start not in self._steps:
            steps, waiting = [-1] * len(self.ways), deque([start])
            steps[start] = 0
            while waiting:
                cell = waiting.popleft()
                for onward in self.ways[cell]:
                    if steps[onward] < 0:
                        steps[onward] = steps[cell] + 1
                        waiting.append(onward)
            self._steps[start] = steps
        return self._steps[start]

    def towards(self, cell: int, goal: int) -> int:
        """The next cell on the shortest way, or the goal itself."""
        return min((cell, *self.ways[cell]), key=self.steps_from(goal).__getitem__)

    def _grow(self, random: np.random.Generator) -> None:
        """Kruskal's method, opening each gap with its twin, from an open court in the middle."""
        side, gaps = self.side, all_gaps(self.side)
        self.ways: list[list[int]] = [[] for _ in range(side * side)]
        """For each cell, those that can be reached from it in one step."""
        self._steps: dict[int, list[int]] = {}
        group = np.arange(side * side)

        def cut(a: int, b: int) -> None:
            if b not in self.ways[a]:
                for one, other in ((a, b), (self.twin(a), self.twin(b))):
                    self.ways[one].append(other)
                    self.ways[other].append(one)
                    group[group == group[one]] = group[other]

        court = {self.middle + x + side * y for x in (-1, 0, 1) for y in (-1, 0, 1)}
        for gap in filter(court.issuperset, gaps):
            cut(*gap)
        shuffled = [gaps[index] for index in random.permutation(len(gaps)).tolist()]
        for a, b in shuffled:
            if group[a] != group[b]:
                cut(a, b)
        for gap in [(a, b) for a, b in shuffled if b not in self.ways[a]][: _LOOPS * side // 13]:
            cut(*gap)

    def _lay(self, count: int, fair: int, free: list[int]) -> list[int]:
        """In pairs of twins, which are taken from `free`. An odd one goes in the `fair` cell."""
        halves = [free.pop() for _ in range(count // 2)]
        return [*halves, *map(self.twin, halves), *[fair] * (count % 2)]
