"""Does a network leak its secret? The attacks over ten splits, and a verdict that is calibrated by shuffling."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from .attackers.column import group_counts
from .attackers.line import straight_line
from .attackers.vote import vote
from .gcn.recipes import Schedule
from .gcn.training import gcn_attack
from .guessing import guess
from .measures import accuracy
from .network import UNKNOWN, Links, Network, Release
from .randomness import Stream
from .splits import SPLITS, choose_revealed
from .steps import Progress, Steps

FEWEST_KNOWN = 30
FEWEST_ON_A_SIDE = 5
#: A route must beat every shuffle, which chance does one time in 60: at most 3.3 % for the two routes together.
SHUFFLES = 59
#: Shuffling uses as many splits as keep it to about this many people, and at least one.
SHUFFLED_PEOPLE = 10_000
#: An attack must beat the most common answer by this many points.
MARGIN = 1.0
#: The GCN is too slow to shuffle, so it counts only beyond this many standard errors of a coin on one split.
GCN_ERRORS = 3
GCN = Schedule(100, 0.02, 5e-4)
GCN_SEED = 1001

LINK_ATTACKS, COLUMN_ATTACKS = ("vote", "learned_vote"), ("column", "line")
ROUTES = {"links": LINK_ATTACKS, "columns": COLUMN_ATTACKS}


@dataclass(frozen=True, eq=False)
class Case:
    """A `network` whose columns are encoded as numbers. `levels` sorts people into groups by each original column,
    and `origins` names the original column behind each encoded one.
    """

    network: Network
    levels: Mapping[str, np.ndarray]
    origins: tuple[str, ...]

    def without_columns(self, dropped: list[str]) -> "Case":
        kept = [index for index, origin in enumerate(self.origins) if origin not in dropped]
        names, origins = (tuple(each[index] for index in kept) for each in (self.network.names, self.origins))
        levels = {name: codes for name, codes in self.levels.items() if name not in dropped}
        return Case(replace(self.network, values=self.network.values[:, kept], names=names), levels, origins)


@dataclass(frozen=True, eq=False)
class Draw:
    revealed: np.ndarray
    private: np.ndarray


@dataclass(eq=False)
class Findings:
    """Filled in as the work goes on. Accuracies are percentages of the private people, averaged over the splits."""

    #: By attack; "common" is the baseline.
    attacks: dict[str, float] = field(default_factory=dict)
    #: By attack, how many guesses about each group were right, over all splits. "asked" is how many were made.
    groups: dict[str, np.ndarray] = field(default_factory=dict)
    columns: dict[str, float] = field(default_factory=dict)
    telling: list[str] = field(default_factory=list)
    #: The strongest of the cheap attacks after each change: "drop", "hide" and "both".
    changes: dict[str, float] = field(default_factory=dict)
    routes: list[str] = field(default_factory=list)
    verdict: str | None = None
    complete: bool = False


def by_level(release: Release, levels: np.ndarray) -> np.ndarray:
    """The one-column attack: guess the revealed majority of those on the same level."""
    counts = group_counts(release, levels, levels.max() + 1)
    return guess(counts, release)[levels]


def _telling_level(release: Release, levels: np.ndarray) -> int:
    """How many of the revealed that attack gets right with their own answer left out, so many levels win nothing."""
    counts = group_counts(release, levels, levels.max() + 1)
    level, answer = np.nonzero(counts)
    others = counts[level] - np.eye(release.classes, dtype=counts.dtype)[answer]
    return int(counts[level, answer][guess(others, release) == answer].sum())


def link_guesses(release: Release) -> dict[str, np.ndarray]:
    """The vote, and a straight line fitted to its shares, which also catches links that join unlike people."""
    shares = vote(release)
    on_shares = replace(release, columns=shares, names=("",) * release.classes)
    return {
        "vote": guess(shares, release),
        "learned_vote": guess(straight_line(on_shares), release),
    }


def column_guesses(release: Release, case: Case) -> dict[str, np.ndarray]:
    if not case.levels:
        return {}
    best = max(case.levels.values(), key=lambda levels: _telling_level(release, levels))
    return {"column": by_level(release, best), "line": guess(straight_line(release), release)}


def _common(release: Release) -> np.ndarray:
    return np.full(release.people, release.counts.argmax())


def _cheap(case: Case, draws: list[Draw], found: Findings) -> Steps[None]:
    network, scores = case.network, Findings()
    for step, draw in enumerate(draws, 1):
        release = network.release(draw.revealed)
        guesses = {"common": _common(release), **link_guesses(release)}
        yield Progress("cheap", step, len(draws))
        _record(scores, guesses | column_guesses(release, case) | {"asked": network.secret}, network, draw, len(draws))
        for name, levels in case.levels.items():
            right = accuracy(by_level(release, levels)[draw.private], network.secret[draw.private])
            scores.columns[name] = scores.columns.get(name, 0) + right / len(draws)
        yield Progress("cheap", step, len(draws))
    del scores.attacks["asked"]
    found.attacks, found.groups = scores.attacks, scores.groups
    found.columns = dict(sorted(scores.columns.items(), key=lambda item: -item[1]))


def _record(found: Findings, guesses: Mapping[str, np.ndarray], network: Network, draw: Draw, draws: int) -> None:
    truth = network.secret[draw.private]
    for name, guessed in guesses.items():
        right = np.bincount(truth[guessed[draw.private] == truth], minlength=network.classes)
        found.groups[name] = found.groups.get(name, 0) + right
        found.attacks[name] = 100 * int(found.groups[name].sum()) / (len(truth) * draws)


def _gains(case: Case, secret: np.ndarray, draws: list[Draw], routes: list[str]) -> dict[str, int]:
    """For each route: how many more right guesses its better attack makes than the most common answer."""
    right: dict[str, int] = {}
    for draw in draws:
        release = case.network.release(draw.revealed)
        release.secret[draw.revealed] = secret[draw.revealed]
        guesses = {"common": _common(release)}
        guesses |= link_guesses(release) if "links" in routes else {}
        guesses |= column_guesses(release, case) if "columns" in routes else {}
        for name, guessed in guesses.items():
            right[name] = right.get(name, 0) + int(np.count_nonzero(guessed[draw.private] == secret[draw.private]))
    return {route: max(right[name] for name in ROUTES[route]) - right["common"] for route in routes}


def _beating_shuffles(case: Case, draws: list[Draw], routes: list[str]) -> Steps[list[str]]:
    """The routes that gain more on the true secrets than on every shuffle of them."""
    secret = case.network.secret
    known = np.flatnonzero(secret != UNKNOWN)
    draws = draws[: max(SHUFFLED_PEOPLE // len(secret), 1)]
    real, stream = _gains(case, secret, draws, routes), Stream(1)
    for step in range(1, SHUFFLES + 1):
        if not routes:
            break
        shuffled = secret.copy()
        shuffled[known] = secret[known][np.argsort(stream.uniform(len(known)), kind="stable")]
        by_chance = _gains(case, shuffled, draws, routes)
        routes = [route for route in routes if real[route] > by_chance[route]]
        yield Progress("shuffle", step, SHUFFLES)
    return routes


def _changes(case: Case, draws: list[Draw], found: Findings) -> Steps[None]:
    """With their links hidden, the private people get the same link attack as someone with no links."""

    def best(scores: Mapping[str, float], names: tuple[str, ...]) -> float:
        return max(found.attacks["common"], *(scores.get(name, 0) for name in names))

    changes = {"hide": best(found.attacks, COLUMN_ATTACKS)}
    if found.telling:
        rest, left = case.without_columns(found.telling), Findings()
        for step, draw in enumerate(draws, 1):
            _record(left, column_guesses(rest.network.release(draw.revealed), rest), rest.network, draw, len(draws))
            yield Progress("changes", step, len(draws))
        both = best(left.attacks, COLUMN_ATTACKS)
        changes |= {"drop": max(both, best(found.attacks, LINK_ATTACKS)), "both": both}
    found.changes = changes


def _gcn(network: Network, draws: list[Draw], links: bool = True) -> Steps[Findings]:
    scores = Findings()
    for place, draw in enumerate(draws):
        release = network.release(draw.revealed)
        release = release if links else replace(release, links=Links.between(network.people, [], []))
        training = gcn_attack(release, GCN_SEED + place, GCN)
        while True:
            try:
                yield Progress("gcn", place * GCN.epochs + next(training).epoch, len(draws) * GCN.epochs)
            except StopIteration as end:
                _record(scores, {"gcn": guess(end.value, release)}, network, draw, len(draws))
                break
    return scores


def examine(case: Case, reveal: int, found: Findings, with_gcn: bool = True) -> Steps[Findings]:
    """Attack with `reveal` percent of the known secrets showing. The cheap attacks and their verdict come first."""
    network = case.network
    known = np.flatnonzero(network.secret != UNKNOWN)
    draws = []
    for number in SPLITS:
        draws.append(Draw(*choose_revealed(known, number, reveal)))
        yield Progress("splits", number, len(SPLITS))
    smaller_side = min(len(draws[0].revealed), len(draws[0].private))
    if smaller_side:
        yield from _cheap(case, draws, found)
    if len(known) < FEWEST_KNOWN or smaller_side < FEWEST_ON_A_SIDE:
        found.verdict, found.complete = "too_small", True
        return found

    bar = found.attacks["common"] + MARGIN
    error = 50 / math.sqrt(len(draws[0].private))
    ahead = [route for route, names in ROUTES.items() if any(found.attacks.get(name, 0) >= bar for name in names)]
    found.routes = yield from _beating_shuffles(case, draws, ahead)
    found.verdict = "leaks" if found.routes else "not_found"
    if "columns" in found.routes:
        clear = [name for name, right in found.columns.items() if right >= bar + 2 * error]
        found.telling = clear or list(found.columns)[:1]
    yield from _changes(case, draws, found)

    if with_gcn:
        trained = yield from _gcn(network, draws)
        found.attacks |= trained.attacks
        found.groups |= trained.groups
        far = bar + GCN_ERRORS * error
        if not found.routes and found.attacks["gcn"] > far:
            unlinked = (yield from _gcn(network, draws, links=False)).attacks["gcn"]
            found.routes, found.verdict = ["columns" if unlinked > far else "links"], "leaks"
    found.complete = True
    return found
