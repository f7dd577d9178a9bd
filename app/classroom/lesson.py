"""One fictional class with everything that the screen and the paper say about it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup

from ...kernels.teaching.challenge import Challenge, make_challenge
from ...kernels.teaching.classroom import Count, FictionalClass, by_friends, by_jersey, make_class
from ...kernels.teaching.layout import bends, layout
from ..ui.charts import percent
from ..ui.markup import join
from ..ui.words import words
from .choices import IDENTITY

say = words("classroom")

WIDTH, HEIGHT, GAP, RADIUS = 1200, 680, 108, 31


@dataclass(frozen=True)
class Lesson:
    code: str
    size: int
    clubs: int
    alike: int
    group: str

    @cached_property
    def pupils(self) -> FictionalClass:
        return make_class(self.code, self.size, self.clubs, self.alike, control=self.group == "control")

    @cached_property
    def places(self) -> np.ndarray:
        return layout(self.pupils.links, WIDTH, HEIGHT, GAP)

    @cached_property
    def bends(self) -> np.ndarray:
        return bends(self.pupils.links, self.places, RADIUS + 8)

    @cached_property
    def vote(self) -> Count:
        return by_friends(self.pupils)

    @cached_property
    def jersey(self) -> Count:
        return by_jersey(self.pupils)

    @cached_property
    def challenge(self) -> Challenge:
        return make_challenge(self.pupils)

    def title(self) -> Markup:
        links = self.pupils.links.count
        return say(
            f"title.{self.group}",
            code=self.code,
            size=self.size,
            clubs=self.clubs,
            links=links,
            within=self.pupils.within,
        )


@lru_cache(maxsize=8)
def _lesson(*identity: Any) -> Lesson:
    return Lesson(*identity)


def lesson_of(choices: Any) -> Lesson:
    return _lesson(*(getattr(choices, name) for name in IDENTITY))


def name(pupil: int) -> str:
    return say["names"][pupil]


def club_name(club: int) -> str:
    return say["clubs"][club]


def tally_text(counts: Any) -> str:
    """Such as "3 Chess, 1 Drama"."""
    return ", ".join(f"{count} {club_name(club)}" for club, count in enumerate(counts))


def outcome(count: Count, pupil: int) -> str:
    """Right, wrong, tied or empty."""
    return next(kind for kind in ("right", "wrong", "tied", "empty") if pupil in getattr(count, kind))


def breakdown(count: Count, empty: str = "empty") -> Markup:
    """How many came out each way, with ties and those who have no voter counted apart."""
    figures = {kind: len(getattr(count, kind)) for kind in ("right", "wrong", "tied")}
    return join(say("breakdown", **figures), " ", say(f"no_voter.{empty}", n=len(count.empty)))


def total(count: Count) -> Markup:
    """The score with the most common answer standing in wherever there is no winner, as in the story."""
    key = "total.fallback" if len(count.tied) + len(count.empty) else "total.plain"
    figures = {"score": percent(count.accuracy, 0), "base": percent(count.base_rate, 0)}
    return say(key, correct=count.correct, scored=len(count.scored), baseline=count.baseline, **figures)
