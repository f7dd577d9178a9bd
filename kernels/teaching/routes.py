"""The way that each link takes between boxes: clear of everybody else's, and across as few other links as it can.

Points are complex numbers, x + iy. A route is a chain of cubic Bézier curves, as its 3k + 1 control points.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from .boxes import touches

#: A link keeps this far from a box, less the pixel or two that looking at whole pixels can miss.
CLEAR = 7
#: Curves are looked at this often along their length, and ink is counted in squares of this size.
STEP, SQUARE = 5, 5
#: A pixel of a route that runs close to another link costs as much as this many pixels of detour.
INK = 8
#: How far a curve's two control points may stand to the side.
BOWS = np.array([0, *(sign * bow for bow in (14, 30, 50, 75, 105, 145, 195, 260) for sign in (1, -1))])
#: Where they stand along the link: a third of the way in for a gentle curve, at its ends for a square one.
SHAPES = np.array([(t, 1 - t, a, b) for t in (1 / 3, 0) for a, b in product(BOWS, BOWS) if t or a * b > 0])


def _along(controls: np.ndarray, count: int) -> np.ndarray:
    """k × count points on k cubic curves."""
    t = np.linspace(0, 1, count)
    return controls @ np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])


def trace(route: np.ndarray) -> np.ndarray:
    """Points along a route, about a pixel apart."""
    curves = (route[first : first + 4] for first in range(0, len(route) - 1, 3))
    return np.concatenate([_along(curve, 2 + int(1.5 * np.abs(np.diff(curve)).sum())) for curve in curves])


def _whole(points: np.ndarray) -> np.ndarray:
    """Rounded in two steps, so that a half is a half on every machine."""
    return points.round(4).round()


class Floor:
    """The area as pixels: whose box is near each, and how much ink the links so far have left there."""

    def __init__(self, places: np.ndarray, area: tuple[int, int], box: tuple[int, int], corner: int) -> None:
        self.places, self.area, self.half = places, area, np.array(box) // 2
        self.points = places @ np.array([1, 1j])
        self.ink = np.zeros((area[0] // SQUARE + 3, area[1] // SQUARE + 3), dtype=np.int32)
        #: A person's number, or −1 for open floor and −2 for the edge.
        self.owner = np.full((area[0] + 1, area[1] + 1), -2, dtype=np.int8)
        self.owner[3:-3, 3:-3] = -1
        x, y = (np.arange(-half - CLEAR, half + CLEAR + 1) for half in self.half)
        beyond = np.maximum(np.abs(x) - self.half[0] + corner, 0), np.maximum(np.abs(y) - self.half[1] + corner, 0)
        column, row = np.nonzero(beyond[0][:, None] ** 2 + beyond[1] ** 2 <= (corner + CLEAR) ** 2)
        for person, (left, top) in enumerate(places):
            self.owner[(left + x[column]).clip(0, area[0]), (top + y[row]).clip(0, area[1])] = person

    def _pixels(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, y = np.real(points) + 0.5001, np.imag(points) + 0.5001
        return x.clip(0, self.area[0]).astype(np.intp), y.clip(0, self.area[1]).astype(np.intp)

    def stain(self, route: np.ndarray, amount: int) -> None:
        x, y = (pixels // SQUARE for pixels in self._pixels(trace(route)))
        # An index that repeats is added to once.
        self.ink[x[:, None, None] + np.arange(3)[:, None], y[:, None, None] + np.arange(3)] += amount

    def curves(self, one: int, other: int) -> np.ndarray:
        """k × 4: the single curves between two people that touch nobody else."""
        start, end = self.points[[one, other]]
        normal = 1j * (end - start) / abs(end - start)
        shapes = SHAPES[np.abs(SHAPES[:, 2:]).max(axis=1) < 50 + 0.6 * abs(end - start)]
        inner = start + shapes[:, :2] * (end - start) + shapes[:, 2:] * normal
        found = _whole(np.column_stack([np.full(len(inner), start), inner, np.full(len(inner), end)]))
        # A rough look first, which rules out most of them.
        for step in (8 * STEP, STEP):
            if len(found):
                longest = 3 * np.abs(np.diff(found)).max()
                owners = self.owner[self._pixels(_along(found, 2 + int(longest / step + 1e-6)))]
                found = found[((owners == -1) | (owners == one) | (owners == other)).all(axis=1)]
        return found

    def cheapest(self, curves: np.ndarray) -> np.ndarray:
        points = _along(curves, 8 + int(abs(curves[0, 3] - curves[0, 0]) / STEP + 1e-6))
        x, y = self._pixels(points[:, 1:])
        ink = self.ink[x // SQUARE + 1, y // SQUARE + 1] * (self.owner[x, y] == -1)
        bent = np.abs(np.diff(curves, 2)).sum(axis=1)
        costs = (np.abs(np.diff(points)) * (1 + INK * ink)).sum(axis=1) + 0.25 * bent + 15 * (bent > 6)
        return curves[costs.round(3).argmin()]

    def around(self, one: int, other: int) -> np.ndarray:
        """The shortest way from corner to corner of the boxes, which exists whenever they leave lanes between them."""
        corners = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) * (self.half + CLEAR + 1)
        stops = np.vstack([self.places[[one, other]], (self.places[:, None] + corners).reshape(-1, 2)])
        stops = stops[((stops > 0) & (stops < self.area)).all(axis=1)]
        points, walls = stops @ np.array([1, 1j]), np.delete(self.places, [one, other], axis=0)
        # Dijkstra's search, led towards the goal by the distance still to go (A*).
        cost, before = np.where(np.arange(len(stops)), math.inf, 0), np.zeros(len(stops), dtype=np.intp)
        ahead = np.abs(points - points[1])
        while (here := (cost + ahead).round(3).argmin()) != 1:
            if math.isinf(cost[here] + ahead[here]):
                raise ValueError("the boxes leave no lane between them")
            ahead[here] = math.inf
            free = ~touches(stops[here], stops[:, None], walls, self.half + CLEAR - 1).any(axis=1)
            x, y = self._pixels(points[here] + (points - points[here])[:, None] * np.linspace(0, 1, 40))
            ink = (self.ink[x // SQUARE + 1, y // SQUARE + 1] * (self.owner[x, y] == -1)).mean(axis=1)
            offered = (cost[here] + np.abs(points - points[here]) * (1 + INK * ink) + 30).round(3)
            better = free & (offered < cost)
            cost[better], before[better] = offered[better], here
        way = [1]
        while way[-1]:
            way.append(before[way[-1]])
        return _rounded(points[way[::-1]])


def _rounded(way: np.ndarray) -> np.ndarray:
    """A route along straight legs, with each turn rounded off."""
    controls = [way[0]]
    for before, turn, after in zip(way, way[1:], way[2:], strict=False):
        enter, leave = (turn + (end - turn) * min(16 / abs(end - turn), 0.5) for end in (before, after))
        controls += [controls[-1], enter, enter, turn, turn, leave]
    return _whole(np.array([*controls, controls[-1], way[-1], way[-1]]))


def routes(
    pairs: Sequence[tuple[int, int]],
    places: np.ndarray,
    area: tuple[int, int],
    box: tuple[int, int],
    corner: int,
    extra: Sequence[tuple[int, int]] = (),
) -> dict[tuple[int, int], np.ndarray]:
    """A route for each pair of people, among boxes of size `box` with a `corner` radius, centered on `places`.

    The `extra` pairs are routed last, and move nobody else's link.
    """
    floor = Floor(places, area, box, corner)
    choices = {pair: floor.curves(*pair) for pair in (*pairs, *extra)}
    # Those with the least choice go first. Each then chooses again, knowing where the others went.
    order = sorted(pairs, key=lambda pair: (not len(choices[pair]), len(choices[pair])))
    found: dict[tuple[int, int], np.ndarray] = {}
    for pair in (*order, *order, *order, *extra):
        if pair in found:
            if not len(choices[pair]):
                continue
            floor.stain(found[pair], -1)
        found[pair] = floor.cheapest(choices[pair]) if len(choices[pair]) else floor.around(*pair)
        floor.stain(found[pair], 1)
    return found
