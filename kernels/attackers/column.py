"""One column by itself."""

import numpy as np

from ..guessing import most_common, shares
from ..network import Release


def high_side(column: np.ndarray) -> np.ndarray:
    """Who is above the column's mid-range."""
    middle = (column.min() + column.max()) / 2
    # Someone exactly in the middle is on the low side, whichever way scaling rounded them.
    return column > middle + 1e-12 * np.ptp(column)


def group_counts(release: Release, group: np.ndarray, groups: int) -> np.ndarray:
    """groups × C: the revealed answers in each group, given everyone's `group`."""
    cells = group[release.revealed] * release.classes + release.secret[release.revealed]
    return np.bincount(cells, minlength=groups * release.classes).reshape(groups, release.classes)


def one_column(release: Release, index: int) -> np.ndarray:
    """Each answer's share of the revealed on the person's side of one column's mid-range."""
    high = high_side(release.columns[:, index])
    counts = group_counts(release, high, 2)
    counts[counts.sum(axis=1) == 0] = release.counts
    return shares(counts)[high.astype(np.intp)]


def rank_columns(release: Release) -> np.ndarray:
    """Column indices, the most telling first: by how pure their two sides are among the revealed (Gini).

    Accuracy would not do: with a common answer, a column can tell a lot and never change a guess.
    """
    sides = [group_counts(release, high_side(column), 2) for column in release.columns.T]
    purity = np.array([(counts * shares(counts)).sum() for counts in sides])
    return np.argsort(-purity.round(9), kind="stable")


def best_column(release: Release) -> np.ndarray:
    """`one_column` on the column that tells most about the revealed."""
    if not release.names:
        return most_common(release)
    return one_column(release, int(rank_columns(release)[0]))
