"""A fictional class: pupils in clubs, their friendships and jerseys, and how the friends' vote does on them."""

import math
import zlib
from dataclasses import dataclass

import numpy as np

from ..attackers.levels import group_counts
from ..attackers.vote import tally
from ..guessing import guess, tied
from ..network import UNKNOWN, Links, Release
from ..randomness import Stream

LINKS_PER_PUPIL = 2.5
#: In a small class, links are limited to this share of the pairs within clubs, so that any `alike` can be met.
DENSEST = 0.8
#: One pupil in this many wears another club's jersey.
ODD_JERSEY = 7


@dataclass(frozen=True, eq=False)
class FictionalClass:
    """Each pupil's `club` (the secret) and `jersey`, both as codes below `clubs`, and who `reveals` their club."""

    links: Links
    club: np.ndarray
    jersey: np.ndarray
    reveals: np.ndarray
    clubs: int

    @property
    def private(self) -> np.ndarray:
        return np.flatnonzero(~self.reveals)

    @property
    def within(self) -> int:
        """How many links join two pupils of one club."""
        source, target = self.links.pairs()
        return int(np.count_nonzero(self.club[source] == self.club[target]))

    def release(self) -> Release:
        """What the room sees: the links, the jerseys, and the clubs of those who reveal."""
        secret = np.where(self.reveals, self.club, UNKNOWN)
        return Release(self.jersey[:, None].astype(float), ("jersey",), self.links, secret, self.clubs)


def make_class(code: str, size: int = 28, clubs: int = 2, alike: int = 85, control: bool = False) -> FictionalClass:
    """The class that `code` names, whatever its case, with `alike` percent of its links within a club.

    Its `control` has the same pupils, jerseys and number of links, but only as many within a club as chance gives.
    """
    stream = Stream(zlib.crc32(code.strip().lower().encode()))
    # Seats go round the clubs in turn, so any run of seats is spread over the clubs as evenly as it can be.
    seat = stream.shuffle(np.arange(size))
    club = seat % clubs
    reveals = seat < size // 2

    jersey = club.copy()
    odd = stream.shuffle(np.arange(size))[: round(size / ODD_JERSEY)]
    jersey[odd] = (club[odd] + 1 + (stream.uniform(len(odd)) * (clubs - 1)).astype(int)) % clubs

    source, target = np.triu_indices(size, 1)
    same = club[source] == club[target]
    count = min(int(LINKS_PER_PUPIL * size), math.ceil(DENSEST * int(same.sum())))
    within = round(count * int(same.sum()) / len(same)) if control else (count * alike + 50) // 100
    while True:
        order = np.argsort(stream.uniform(len(same)), kind="stable")
        chosen = np.concatenate([order[same[order]][:within], order[~same[order]][: count - within]])
        links = Links.between(size, source[chosen], target[chosen])
        # Nobody is drawn without a friend, even in fiction.
        if links.degree.all():
            return FictionalClass(links, club, jersey, reveals, clubs)


@dataclass(frozen=True, eq=False)
class Count:
    """An attack by counting: n × C `tally`, n `guesses`, and the `scored` rows, sorted by how each came out.

    Where the tally is `tied` or `empty` the guess is a fallback, so those rows are neither `right` nor `wrong`.
    `correct` counts every guess, fallbacks too, as the story does; `baseline` counts the most common answer's.
    """

    tally: np.ndarray
    guesses: np.ndarray
    scored: np.ndarray
    right: np.ndarray
    wrong: np.ndarray
    tied: np.ndarray
    empty: np.ndarray
    correct: int
    baseline: int

    @property
    def accuracy(self) -> float:
        return 100 * self.correct / max(len(self.scored), 1)

    @property
    def base_rate(self) -> float:
        return 100 * self.baseline / max(len(self.scored), 1)


def score_tally(tally: np.ndarray, release: Release, truth: np.ndarray) -> Count:
    """Score a tally on everyone who is private and whose `truth` is known."""
    scored = np.flatnonzero((release.secret == UNKNOWN) & (truth != UNKNOWN))
    guesses = guess(tally, release)
    common = int(release.counts.argmax())
    hit = guesses[scored] == truth[scored]
    empty = tally[scored].sum(axis=1) == 0
    undecided = tied(tally[scored])
    return Count(
        tally,
        guesses,
        scored,
        right=scored[~undecided & hit],
        wrong=scored[~undecided & ~hit],
        tied=scored[undecided & ~empty],
        empty=scored[empty],
        correct=int(hit.sum()),
        baseline=int(np.count_nonzero(truth[scored] == common)),
    )


def jersey_tally(release: Release) -> np.ndarray:
    """n × C: how many revealed pupils of each club wear the same jersey as each pupil."""
    jersey = release.columns[:, 0].astype(np.intp)
    return group_counts(release, jersey, release.classes)[jersey]


def by_friends(pupils: FictionalClass) -> Count:
    release = pupils.release()
    return score_tally(tally(release), release, pupils.club)


def by_jersey(pupils: FictionalClass) -> Count:
    release = pupils.release()
    return score_tally(jersey_tally(release), release, pupils.club)
