"""The attackers that need no training. Each turns a release into n × C scores; the highest score is the guess."""

import numpy as np

from .network import UNKNOWN, Release

RIDGE = 1e-6
# A line whose scores spread less than this has found only rounding error and the ridge.
FLAT = 1e-3


def guess(scores: np.ndarray, release: Release) -> np.ndarray:
    """Each person's highest-scoring answer. A tie goes to the commonest among the revealed, then the lowest code."""
    preference = np.argsort(-release.counts, kind="stable")
    return preference[scores[:, preference].argmax(axis=1)]


def tied(scores: np.ndarray) -> np.ndarray:
    """Whose highest score is shared by several answers."""
    return (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)


def most_common(release: Release) -> np.ndarray:
    """The same scores for everyone: each answer's share of the revealed."""
    return np.tile(_shares(release.counts), (release.people, 1))


def tally(release: Release) -> np.ndarray:
    """n × C: how many of each person's neighbors reveal each answer."""
    links = release.links
    answers = np.repeat(release.secret, links.degree)
    told = answers != UNKNOWN
    cells = links.neighbors[told] * release.classes + answers[told]
    return np.bincount(cells, minlength=release.people * release.classes).reshape(release.people, release.classes)


def vote(release: Release) -> np.ndarray:
    """The friends' vote: each answer's share of the revealed neighbors, and all zeros if there are none."""
    return _shares(tally(release))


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
    return _shares(counts)[high.astype(np.intp)]


def rank_columns(release: Release) -> np.ndarray:
    """Column indices, the most telling first: by how pure their two sides are among the revealed (Gini).

    Accuracy would not do: with a common answer, a column can tell a lot and never change a guess.
    """
    sides = [group_counts(release, high_side(column), 2) for column in release.columns.T]
    purity = np.array([(counts * _shares(counts)).sum() for counts in sides])
    return np.argsort(-purity.round(9), kind="stable")


def best_column(release: Release) -> np.ndarray:
    """`one_column` on the column that tells most about the revealed."""
    if not release.names:
        return most_common(release)
    return one_column(release, int(rank_columns(release)[0]))


def least_squares(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The w that minimizes ‖inputs·w − targets‖² + RIDGE·k·‖w‖², for k × d inputs."""
    rows, width = inputs.shape
    ridge = RIDGE * max(rows, 1) * np.eye(width)
    return np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ targets)


def straight_line(release: Release) -> np.ndarray:
    """Least squares with an intercept, from the columns to each answer's 0 or 1, fitted on the revealed."""
    inputs = np.column_stack([release.columns, np.ones(release.people)])
    targets = np.eye(release.classes)[release.secret[release.revealed]]
    scores = inputs @ least_squares(inputs[release.revealed], targets)
    if release.classes == 2:
        # The ridge shrinks both scores a little; this puts the threshold at exactly one half.
        scores[:, 0] = 1 - scores[:, 1]
    if release.unanimous or np.ptp(scores, axis=0).max() < FLAT:
        return most_common(release)
    return scores
