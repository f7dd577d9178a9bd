"""The story's figures that need no Python in the browser, and the first states that are too slow to wait for."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from ....kernels.splits import DEFAULT_REVEAL, REVEALS, SPLITS
from ... import german
from ...ui import charts
from ...ui.charts import number, percent
from ...ui.markup import join, tag
from ...ui.words import words
from .. import marks, train_views
from ..columns import column_label
from ..quoted import paper_figure
from ..run_log import Order, Record

story, say = words("story"), words("story_page")
Facts = Mapping[str, Any]


def only_when(name: str, value: object, default: object, *children: object) -> Markup:
    return tag("div", children, data_when=f"{name}={value}", hidden=value != default)


def leak() -> Markup:
    plane = charts.Plane(
        charts.Axis(5, 95, range(10, 91, 20), say.plain("leak.x"), "{}%"),
        charts.Axis(60, 100, range(60, 101, 10), say.plain("leak.y"), "{}%"),
    )
    vote, common = ({reveal: german.over_splits(name, reveal)[0] for reveal in REVEALS} for name in ("vote", "common"))
    drawn = [
        charts.line((plane.at(*point) for point in vote.items()), "exposed"),
        charts.line((plane.at(*point) for point in common.items()), "dashed"),
        charts.note(story("choices.attack.options.vote"), *plane.at(70, vote[70]), "below exposed"),
        charts.note(story("common"), *plane.at(66, common[65]), "below"),
        *(only_when("reveal", r, DEFAULT_REVEAL, charts.dot("exposed", *plane.at(r, vote[r]))) for r in REVEALS),
    ]
    sentences = (
        only_when(
            "reveal", r, DEFAULT_REVEAL, say("leak.says", reveal=r, vote=percent(vote[r]), common=percent(common[r]))
        )
        for r in REVEALS
    )
    rows = ((f"{reveal}%", number(vote[reveal]), number(common[reveal])) for reveal in REVEALS)
    return join(
        plane.draw(drawn, label=say.plain("leak.label")),
        tag("div", sentences, class_="says", aria_live="polite"),
        charts.folded(charts.table(say.plain("leak.title"), say["leak.head"], rows)),
        charts.source("build", say("leak.source")),
    )


def column_bars() -> Markup:
    """A radio button for each telling column, drawn as a signed bar."""
    found = german.telling_columns()
    low, high = min(found.values()), max(found.values())
    axis = charts.Axis(low, high)
    rows = (
        tag(
            "label",
            tag("input", type="radio", name="column", value=name, data_choice="column", checked=value == low),
            tag(
                "span",
                tag("span", column_label(name)),
                tag("span", charts.stretch((axis.place(0), axis.place(value)), "signed"), class_="lane"),
                tag("b", number(value, 2, signed=True)),
            ),
        )
        for name, value in found.items()
    )
    ends = tag("p", tag("span", say("columns.men")), tag("span", say("columns.women")), class_="ends")
    legend = tag("legend", say("columns.legend"))
    return tag(
        "fieldset", legend, ends, tag("div", rows), class_="control signed-bars", style=f"--zero:{axis.place(0)}%"
    )


def first_runs(facts: Facts, model: str, view: Any) -> Markup:
    """The build's run of `model` in whichever split is chosen."""
    return join(
        only_when("split", split, 1, view(Record.of(Order("german", model, split, DEFAULT_REVEAL), run)))
        for split, run in zip(SPLITS, facts["runs"][model], strict=True)
    )


def reproduce(facts: Facts) -> Markup:
    models = facts["models"]
    quoted = [
        paper_figure(table, model, "german")
        for table, model in (("attack", "GCN"), ("attack", "DP-GCN"), ("task", "DP-GCN"))
    ]
    sources = {"paper": quoted} | {
        name: [models[plain]["attack"], models[defended]["attack"], models[defended]["credit"]]
        for name, plain, defended in (("ours", "plain", "dpgcn"), ("authors", "authors_plain", "authors_dpgcn"))
    }
    axis, base = charts.Axis(65, 100, range(70, 101, 10), say.plain("reproduce.axis")), facts["attacks"]["common"].mean
    strips = []
    for name, ((before, _), (after, _), _) in sources.items():
        ends = axis.place(before), axis.place(after)
        drawn = charts.stretch(ends, "span"), charts.dot("hollow", ends[0]), charts.dot("exposed", ends[1])
        strips.append(
            (
                say(f"reproduce.{name}"),
                f"{number(before)} → {number(after)}",
                (charts.dot("tick", axis.place(base)), drawn),
            )
        )
    changes = {name: number(after[0] - before[0], signed=True) for name, (before, after, _) in sources.items()}
    rows = (
        (say(f"reproduce.{name}"), *(marks.mean_sd_text(mean, sd, 2) for mean, sd in figures))
        for name, figures in sources.items()
    )
    return join(
        charts.key(
            [("hollow", say("reproduce.without")), ("exposed", say("reproduce.with")), ("tick", story("common"))]
        ),
        charts.strips(axis, strips, label=say.plain("reproduce.title")),
        tag("p", say("reproduce.says", **changes, base=percent(base)), class_="says"),
        charts.folded(charts.table(say.plain("reproduce.caption"), say["reproduce.head"], rows)),
        ten_splits(),
    )


def ten_splits() -> Markup:
    return charts.source("build", say("ten_splits", reveal=DEFAULT_REVEAL))


def model_table(facts: Facts) -> Markup:
    names = train_views.say["models"] | {"authors_plain": say.plain("models.authors_plain")}
    rows = (
        (names[model], *(marks.mean_sd_text(mean, sd, 2) for mean, sd in row.values()))
        for model, row in facts["models"].items()
    )
    return join(charts.table(say.plain("models.caption"), say["models.head"], rows), ten_splits())
