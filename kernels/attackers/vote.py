"""The friends' vote: people tend to share their friends' answer."""

import numpy as np

from ..guessing import shares
from ..network import UNKNOWN, Release


def tally(release: Release) -> np.ndarray:
    """n × C: how many of each person's neighbors reveal each answer."""
    links = release.links
    answers = np.repeat(release.secret, links.degree)
    told = answers != UNKNOWN
    cells = links.neighbors[told] * release.classes + answers[told]
    return np.bincount(cells, minlength=release.people * release.classes).reshape(release.people, release.classes)


def vote(release: Release) -> np.ndarray:
    """The friends' vote: each answer's share of the revealed neighbors, and all zeros if there are none."""
    return shares(tally(release))
