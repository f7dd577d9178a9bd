"""Removing a direction from the real columns: where the straight-line attacker places everyone."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from markupsafe import Markup

from ...kernels.measures import judge
from ...kernels.paper.directions import DIRECTIONS, theorem_2
from ...kernels.randomness import Stream
from .. import german
from ..ui import charts
from ..ui.charts import percent
from ..ui.demo import Demo
from ..ui.markup import join, tag
from ..ui.words import words
from . import marks

say = words("story").under("direction")

AXIS = charts.Axis(-0.6, 1.6, (-0.5, 0, 0.5, 1, 1.5), say.plain("axis"))
#: A product smaller than this is zero but for rounding.
ROUNDING = 1e-9
LINES = ("probe", "probe_paper_direction", "probe_correlation_direction")


@cache
def _tops() -> np.ndarray:
    """Men above and women below, each scattered within their band so that the dots do not pile up."""
    secret = german.network().secret
    return 130 + 500 * secret + (330 * Stream(0).uniform(len(secret))).astype(int)


def _plot(places: np.ndarray, guesses: np.ndarray, private: np.ndarray, label: str) -> Markup:
    """Places are in thousandths. Everyone who is not scored is a point of one path, which moves much faster."""
    lefts = (1000 * np.clip((places - AXIS.low) / (AXIS.high - AXIS.low), 0, 1)).round().astype(int)
    points, private = np.column_stack([lefts, _tops()]), np.sort(private)
    right = guesses[private] == german.network().secret[private]
    dots = "".join(
        f"<i class={'hit' if hit else 'miss'} style=left:{left / 10}%;top:{top / 10}%></i>"
        for (left, top), hit in zip(points[private].tolist(), right.tolist(), strict=True)
    )
    others = np.delete(points, private, axis=0)
    path = tag("path", d=Markup("M%d %dh.1" * len(others) % tuple(others.ravel().tolist())))
    crowd = tag("svg", path, viewBox="0 0 1000 1000", preserveAspectRatio="none")
    bands = (tag("b", say(group), class_=group) for group in marks.GROUPS)
    sides = tag("div", tag("span", say("guess_man")), tag("span", say("guess_woman")), class_="sides")
    area = tag("div", tag("div", crowd, Markup(dots), class_="swarm"), bands, class_="swarm-area")
    return tag("div", sides, area, charts.x_axis(AXIS), role="img", aria_label=label)


class Direction(Demo):
    slug = "direction"
    uses = ("split", "reveal", "direction", "removed")

    def draw(self) -> Mapping[str, Markup]:
        number, reveal, direction = self.choices.split, self.choices.reveal, self.choices.direction
        split, release = german.setting(number, reveal)
        attack = f"probe_{direction}_direction" if self.choices.removed == "yes" else "probe"
        scores = german.ATTACKS[attack](release)
        score = judge(scores, release, german.network().secret, split.private)

        kind = "flat" if np.ptp(scores[:, 1]) == 0 else "original" if attack == "probe" else "removed"
        name = say(f"names.{direction}")
        sentence = say(f"says.{kind}", direction=name, score=percent(score.accuracy), base=percent(score.base_rate))
        worst = theorem_2(release.columns, DIRECTIONS[direction](release))
        verdict = say(
            f"theorem.{'holds' if worst < ROUNDING else 'fails'}", direction=name, people=f"{release.people:,}"
        )
        detail = tag("span", say("theorem.detail", worst=f"{worst:.0e}".replace("-", "−")), class_="student")
        rows = (
            (say(f"rows.{line}"), charts.number(german.score(line, number, reveal).accuracy, 2))
            for line in (*LINES, "common")
        )
        return {
            "says": sentence,
            "plot": _plot(scores[:, 1], score.guesses, split.private, sentence.striptags()),
            "scores": marks.score_bars(say("line"), score, attack, reveal),
            "theorem": join(verdict, " ", detail),
            "data": charts.folded(
                marks.group_table(score.guesses, split.private), charts.table(say.plain("caption"), say["head"], rows)
            ),
            "source": marks.setting_line(number, reveal),
        }
