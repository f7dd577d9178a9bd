"""How attempts at a defense are shown: the verdict, the attackers, and the chart that holds them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ...kernels.attempts import GOAL_CREDIT, GOAL_LEAK, Attempt, strongest
from ...kernels.measures import Score, mean_sd
from .. import german
from ..ui import charts
from ..ui.charts import number, percent
from ..ui.markup import join, tag
from ..ui.words import words
from . import marks
from .run_log import Figures

story = words("story")
say = words("defend")

PLANE = charts.Plane(
    charts.Axis(0.45, 1, (0.5, 0.6, 0.7, 0.8, 0.9, 1), say.plain("chart.x"), "{:.1f}"),
    charts.Axis(0.42, 0.8, (0.5, 0.6, 0.7, 0.8), say.plain("chart.y"), "{:.1f}"),
)


@dataclass(frozen=True)
class Plan:
    """What is released. `keep` counts only when `columns` is "custom"; with no `split`, it is all ten."""

    columns: str
    links: str
    split: int | None
    reveal: int
    keep: tuple[str, ...] = ()

    def name(self) -> Markup:
        columns = say.count("custom", len(self.keep)) if self.columns == "custom" else say(f"columns.{self.columns}")
        return join(columns, ", ", say(f"links.{self.links}"))

    def where(self) -> Markup:
        return say("where.one" if self.split else "where.ten", split=self.split, reveal=self.reveal)


def _mean(scores: Sequence[Score]) -> Figures:
    return Figures(*(mean_sd(getattr(score, name) for score in scores)[0] for name in ("accuracy", "base_rate", "auc")))


@dataclass(frozen=True)
class Outcome:
    """The figures of a plan, as means if it ran on all ten splits. An AUC above `edge` is a leak."""

    plan: Plan
    attacks: Mapping[str, Figures]
    strongest: str
    credit: Figures
    edge: float

    @classmethod
    def of(cls, plan: Plan, attempts: Sequence[Attempt]) -> "Outcome":
        attacks = {name: _mean([each.attacks[name] for each in attempts]) for name in attempts[0].attacks}
        edge = attempts[0].chance_band[1] if plan.split else GOAL_LEAK
        return cls(plan, attacks, strongest(attempts), _mean([each.credit for each in attempts]), edge)

    @property
    def leak(self) -> Figures:
        return self.attacks[self.strongest]


def verdict(outcome: Outcome) -> Markup:
    """The strongest attacker's result, and what it teaches."""
    leak, attacks, edge = outcome.leak, outcome.attacks, outcome.edge
    scope = "one" if outcome.plan.split else "ten"
    figures = {"auc": number(leak.auc, 2), "edge": number(edge, 2), "credit": number(outcome.credit.auc, 2)}
    figures |= {"score": percent(leak.accuracy), "base": percent(leak.base_rate), "goal": number(GOAL_CREDIT, 2)}
    if leak.auc > edge:
        by_columns = max(attacks["column"].auc, attacks["line"].auc)
        # Whichever route alone comes near the strongest attacker is the one to blame.
        near = edge + (leak.auc - edge) / 2
        route = {(True, True): "both", (True, False): "links", (False, True): "columns", (False, False): "mixed"}
        lesson = route[attacks["vote"].auc > near, by_columns > near]
        keys = [f"leaks.{lesson}", f"strongest.{scope}", *["hidden"] * (leak.accuracy < leak.base_rate + 3)]
    else:
        keys = [
            "not_found",
            f"strongest.{scope}",
            f"useful.{scope}" if outcome.credit.auc >= GOAL_CREDIT else "useless",
        ]
    attacker = say(f"attackers.{outcome.strongest}")
    return Markup(" ").join(say(f"says.{key}", attacker=attacker, **figures) for key in keys)


def attackers(outcome: Outcome) -> Markup:
    """Each attacker's AUC, with the stretch that counts as no leak."""
    axis = charts.Axis(0.4, 1, (0.5, 0.75, 1), say.plain("auc_axis"))
    band = charts.stretch((axis.place(1 - outcome.edge), axis.place(outcome.edge)), "band")
    rows = (
        (
            join(say(f"attackers.{name}"), " ", tag("small", say("right", score=percent(figures.accuracy)))),
            number(figures.auc, 2),
            (band, charts.dot("exposed" if figures.auc > outcome.edge else "missed hollow", axis.place(figures.auc))),
        )
        for name, figures in outcome.attacks.items()
    )
    note = say("band.one" if outcome.plan.split else "band.ten", base=percent(outcome.leak.base_rate))
    heading = tag("h4", outcome.plan.name()), tag("p", outcome.plan.where(), class_="small")
    return join(heading, charts.strips(axis, rows, label=say.plain("attackers_label")), tag("p", note, class_="small"))


def exposed(outcome: Outcome, attempt: Attempt, split: int) -> Markup:
    """Whom the strongest attacker gets right, in one split."""
    private = german.setting(split, outcome.plan.reveal)[0].private
    title = say("exposed", attacker=say(f"attackers.{outcome.strongest}"), split=split)
    return join(tag("h4", title), marks.squares(attempt.attacks[outcome.strongest].guesses, private))


def chart_marks(outcomes: Sequence[Outcome]) -> Markup:
    """A numbered mark for each attempt: round for one split, and square for the mean of ten."""
    return join(
        tag(
            "b",
            place,
            class_=f"pin{' square' * (not outcome.plan.split)}{' latest' * (place == len(outcomes))}",
            style="left:{:g}%;top:{:g}%".format(*PLANE.at(outcome.leak.auc, outcome.credit.auc)),
        )
        for place, outcome in enumerate(outcomes, 1)
    )


def outcome_table(caption: str, outcomes: Mapping[Markup, Outcome]) -> Markup:
    rows = (
        (
            name,
            join(number(outcome.leak.auc, 2), tag("small", say(f"attackers.{outcome.strongest}"))),
            join(number(outcome.leak.accuracy), tag("small", number(outcome.leak.base_rate))),
            number(outcome.credit.auc, 2),
        )
        for name, outcome in outcomes.items()
    )
    return charts.table(caption, say["history.head"], rows)


def numbers(outcome: Outcome) -> Markup:
    scores = {**outcome.attacks, "credit": outcome.credit}
    rows = (
        (say(f"attackers.{n}"), number(f.auc, 3), number(f.accuracy, 2), number(f.base_rate, 2))
        for n, f in scores.items()
    )
    return charts.folded(charts.table(outcome.plan.name().striptags(), say["numbers_head"], rows))
