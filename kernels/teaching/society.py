"""A made-up society of two equal groups, in which friends can tell without being alike.

Each person has a taste t for their own group, and 1 − t for the other. Two people are linked in proportion to the
product of their tastes for each other's group. The mean taste sets how alike friends are (homophily), and its spread
how choosy people are (monophily, as Altenburger and Ugander named it).
"""

import math
from dataclasses import dataclass

import numpy as np

from ..network import Links, Network
from ..randomness import Stream
from ..splits import choose_revealed

GROUP = 60
#: The mean number of friends.
FRIENDS = 12


@dataclass(frozen=True, eq=False)
class Society:
    """Rows run through one group and then the other. In each, the first `own_kind` lean toward their own group."""

    network: Network
    own_kind: int
    revealed: np.ndarray
    private: np.ndarray


def society(alike: float, choosy: float, seed: int = 1) -> Society:
    """About `alike` percent of the links lie within a group, and half of each group reveals.

    At `choosy` 0 all have the same taste; at 100 everyone befriends one group only. One seed throws the same dice for
    every setting, so a small change of setting changes few links.
    """
    own_kind = round(GROUP * math.sqrt(alike) / (math.sqrt(alike) + math.sqrt(100 - alike)))
    group, place = np.divmod(np.arange(2 * GROUP), GROUP)
    mean = own_kind / GROUP
    taste = mean + choosy / 100 * ((place < own_kind) - mean)
    liking = np.where(group[:, None] == group, taste[:, None], 1 - taste[:, None])
    weights = np.triu(liking * liking.T, 1)
    linked = Stream(seed).uniform(2 * GROUP, 2 * GROUP) < weights * (GROUP * FRIENDS / weights.sum())
    source, target = np.nonzero(linked)
    network = Network(np.zeros((2 * GROUP, 0)), (), Links.between(2 * GROUP, source, target), group)
    # The same places reveal in both groups, so the most common answer is a coin toss.
    revealed, private = (np.concatenate([half, half + GROUP]) for half in choose_revealed(np.arange(GROUP), seed, 50))
    return Society(network, own_kind, revealed, private)
