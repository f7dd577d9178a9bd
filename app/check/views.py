"""How the page shows what was read and what was found."""

import numpy as np
from markupsafe import Markup

from ...kernels.network import UNKNOWN
from ...kernels.teaching.layout import layout
from ..files.encoding import Encoded
from ..ui import charts
from ..ui.charts import percent
from ..ui.markup import join, tag
from . import report as reports
from .report import SMALLEST_GROUP, Report, said

MOST_DRAWN, MOST_LINKS_DRAWN = 150, 1500
#: A shape for each of the largest groups, so that color is not the only cue.
SHAPES = (
    "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0",
    "M-8-8h16v16h-16z",
    "M0-11L11 8H-11z",
    "M0-11L11 0L0 11L-11 0z",
    "M0 11L11-8H-11z",
)
OTHER = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"


def drawing(encoded: Encoded) -> Markup:
    """A small network, with no names."""
    network = encoded.case.network
    if network.people > MOST_DRAWN or network.links.count > MOST_LINKS_DRAWN:
        return tag("p", said("not_drawn", people=MOST_DRAWN, links=f"{MOST_LINKS_DRAWN:,}"), class_="small")
    sizes = np.bincount(network.secret[network.secret != UNKNOWN])
    largest = [
        code for code in np.argsort(-sizes, kind="stable")[: len(SHAPES)].tolist() if sizes[code] >= SMALLEST_GROUP
    ]

    def mark(code: int, x: int = 0, y: int = 0) -> Markup:
        place = largest.index(code) if code in largest else None
        return tag(
            "path", d=OTHER if place is None else SHAPES[place], class_=f"group{place}", transform=f"translate({x} {y})"
        )

    places = layout(network.links, 800, 560, 40).tolist()
    lines = "".join(
        "M{} {}L{} {}".format(*places[one], *places[other]) for one, other in zip(*network.links.pairs(), strict=True)
    )
    dots = (mark(code, *place) for code, place in zip(network.secret.tolist(), places, strict=True))
    picture = tag(
        "svg",
        tag("path", d=lines, class_="links"),
        dots,
        viewBox="0 0 800 560",
        role="img",
        aria_label=said.plain("drawing"),
    )
    entries = [(code, encoded.values[code]) for code in largest]
    if sizes[largest].sum() < network.people:
        entries.append((UNKNOWN, said("others")))
    key = (
        tag("li", tag("svg", mark(code), viewBox="-12 -12 24 24", aria_hidden="true"), label) for code, label in entries
    )
    return tag("div", picture, tag("ul", key, class_="key"), class_="drawn")


def verdict(report: Report) -> Markup:
    if report["verdict"] is None:
        return Markup()
    return tag(
        "div",
        tag("h3", reports.verdict_title(report)),
        tag("p", reports.verdict_reason(report)),
        None if report["complete"] else tag("p", said("so_far"), class_="small"),
        class_=f"verdict {report['verdict']}",
    )


def details(report: Report) -> Markup:
    blocks, table = [], []
    for key, rows in reports.sections(report).items():
        bars = (
            charts.bar(label, right, "muted" if base is None else "exposed", against=base)
            for label, right, base in rows
        )
        attack = said(f"attacks.{report['strongest']}")
        blocks.append(
            tag(
                "div",
                tag("h4", said(f"sections.{key}.title")),
                tag("p", said(f"sections.{key}.note", attack=attack), class_="small"),
                charts.bars(bars),
            )
        )
        table += [
            (
                join(said(f"sections.{key}.title"), ": ", label),
                percent(right, 2),
                "" if base is None else percent(base, 2),
            )
            for label, right, base in rows
        ]
    return join(
        tag("div", blocks, class_="pair"),
        tag("p", reports.unused_sentence(report), class_="small"),
        charts.folded(charts.table(said.plain("caption"), said["head"], table)),
        charts.source(
            "live",
            said("source", people=f"{report['people']:,}", links=f"{report['links']:,}", reveal=report["reveal"]),
        ),
    )
