"""Splits an outline into convex pieces, with cuts that a person would choose."""

import math
from collections.abc import Iterator, Sequence

import shapely

from pipeline.editing.tables import to_millimetres
from pipeline.levels.findings import Point
from yellowman.errors import UserError

MOST_CORNERS = 200
_SLACK = 1e-4
"""Metres that a corner may be off a straight line."""
_LEAST_AREA = 0.01


def convex_pieces(corners: Sequence[Point]) -> list[list[Point]]:
    """The largest first. An outline that is convex comes back as it is, less repeated corners."""
    ring = [at for index, at in enumerate(corners) if math.dist(at, corners[index - 1]) > _SLACK]
    if len(ring) > MOST_CORNERS:
        raise UserError(f"An outline may have {MOST_CORNERS} corners. Draw it in several parts.")
    if len(ring) < 3 or shapely.MultiPoint(ring).convex_hull.area < _LEAST_AREA:
        raise UserError("A room needs three corners that are not in a line.")
    if not shapely.Polygon(ring).is_valid:
        raise UserError("A room's outline cannot cross or touch itself.")
    turning = ring if shapely.LinearRing(ring).is_ccw else ring[::-1]
    if not _dents(turning):
        return [ring]
    pieces, waiting = [], [_without_straights(turning)]
    while waiting:
        piece = waiting.pop()
        if dents := _dents(piece):
            if not (halves := min(_cuts(piece, dents[0]), key=_ugliness, default=None)):
                raise UserError("That outline is too thin to be split. Draw it in several parts.")
            waiting += halves
        else:
            pieces.append(piece)
    order = {at: number for number, at in enumerate(ring)}
    for piece in pieces:  # Each goes round as the outline did, so that the file changes least.
        piece[:] = piece if turning is ring else piece[::-1]
        first = piece.index(min(piece, key=lambda at: order.get(at, len(ring))))
        piece[:] = piece[first:] + piece[:first]
    return sorted(pieces, key=lambda piece: -shapely.Polygon(piece).area)


def nearest_edge(corners: Sequence[Point], at: Point) -> tuple[int, float, Point]:
    """The edge from that corner to the next, the share of the way along it, and the point."""
    found = []
    for index, (start, end) in enumerate(edges(corners)):
        x, y = end[0] - start[0], end[1] - start[1]
        share = ((at[0] - start[0]) * x + (at[1] - start[1]) * y) / (x * x + y * y or 1)
        share = min(1.0, max(0.0, share))
        found.append((index, share, between(start, end, share)))
    return min(found, key=lambda each: math.dist(each[2], at))


def edges(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(corners, [*corners[1:], *corners[:1]], strict=True))


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _bend(ring: list[Point], index: int) -> float:
    """How far a corner stands out from the line between its neighbours. A dent's is negative."""
    (ax, ay), (x, y), (bx, by) = ring[index - 1], ring[index], ring[(index + 1) % len(ring)]
    return ((x - ax) * (by - y) - (y - ay) * (bx - x)) / math.hypot(bx - ax, by - ay)


def _dents(ring: list[Point]) -> list[int]:
    return [index for index in range(len(ring)) if _bend(ring, index) < -_SLACK]


def _without_straights(ring: list[Point]) -> list[Point]:
    return [at for index, at in enumerate(ring) if abs(_bend(ring, index)) > _SLACK * 1e-3]


def _cuts(ring: list[Point], dent: int) -> Iterator[list[list[Point]]]:
    """Each pair of pieces that a cut from the dent makes: to a corner, or straight on."""
    ring = ring[dent:] + ring[:dent]
    whole, origin = shapely.Polygon(ring), ring[0]
    ends = [(index, index + 1, ring[index]) for index in range(2, len(ring) - 1)]
    for behind in (ring[1], ring[-1]):
        ray = shapely.LineString([origin, between(behind, origin, 1e4 / math.dist(behind, origin))])
        for index, edge in enumerate(edges(ring)[1:-1], 1):
            hit = ray.intersection(shapely.LineString(edge))
            if isinstance(hit, shapely.Point) and not hit.is_empty:
                # Only at a point that can be typed exactly, or the wall would get a kink.
                end = to_millimetres((hit.x, hit.y))
                if math.dist(end, (hit.x, hit.y)) < 1e-9 and end not in edge:
                    ends.append((index + 1, index + 1, end))
    for last, following, end in ends:
        halves = [[*ring[:last], end], [origin, end, *ring[following:]]]
        shapes = list(map(shapely.Polygon, halves))
        is_inside = math.isclose(sum(each.area for each in shapes), whole.area, rel_tol=1e-9)
        if is_inside and all(each.is_valid for each in shapes):
            halves = list(map(_without_straights, halves))
            if min(map(len, halves)) >= 3:
                yield halves


def _ugliness(halves: list[list[Point]]) -> tuple[int, int, float]:
    """Few dents left, then few slanting walls, then the shorter cut."""
    walls = [wall for half in halves for wall in edges(half)]
    slanting = sum(start[0] != end[0] and start[1] != end[1] for start, end in walls)
    return sum(len(_dents(half)) for half in halves), slanting, sum(math.dist(*w) for w in walls)
