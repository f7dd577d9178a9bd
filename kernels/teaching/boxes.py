"""The geometry of people drawn as boxes and links drawn as lines. Points are arrays whose last axis is (x, y)."""

from typing import NamedTuple

import numpy as np

from ..network import Links


def side(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The cross product (end − start) × (point − start), whose sign says on which side of the line a point lies."""
    along = end - start
    return (
        along[..., 0] * point[..., 1]
        - along[..., 1] * point[..., 0]
        - (along[..., 0] * start[..., 1] - along[..., 1] * start[..., 0])
    )


def touches(start: np.ndarray, end: np.ndarray, center: np.ndarray, half: np.ndarray) -> np.ndarray:
    """Whether a segment enters the box `center` ± `half`: neither x, y nor the segment's normal separates them."""
    span = np.abs(end - start)
    inside = np.abs(side(start, end, center)) <= span[..., 0] * half[..., 1] + span[..., 1] * half[..., 0]
    low, high, near, far = np.minimum(start, end), np.maximum(start, end), center - half, center + half
    for axis in (0, 1):
        inside &= (low[..., axis] < far[..., axis]) & (high[..., axis] > near[..., axis])
    return inside


def cross(start: np.ndarray, end: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Whether the segments start → end and one → other cross. Segments that share an end do not."""
    return (np.sign(side(start, end, one)) * np.sign(side(start, end, other)) < 0) & (
        np.sign(side(one, other, start)) * np.sign(side(one, other, end)) < 0
    )


class Clutter(NamedTuple):
    """Pairs of boxes that overlap, straight links that run under another's box, and pairs of links that cross."""

    overlaps: int
    underpasses: int
    crossings: int


def clutter(links: Links, places: np.ndarray, sizes: np.ndarray) -> Clutter:
    """Of a drawing with n × 2 `places` and n × 2 `sizes` of boxes."""
    source, target = links.pairs()
    start, end, everyone = places[source, None], places[target, None], np.arange(links.people)
    overlaps = (2 * np.abs(places[:, None] - places) < sizes[:, None] + sizes).all(axis=2)
    under = touches(start, end, places, sizes / 2) & (source[:, None] != everyone) & (target[:, None] != everyone)
    # Whole numbers keep the products exact, so links that meet at a person never seem to cross.
    start, end = (np.rint(10 * ends).astype(np.int64) for ends in (start, end))
    crossings = cross(start, end, start[:, 0], end[:, 0])
    return Clutter(int(np.triu(overlaps, 1).sum()), int(under.sum()), int(crossings.sum()) // 2)
