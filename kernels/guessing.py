"""From n × C scores to guesses, and the fits that attackers share."""

import numpy as np

from .network import Release

RIDGE = 1e-6


def guess(scores: np.ndarray, release: Release) -> np.ndarray:
    """Each person's highest-scoring answer. A tie goes to the commonest among the revealed, then the lowest code."""
    preference = np.argsort(-release.counts, kind="stable")
    return preference[scores[:, preference].argmax(axis=1)]


def tied(scores: np.ndarray) -> np.ndarray:
    """Whose highest score is shared by several answers."""
    return (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1


def shares(counts: np.ndarray) -> np.ndarray:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)


def most_common(release: Release) -> np.ndarray:
    """The same scores for everyone: each answer's share of the revealed."""
    return np.tile(shares(release.counts), (release.people, 1))


def least_squares(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The w that minimizes ‖inputs·w − targets‖² + RIDGE·k·‖w‖², for k × d inputs."""
    rows, width = inputs.shape
    ridge = RIDGE * max(rows, 1) * np.eye(width)
    return np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ targets)
