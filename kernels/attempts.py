"""One attempt at a defense: make the release, refit every attacker on it, and see what it is still good for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .attackers.column import best_column
from .attackers.forest import forest_attack
from .attackers.line import straight_line
from .attackers.vote import vote
from .defenses import Defense
from .gcn.recipes import STRONG
from .gcn.training import Task, classify, gcn_attack, judge_task
from .measures import Score, chance_band, judge
from .network import Network, Release
from .paper.runs import PLAIN_ATTACKER_SEED, REMOVAL_SEED
from .splits import Split
from .steps import Steps, as_steps

#: From a release and a seed to n × C scores, at once or in steps.
Attacker = Callable[[Release, int], np.ndarray | Steps[np.ndarray]]

ATTACKERS: dict[str, Attacker] = {
    "vote": lambda release, seed: vote(release),
    "column": lambda release, seed: best_column(release),
    "line": lambda release, seed: straight_line(release),
    "gcn": lambda release, seed: gcn_attack(release, seed, STRONG),
    "forest": forest_attack,
}

#: The best of five blind attackers passes this many standard deviations at most one time in twenty.
BAND_DEVIATIONS = 2.33
#: The goal, for ten-split means: no attacker's AUC above the first, and credit's at least the second.
GOAL_LEAK, GOAL_CREDIT = 0.56, 0.66


@dataclass(frozen=True, eq=False)
class Attempt:
    """`attacks` are scored on the private people and `credit` on the test people. Blind AUCs fall in `chance_band`."""

    release: Release
    attacks: Mapping[str, Score]
    credit: Score
    chance_band: tuple[float, float]


def attempt(
    network: Network, split: Split, columns: Defense, links: Defense, attackers: Mapping[str, Attacker] = ATTACKERS
) -> Steps[Attempt]:
    """Apply the defense of the `columns`, then that of the `links`, and attack the result."""
    task, release = Task.of(network, split), network.release(split.revealed)
    for defense in (columns, links):
        release = yield from as_steps(defense(release, task))
    attacks = {}
    for name, attacker in attackers.items():
        scores = yield from as_steps(attacker(release, split.seed(PLAIN_ATTACKER_SEED)))
        attacks[name] = judge(scores, release, network.secret, split.private)
    credit = judge_task((yield from classify(release, task, split.seed(REMOVAL_SEED))), network, split)
    return Attempt(release, attacks, credit, chance_band(network.secret[split.private], BAND_DEVIATIONS))


def strongest(attempts: Sequence[Attempt]) -> str:
    """The attacker with the highest mean AUC. Picking within each split instead would add luck to its score."""
    return max(attempts[0].attacks, key=lambda name: sum(each.attacks[name].auc for each in attempts))
