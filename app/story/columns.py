"""Columns tell too: how well one column guesses, and who falls on each side of it."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from ...kernels.attackers.column import high_side
from .. import german
from ..ui import charts
from ..ui.charts import percent
from ..ui.markup import join, tag
from ..ui.prebuilt import Prebuilt
from ..ui.words import words
from . import marks

say = words("story")


def column_label(name: str) -> Markup:
    return say(f"choices.keep.options.{name}")


def _side_names(values: np.ndarray) -> tuple[Markup, Markup]:
    if values.min() == 0 and values.max() == 1:
        return say("columns.side.no"), say("columns.side.yes")
    edge = charts.number((values.min() + values.max()) // 2, 0)
    return say("columns.side.low", edge=edge), say("columns.side.high", edge=edge)


class Columns(Prebuilt):
    slug = "columns"
    ahead = ("column",)
    uses = ("split", "reveal", "column")

    def draw(self) -> Mapping[str, Markup]:
        number, reveal, name = self.choices.split, self.choices.reveal, self.choices.column
        network, label = german.network(), column_label(name)
        split, _ = german.setting(number, reveal)
        score = german.score(name, number, reveal)
        index = network.names.index(name)
        high = high_side(network.columns[:, index])

        sides, rows = [], []
        for side, title in reversed(list(enumerate(_side_names(network.values[:, index])))):
            people = split.private[high[split.private] == side]
            men, women = np.bincount(network.secret[people], minlength=2).tolist()
            guess = say(f"answer.{marks.GROUPS[score.guesses[np.argmax(high == side)]]}")
            heading = say(
                "columns.heading", side=title, men=say.count("men", men), women=say.count("women", women), guess=guess
            )
            crowd = Markup('<i class="woman"></i>' * women + "<i></i>" * men)
            sides.append(join(tag("p", heading, class_="group"), tag("div", crowd, class_="crowd")))
            rows.append((title, men, women, guess))

        kind = "same" if np.ptp(score.guesses) == 0 else "better" if score.accuracy > score.base_rate else "worse"
        found = ((column_label(n), charts.number(r, 3, signed=True)) for n, r in german.telling_columns().items())
        return {
            "says": say(
                f"columns.says.{kind}", column=label, score=percent(score.accuracy), base=percent(score.base_rate)
            ),
            "sides": join(tag("h4", label), sides),
            "scores": marks.score_bars(say("columns.alone"), score, name, reveal),
            "data": charts.folded(
                charts.table(say.plain("columns.sides_caption"), [label, *say["columns.sides_head"]], rows),
                charts.table(say.plain("columns.caption"), say["columns.head"], found),
            ),
            "source": marks.setting_line(number, reveal),
        }
