"""Renders the story: the chapters of content/story, with the figures of static/templates/story_figures.html."""

import re
from typing import Any

from .. import charts
from ..controls import Controls
from ..markup import tag
from ..story import marks, train_views
from ..story.page import PAGE
from ..words import words
from . import story_figures
from .cache import PACKAGE
from .preview import preview
from .prose import render_prose
from .site import Site
from .story_diagram import diagram
from .story_facts import gather
from .story_paper import paper_chart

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
        css=["story.css", "story_figures.css"],
        js=["story.js"],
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
        train_views=train_views,
        diagram_picture=diagram(),
        paper_chart=paper_chart(),
    )
    return {"index.html": page, "preview.png": preview()}
