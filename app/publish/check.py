"""Renders check/, with the example's two files beside it."""

from ...kernels import leak
from ..check.example import example_files
from ..check.limits import IN_BROWSER, IN_COMMAND, MEGABYTE, MOST_COLUMNS, MOST_VALUES
from ..check.page import PAGE
from ..controls import Controls
from ..words import words
from .cache import PACKAGE
from .prose import render_prose
from .site import Site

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
