"""A network that a class draws for itself, and the form in which the device stores it."""

import json
import math
from dataclasses import asdict, dataclass, replace

import numpy as np

from ...kernels.attackers.vote import tally
from ...kernels.network import UNKNOWN, Links, Release
from ...kernels.teaching.classroom import Count, score_tally
from ..ui.words import words

say = words("classroom").under("sketch")

FORMAT = 1
MOST_DOTS = 40
LONGEST_ALIAS = 12
#: Dots keep this far, in percent, from the edge of the board.
EDGE = 9


@dataclass(frozen=True)
class Dot:
    """A place in percent of the board, and a `card`: the number of one of the topic's answers."""

    alias: str
    x: float
    y: float
    card: int = UNKNOWN
    hidden: bool = False


@dataclass(frozen=True)
class Sketch:
    topic: str = "pets"
    dots: tuple[Dot, ...] = ()
    links: frozenset[tuple[int, int]] = frozenset()

    @property
    def answers(self) -> list[str]:
        return say[f"topics.{self.topic}.answers"]

    def free_place(self) -> tuple[float, float]:
        """The spot on the board that is farthest from every dot."""
        spots = [(x, y) for y in range(14, 87, 12) for x in range(12, 89, 4)]
        return max(
            spots,
            key=lambda spot: min(
                (math.dist(spot, (dot.x, dot.y)) for dot in self.dots), default=-math.dist(spot, (50, 50))
            ),
        )

    def with_dot(self, x: float, y: float) -> "Sketch":
        alias = next(alias for alias in say["aliases"] if all(dot.alias != alias for dot in self.dots))
        x, y = (round(min(max(value, EDGE), 100 - EDGE), 1) for value in (x, y))
        return replace(self, dots=(*self.dots, Dot(alias, x, y)))

    def without_dot(self, index: int) -> "Sketch":
        links = frozenset((a - (a > index), b - (b > index)) for a, b in self.links if index not in (a, b))
        return replace(self, dots=self.dots[:index] + self.dots[index + 1 :], links=links)

    def changing(self, index: int, **changes: object) -> "Sketch":
        return replace(
            self, dots=tuple(replace(dot, **changes) if at == index else dot for at, dot in enumerate(self.dots))
        )

    def toggling(self, one: int, other: int) -> "Sketch":
        return replace(self, links=self.links ^ {(min(one, other), max(one, other))})

    def about(self, topic: str) -> "Sketch":
        """Another topic has other answers, so the cards start again."""
        return replace(self, topic=topic, dots=tuple(replace(dot, card=UNKNOWN, hidden=False) for dot in self.dots))

    def as_links(self) -> Links:
        return Links.between(len(self.dots), [a for a, _ in self.links], [b for _, b in self.links])

    def vote(self) -> Count:
        """The story's vote, on the hidden cards."""
        truth = np.array([dot.card for dot in self.dots], dtype=np.intp)
        shown = np.array([UNKNOWN if dot.hidden else dot.card for dot in self.dots], dtype=np.intp)
        release = Release(np.zeros((len(truth), 0)), (), self.as_links(), shown, len(self.answers))
        return score_tally(tally(release), release, truth)

    def stored(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self), "links": sorted(self.links)})

    @classmethod
    def from_stored(cls, text: str) -> "Sketch":
        """Raises ValueError for anything that `stored` would not have written."""
        try:
            found = json.loads(text)
            dots = tuple(
                Dot(str(d["alias"]), float(d["x"]), float(d["y"]), int(d["card"]), bool(d["hidden"]))
                for d in found["dots"]
            )
            sketch = cls(found["topic"], dots, frozenset((int(a), int(b)) for a, b in found["links"]))
            valid = found["format"] == FORMAT and len(dots) <= MOST_DOTS
            valid &= all(UNKNOWN <= dot.card < len(sketch.answers) for dot in dots) and bool(sketch.answers)
        except (KeyError, TypeError) as error:
            raise ValueError("not a stored drawing") from error
        if not valid or not all(0 <= a < b < len(dots) for a, b in sketch.links):
            raise ValueError("not a stored drawing")
        return sketch
