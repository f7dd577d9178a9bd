"""Two columns together, where neither may tell anything alone."""

import numpy as np

from ..network import Release
from ..steps import Progress, Steps
from .levels import association, binned, by_level, commonest, exact

#: A column with more values than this keeps its commonest, or as numbers is cut into `BINS`.
LEVELS, BINS = 12, 4
#: The search looks at no more of the revealed than this, since it visits every pair.
SEARCHED = 5000


def coarse_levels(release: Release) -> np.ndarray:
    """n × d: everyone's level in each column, below `LEVELS`."""
    levels = np.empty(release.columns.shape, dtype=np.intp)
    for index, (name, column) in enumerate(zip(release.names, release.columns.T, strict=True)):
        values = exact(column)
        as_is = name in release.categories or values.max() < LEVELS
        levels[:, index] = commonest(values, LEVELS) if as_is else binned(column, BINS)
    return levels


def best_pairs(release: Release, levels: np.ndarray) -> Steps[tuple[np.ndarray, np.ndarray]]:
    """For each answer, the two columns whose table tells most about it (C × 2), and how much."""
    rows = release.revealed[:: -(-len(release.revealed) // SEARCHED)]
    known, answers, classes = levels[rows], release.secret[rows, None], release.classes
    width, sizes = levels.shape[1], known.max(axis=0) + 1
    pairs, record = np.zeros((classes, 2), dtype=np.intp), np.full(classes, -np.inf)
    for one in range(width - 1):
        others, cells = width - one - 1, sizes[one] * sizes.max()
        cell = np.arange(others) * cells + known[:, one + 1 :] * sizes[one] + known[:, one, None]
        counts = np.bincount((cell * classes + answers).ravel(), minlength=others * cells * classes)
        told = association(counts.reshape(others, cells, classes))
        better = told.max(axis=0) > record
        pairs[better, 0], pairs[better, 1] = one, one + 1 + told.argmax(axis=0)[better]
        record = np.maximum(record, told.max(axis=0))
        yield Progress("pairs", one + 1, width - 1)
    return pairs, record


def best_pair(release: Release) -> Steps[np.ndarray]:
    """For each answer, its share in the person's cell of that table."""
    levels = coarse_levels(release)
    pairs, _ = yield from best_pairs(release, levels)
    scores = np.zeros((release.people, release.classes))
    for one, other in np.unique(pairs, axis=0):
        chosen = (pairs == (one, other)).all(axis=1)
        scores[:, chosen] = by_level(release, levels[:, one] * LEVELS + levels[:, other])[:, chosen]
    return scores
