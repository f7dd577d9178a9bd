"""Renders check/, with the example's two files beside it."""

from ...kernels import leak
from ..files.limits import IN_BROWSER, IN_COMMAND, MEGABYTE, MOST_COLUMNS, MOST_VALUES
from ..publish.cache import PACKAGE
from ..publish.prose import render_prose
from ..publish.site import Site
from ..ui.controls import Controls
from ..ui.words import words
from .example import example_files
from .page import PAGE

say = words("check")


def render(site: Site) -> dict[str, str | bytes]:
    facts = {
        "browser": IN_BROWSER,
        "command": IN_COMMAND,
        "columns": MOST_COLUMNS,
        "most_values": MOST_VALUES,
        "leak": leak,
    }
    page = site.page(
        "check.html",
        "check/index.html",
        page=PAGE,
        css=["check.css"],
        title=say.plain("title"),
        description=say.plain("description"),
        say=say,
        controls=Controls(PAGE.choices, say.under("choices")),
        most_bytes=IN_BROWSER.megabytes * MEGABYTE,
        about=render_prose((PACKAGE / "content/check.md").read_text(encoding="utf-8"), facts),
    )
    return {"check/index.html": page, **{f"check/{file.name}": file.data for file in example_files()}}
