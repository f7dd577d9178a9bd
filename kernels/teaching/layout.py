"""Where to draw each person of a small network, so that it can be read.

Points are complex numbers, x + iy. Every random draw is seeded, and places are rounded to whole numbers between
steps, so a page built on one machine and redrawn on another shows the same picture.
"""

import math

import numpy as np

from ..network import Links
from ..randomness import Stream

#: Up to this many people, each one is also moved to where their links read best.
UNTANGLE_UP_TO = 45
SWEEPS = 16
TRIES = 40


def layout(links: Links, width: int = 1200, height: int = 680, gap: int = 90) -> np.ndarray:
    """n × 2 whole-number centers, at least gap / 2 inside the box and about `gap` apart, or as far as fits.

    Holds n × n arrays, so it is for a few hundred people at most.
    """
    if links.people < 2:
        return np.tile([width // 2, height // 2], (links.people, 1))
    inner = complex(width - gap, height - gap)
    apart = min(gap, 0.8 * math.sqrt(inner.real * inner.imag / links.people))
    stream = Stream(1)
    points = _separate(_fill(_by_distance(_hops(links), stream), inner), inner, apart)
    if links.people <= UNTANGLE_UP_TO:
        points = _untangle(points, links, inner, apart, stream)
    return np.column_stack([np.real(points), np.imag(points)]).astype(int) + gap // 2


def _hops(links: Links) -> np.ndarray:
    """n × n shortest paths (Floyd–Warshall). People with no path between them count as just past the longest."""
    hops = np.full((links.people, links.people), np.inf)
    hops[links.owners(), links.neighbors] = 1
    np.fill_diagonal(hops, 0)
    for via in range(links.people):
        np.minimum(hops, hops[:, via, None] + hops[via], out=hops)
    joined = np.isfinite(hops)
    return np.where(joined, hops, hops[joined].max() + 1)


def _by_distance(hops: np.ndarray, stream: Stream) -> np.ndarray:
    """Points whose distances follow `hops`: stress majorization of Σ wᵢⱼ (|pᵢ − pⱼ| − hopsᵢⱼ)²."""
    points = stream.uniform(len(hops), 2) @ np.array([1, 1j])
    others = ~np.eye(len(hops), dtype=bool)
    # Equal weights find the overall shape from a random start; 1 / hops² then settles each neighborhood.
    for power in (0, 2):
        weights = others / np.maximum(hops, 1) ** power
        weights /= weights.sum(axis=1, keepdims=True)
        for _ in range(40):
            offsets = points[:, None] - points
            wanted = points + offsets * (hops / np.maximum(np.abs(offsets), 1e-9))
            points = 0.2 * points + 0.8 * (weights * wanted).sum(axis=1)
    return points


def _fill(points: np.ndarray, box: complex) -> np.ndarray:
    """Lay the points' long axis along the box's, and stretch them to its edges."""
    points = points - points.mean()
    points = points * np.exp(-0.5j * np.angle((points**2).sum()))
    if box.imag > box.real:
        points = points * 1j

    def stretch(values: np.ndarray) -> np.ndarray:
        span = np.ptp(values)
        return (values - values.min()) / span if span > 1e-6 else np.full(len(values), 0.5)

    return _inside(stretch(np.real(points)) * box.real + 1j * stretch(np.imag(points)) * box.imag, box)


def _inside(points: np.ndarray, box: complex) -> np.ndarray:
    return np.clip(np.real(points), 0, box.real).round() + 1j * np.clip(np.imag(points), 0, box.imag).round()


def _separate(points: np.ndarray, box: complex, apart: float) -> np.ndarray:
    """Push apart any two points that are closer than `apart`."""
    # Two people with the same friends can land on one spot, and need some direction to part in.
    nudge = 0.3 * np.exp(2.4j * np.arange(len(points)))
    for _ in range(150):
        offsets = (points + nudge)[:, None] - (points + nudge)
        distances = np.abs(offsets) + np.eye(len(points)) * apart
        overlap = np.maximum(apart - distances, 0)
        if overlap.max() < 2:
            break
        points = _inside(points + 0.6 * (offsets * (overlap / distances)).sum(axis=1), box)
    return points


def _untangle(points: np.ndarray, links: Links, box: complex, apart: float, stream: Stream) -> np.ndarray:
    """Anneal: move each person in turn to the best of some places, with less reach and less noise in each sweep."""
    source, target = links.pairs()
    roomy = math.sqrt(box.real * box.imag / links.people)
    for done in np.linspace(0, 1, SWEEPS):
        reach = 1.5 * roomy / 6**done
        # A link through a dot looks like a link to it, but minding that from the start would freeze the tangle.
        strictness = 0.03 ** (1 - done)
        moves = reach * stream.normal(links.people, TRIES, 2) @ np.array([1, 1j])
        moves[:, 0] = 0
        noise = (1 - done) * stream.normal(links.people, TRIES)
        for person in range(links.people):
            places = _inside(points[person] + moves[person], box)
            friends = links.of(person)
            elsewhere = (source != person) & (target != person)
            rest = source[elsewhere], target[elsewhere]
            crossings, grazes = _clutter(places, points, person, friends, rest, 0.57 * apart)
            distances = np.maximum(np.abs(places[:, None] - points), 1)
            distances[:, person] = np.inf
            crowding = (4 * np.maximum(apart - distances, 0) + 0.8 * (roomy / distances) ** 2).sum(axis=1)
            stretch = 0.35 * ((distances[:, friends] / roomy) ** 2).sum(axis=1)
            costs = crossings + strictness * grazes + crowding + stretch + noise[person]
            points[person] = places[costs.round(6).argmin()]
    return points


def _beside(start: np.ndarray, end: np.ndarray, point: np.ndarray, clear: float) -> tuple[np.ndarray, np.ndarray]:
    """Whether `point` is left of the line start → end, and how far it intrudes (0 to 1) within `clear` of it."""
    length = np.maximum(np.abs(end - start), 1)
    # Turned so that the line runs along the real axis: the imaginary part is then the distance from it.
    turned = (point - start) * ((end - start).conj() / length)
    alongside = (turned.real > 0.01) & (turned.real < length - 0.01)
    return turned.imag > 1e-6, alongside * np.maximum(1 - np.abs(turned.imag) / clear, 0)


def _clutter(
    places: np.ndarray,
    points: np.ndarray,
    person: int,
    friends: np.ndarray,
    rest: tuple[np.ndarray, np.ndarray],
    clear: float,
) -> tuple[np.ndarray, np.ndarray]:
    """With `person` at each of `places`: how many of the `rest` of the links theirs cross, and how links graze dots."""
    source, target = rest
    tried = len(places)
    left_of_mine, on_mine = _beside(places[:, None, None], points[friends, None], points, clear)
    my_ends = np.append(places, points[friends])[:, None]
    left_of_theirs, on_theirs = _beside(points[source], points[target], my_ends, clear)

    straddles_mine = left_of_mine[:, :, source] != left_of_mine[:, :, target]
    straddles_theirs = left_of_theirs[:tried, None] != left_of_theirs[tried:]
    separate = (source != friends[:, None]) & (target != friends[:, None])
    crossings = (straddles_mine & straddles_theirs & separate).sum(axis=(1, 2))

    on_mine[:, :, person] = 0
    depths = np.hstack([on_mine.reshape(tried, -1), on_theirs[:tried]])
    return crossings, (depths * (6 + 30 * depths)).sum(axis=1)


def bends(links: Links, places: np.ndarray, clear: float) -> np.ndarray:
    """m × 2 control points, one for each of `links.pairs()`, of quadratic curves that pass other dots by `clear`.

    A link stays straight if it can. Otherwise it takes the gentlest curve that clears, or that comes nearest to it.
    """
    points = places @ np.array([1, 1j])
    bows = clear * np.array([0, 0.3, -0.3, 0.6, -0.6, 1, -1, 1.5, -1.5, 2, -2, 2.6, -2.6, 3.3, -3.3, 4, -4])
    along = np.linspace(0, 1, 41)
    chosen = np.zeros(links.count, dtype=complex)
    for link, ends in enumerate(zip(*links.pairs(), strict=True)):
        start, end = points[list(ends)]
        others = np.delete(points, ends)
        controls = (start + end) / 2 + 1j * bows * (end - start) / max(abs(end - start), 1)
        best = 0
        if _beside(start, end, others, clear)[1].any():
            curves = (1 - along) ** 2 * start + 2 * along * (1 - along) * controls[:, None] + along**2 * end
            room = np.abs(curves[:, :, None] - others).min(axis=(1, 2))
            best = np.minimum(room, clear).round(3).argmax()
        chosen[link] = controls[best]
    return np.column_stack([np.real(chosen), np.imag(chosen)]).round(3).round().astype(int)
