"""Where a fictional class is drawn. Every pupil has a card of one size, so the picture is the same in any language."""

import math
from dataclasses import dataclass

import numpy as np

from .challenge import Challenge
from .classroom import strangers
from .layout import untangled
from .routes import routes

#: The area for up to `USUAL` pupils. A larger class gets as much for each pupil.
AREA, USUAL = (1000, 500), 28
CARD, CORNER = (82, 44), 14
#: Each card keeps this much floor to itself, and links may pass outside the outermost cards.
PADDING, MARGIN = 10, (16, 10)


@dataclass(frozen=True, eq=False)
class Picture:
    """n × 2 `places`, and `routes` by pair of pupils: of every link, and of those that the challenge may add."""

    area: tuple[int, int]
    places: np.ndarray
    routes: dict[tuple[int, int], np.ndarray]


def make_picture(challenge: Challenge) -> Picture:
    pupils = challenge.pupils
    growth = math.sqrt(max(pupils.links.people / USUAL, 1))
    width, height = (int(side * growth) for side in AREA)
    inner, box = (width - 2 * MARGIN[0], height - 2 * MARGIN[1]), (CARD[0] + PADDING, CARD[1] + PADDING)
    places = untangled(pupils.links, inner, box, strangers(pupils), solid=0.55) + MARGIN
    source, target = pupils.links.pairs()
    links = list(zip(source.tolist(), target.tolist(), strict=True))
    added = [(challenge.pupil, other) for change, other in challenge.others.items() if change.startswith("join")]
    return Picture((width, height), places, routes(links, places, (width, height), CARD, CORNER, added))
