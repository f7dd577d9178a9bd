"""A straight line through all the columns."""

import numpy as np

from ..guessing import least_squares, most_common
from ..network import Release

# A line whose scores spread less than this has found only rounding error and the ridge.
FLAT = 1e-3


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
