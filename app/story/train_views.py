"""How training runs are shown: one run, ten runs, a forced run, and the table of them all."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from ...kernels.gcn.recipes import DEFAULTS
from ...kernels.measures import mean_sd
from ...kernels.splits import SPLITS
from ...kernels.steps import Progress
from ..ui import charts
from ..ui.charts import number, percent
from ..ui.markup import join, tag
from ..ui.words import words
from .marks import mean_sd_text
from .quoted import paper_figure
from .run_log import Order, Record

story = words("story")
say = story.under("train")

#: Points above the most common answer at which "a little better" and "far better" begin.
LITTLE, FAR = 3, 12
#: Below this, the two parts count as being at right angles.
ORTHOGONAL = 0.01


def model_name(order: Order) -> Markup:
    """The model, with whichever settings are not the usual ones."""
    changed = [
        say(f"setting.{name}", value=f"{value:g}")
        for name, value in vars(order.settings).items()
        if value != getattr(DEFAULTS, name)
    ]
    return join(say(f"models.{order.model}"), changed and Markup(" ({})").format(Markup(", ").join(changed)))


def _where(order: Order, key: str = "where") -> Markup:
    return say(key, data=story(f"choices.data.options.{order.data}"), split=order.split, reveal=order.reveal)


def result(record: Record) -> Markup:
    """The attacker's and the task's accuracy, each against its base rate."""
    rows = (
        charts.bar(
            join(
                say(key), " ", tag("small", say("beside", base=percent(figures.base_rate), auc=number(figures.auc, 2)))
            ),
            figures.accuracy,
            look,
            against=figures.base_rate,
        )
        for key, figures, look in (
            ("attack", record.attack, "exposed"),
            (f"task.{record.order.data}", record.credit, "muted"),
        )
    )
    return join(tag("h4", model_name(record.order)), tag("p", _where(record.order), class_="small"), charts.bars(rows))


def band(record: Record) -> str:
    gain = record.attack.accuracy - record.attack.base_rate
    return "base" if gain < LITTLE else "little" if gain < FAR else "far"


def sentence(record: Record, prediction: str) -> Markup:
    if record.unanimous:
        return story("unanimous")
    order, found = record.order, band(record)
    parts = [
        say(
            f"says.{found}",
            model=model_name(order),
            score=percent(record.attack.accuracy),
            base=percent(record.attack.base_rate),
        )
    ]
    if prediction != "none":
        parts.append(say("predicted.right" if prediction == found else f"predicted.{prediction}"))
    if order.data == "german" and order.model in say["caveat"]:
        parts.append(say(f"caveat.{order.model}"))
    return Markup(" ").join(parts)


def ten_sentence(records: Sequence[Record]) -> Markup:
    attack, credit = (mean_sd(getattr(r, side).accuracy for r in records) for side in ("attack", "credit"))
    base = mean_sd(record.attack.base_rate for record in records)[0]
    figures = {"attack": mean_sd_text(*attack), "credit": mean_sd_text(*credit), "base": percent(base)}
    return say("says.ten", model=model_name(records[0].order), **figures)


def ten(records: Sequence[Record]) -> Markup:
    """A dot for each split so far, beside the base rate and the paper's figure."""
    order = records[0].order
    quoted_model = "GCN" if order.model == "plain" else "DP-GCN"
    low = 10 * int(min(50, *(f.accuracy for r in records for f in (r.attack, r.credit))) // 10)
    axis = charts.Axis(low, 100, range(low, 101, 10), say.plain("ten.axis"))
    rows = []
    for side, table, key, look in (
        ("attack", "attack", "attack", "exposed"),
        ("credit", "task", f"task.{order.data}", "muted"),
    ):
        figures = [getattr(record, side) for record in records]
        mean, sd = mean_sd(f.accuracy for f in figures)
        base, paper = mean_sd(f.base_rate for f in figures)[0], paper_figure(table, quoted_model, order.data)[0]
        dots = [charts.dot(look, axis.place(f.accuracy), 25 + place * 50 / 9) for place, f in enumerate(figures)]
        guides = charts.dot("tick", axis.place(base)), charts.dot("diamond hollow", axis.place(paper))
        name = join(say(key), " ", tag("small", say("ten.beside", base=percent(base), paper=percent(paper))))
        rows.append((name, mean_sd_text(mean, sd) if len(records) == len(SPLITS) else "…", (dots, guides)))
    key = charts.key(
        [
            ("exposed", say("ten.dot")),
            ("tick", story("common")),
            ("diamond hollow", say("ten.paper", model=quoted_model)),
        ]
    )
    heading = tag("h4", model_name(order)), tag("p", _where(order, "ten.where"), class_="small")
    return join(heading, charts.strips(axis, rows, label=say.plain("ten.label")), key)


def forced(record: Record) -> Markup:
    """How much of the overlap is left, and what the attacker still gets."""
    start, end = record.orthogonality_start or 0, record.orthogonality_end or 0
    overlap = join(say("force.overlap"), " ", tag("small", say("force.from", start=number(start, 3))))
    attack = join(say("attack"), " ", tag("small", say("force.beside", base=percent(record.attack.base_rate))))
    rows = (
        charts.bar(overlap, min(100, 100 * end / start), "missed", text=number(end, 3 if end >= 0.001 else 6)),
        charts.bar(attack, record.attack.accuracy, against=record.attack.base_rate),
    )
    return join(tag("h4", model_name(record.order)), tag("p", _where(record.order), class_="small"), charts.bars(rows))


def forced_sentence(record: Record) -> Markup:
    if record.unanimous:
        return story("unanimous")
    reached = "reached" if (record.orthogonality_end or 0) < ORTHOGONAL else "short"
    figures = {"score": percent(record.attack.accuracy), "base": percent(record.attack.base_rate)}
    return join(
        say(f"force.{reached}"), " ", say("force.survives" if band(record) != "base" else "force.fails", **figures)
    )


@lru_cache(maxsize=1024)
def _row(place: int, record: Record) -> Markup:
    order, end = record.order, record.orthogonality_end
    name = join(f"{place}. ", model_name(order), tag("small", _where(order)))
    scores = (join(number(f.accuracy, 2), tag("small", number(f.base_rate, 2))) for f in (record.attack, record.credit))
    return charts.table_row((name, *scores, number(record.credit.auc, 2), "–" if end is None else number(end, 3)))


def history(records: Sequence[Record]) -> Markup:
    """Every run, the newest first."""
    rows = [_row(place, record) for place, record in enumerate(records, 1)]
    return charts.table_of(say.plain("history.caption"), say["history.head"], reversed(rows))


def curve_table(steps: Sequence[Progress]) -> Markup:
    rows = (
        (
            say(f"stage.{s.stage}"),
            s.epoch,
            number(s.loss or 0, 3),
            "–" if s.orthogonality is None else number(s.orthogonality, 3),
        )
        for s in steps
        if s.epoch == 1 or s.epoch % 50 == 0
    )
    return charts.folded(charts.table(say.plain("curves.caption"), say["curves.head"], rows))
