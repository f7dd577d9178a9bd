"""Renders the story: the chapters of content/story, with the figures of static/templates/story_figures.html."""

import re
from functools import cache
from typing import Any

from ...publish.cache import PACKAGE
from ...publish.prose import render_prose
from ...publish.site import Site
from ...ui import charts
from ...ui.controls import Controls
from ...ui.markup import tag
from ...ui.words import words
from .. import marks, train_views
from ..page import PAGE
from . import defend, inside, opening, strangers
from . import figures as story_figures
from .diagram import diagram
from .facts import gather
from .paper import paper_chart
from .preview import preview

say = words("story_page")


def render(site: Site) -> dict[str, str | bytes]:
    facts = gather(site)
    texts = {
        path.stem.partition("-")[2]: path.read_text(encoding="utf-8")
        for path in sorted(PACKAGE.glob("content/story/*.md"))
    }
    titles = {name: found[1] for name, text in texts.items() if (found := re.match(r"## (.*)", text))}

    def chapters(figures: Any) -> list[str]:
        return [
            tag("section", render_prose(text, facts, lambda key: getattr(figures, key)()), id=name)
            for name, text in texts.items()
        ]

    page = site.page(
        "story.html",
        "index.html",
        page=PAGE,
        css=[
            *("story.css", "story_figures.css", "club.css"),
            *("story_opening.css", "story_strangers.css", "story_inside.css", "story_defend.css"),
        ],
        js=["story.js", "opening.js"],
        title=words("common").plain("title"),
        description=say.plain("description"),
        chapters=chapters,
        titles=titles,
        facts=facts,
        say=say,
        controls=Controls(PAGE.choices, words("story").under("choices")),
        charts=charts,
        marks=marks,
        fixed=story_figures,
        own_controls=cache(lambda name: Controls(PAGE.choices, words(name).under("choices"))),
        inside_figure=inside,
        opening_figure=opening,
        strangers_figure=strangers,
        defend_figures=defend,
        train_views=train_views,
        diagram_picture=diagram(),
        paper_chart=paper_chart(),
    )
    return {"index.html": page, "preview.png": preview()}
