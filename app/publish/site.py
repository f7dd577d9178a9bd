"""What the pages of one build share: templates, hashed files and the way to Python."""

import inspect
import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import jinja2
import numpy as np
from markupsafe import Markup

from ..choices import Choices
from ..controls import Controls
from ..markup import tag
from ..page import Page
from ..words import words
from .cache import PACKAGE, digest, files_digest, remembered
from .downloads import npm_files

Result = TypeVar("Result")

STATIC = PACKAGE / "static"
SERIF, SANS = "@fontsource-variable/source-serif-4", "@fontsource-variable/source-sans-3"
FONTS = (
    ("Source Serif 4", SERIF, "latin", "normal"),
    ("Source Serif 4", SERIF, "latin", "italic"),
    ("Source Serif 4", SERIF, "greek", "normal"),
    ("Source Sans 3", SANS, "latin", "normal"),
    ("Source Sans 3", SANS, "greek", "normal"),
)


def static_text(*paths: str) -> str:
    return "\n".join((STATIC / path).read_text(encoding="utf-8") for path in paths)


class Site:
    """The files of a build, by their path in the site. `url` is its public address with a final slash, or empty."""

    def __init__(self, url: str = "") -> None:
        self.url = url and url.rstrip("/") + "/"
        self.files: dict[str, bytes] = {}
        self.templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(STATIC / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    def asset(self, name: str, data: bytes | str) -> str:
        """Add a file whose name changes with its content, so it can be cached for ever. Returns its path."""
        stem, _, suffix = name.rpartition(".")
        path = f"assets/{stem}.{digest(data)}.{suffix}"
        self.files[path] = data.encode() if isinstance(data, str) else data
        return path

    def cached(self, compute: Callable[..., Result], *args: object) -> Result:
        """`compute(*args)`, kept on disk until the kernels, the data, `compute`'s file or the arguments change."""
        sources = [*PACKAGE.glob("kernels/*"), *PACKAGE.glob("content/data/*"), PACKAGE / "app/datasets.py"]
        key = digest(files_digest([*sources, Path(inspect.getfile(compute))]), repr(args), np.__version__)
        return remembered(compute.__name__, key, lambda: compute(*args))

    def page(
        self,
        template: str,
        path: str,
        *,
        page: Page | None = None,
        css: Sequence[str] = (),
        js: Sequence[str] = (),
        title: str,
        description: str,
        **context: Any,
    ) -> str:
        """The HTML for `path`. `css` and `js` name files in static/css and static/js; `page` makes it live."""
        pieces = page.first_pieces() if page else {}

        def slot(name: str, element: str = "div", **attributes: object) -> Markup:
            return tag(element, pieces.get(name), data_slot=name, **attributes)

        styles = static_text(*(f"css/{name}" for name in ("base.css", "figures.css", "status.css", *css)))
        scripts = static_text(*(f"js/{name}" for name in ("bridge.js", *js, "loader.js")))
        common = words("common")
        shared = {
            "root": "../" * (len(PurePosixPath(path).parts) - 1),
            "path": path,
            "url": self.url,
            "title": title,
            "description": description,
            "live": page is not None,
            "schema": (page.choices if page else Choices).schema(),
            "common": common,
            "shared_controls": Controls(Choices, common.under("choices")),
            "slot": slot,
            "icon": self.asset("icon.svg", static_text("icon.svg")),
            "stylesheet": self.asset("page.css", self._font_faces + styles),
            "script": self.asset("page.js", scripts),
        }
        return self.templates.get_template(template).render(shared | context)

    @cached_property
    def _font_faces(self) -> str:
        packages = {name: npm_files(name) for name in (SERIF, SANS)}
        faces = []
        for family, package, subset, style in FONTS:
            name = f"{PurePosixPath(package).name}-{subset}-wght-{style}.woff2"
            file = PurePosixPath(self.asset(name, packages[package][f"files/{name}"])).name
            characters = json.loads(packages[package]["unicode.json"])[subset]
            faces.append(
                f'@font-face {{ font-family: "{family}"; font-style: {style}; font-weight: 200 900; font-display: swap;'
                f' src: url({file}) format("woff2"); unicode-range: {characters}; }}\n'
            )
        return "".join(faces)
