"""Builds the whole site."""

import json
import logging
import re
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from .cache import digest
from .downloads import say
from .python_packages import write
from .site import Site, static_text

#: The modules whose `render(site)` returns files by path.
PARTS = {"story": "..story.build", "classroom": "..classroom.build", "check": "..check.build", "licenses": ".licenses"}
HASHED = re.compile(r".+\.[0-9a-f]{16}\.(bin|svg|woff2)")

log = logging.getLogger(__name__)


def _service_worker(site: Site) -> bytes:
    runtime = [file["path"] for file in site.runtime.values()]
    shell = [path for path in sorted(site.files) if path.endswith((".html", ".woff2", ".svg"))]
    constants = {
        "VERSION": digest(*(site.files[path] for path in shell)),
        "SHELL": [path.removesuffix("index.html") for path in shell],
        "RUNTIME": runtime,
    }
    lines = (f"const {name} = {json.dumps(value)};\n" for name, value in constants.items())
    return ("".join(lines) + static_text("js/offline.js")).encode()


def build(url: str = "", parts: Collection[str] = PARTS) -> dict[str, bytes]:
    """Every file of the site, by its path. Pages come last, so that a copy in progress never names a missing file."""
    site = Site(url)
    for part in parts:
        log.info(say("rendering", name=part))
        for path, data in import_module(PARTS[part], __package__).render(site).items():
            site.files[path] = data.encode() if isinstance(data, str) else data
    site.files["offline.js"] = _service_worker(site)
    return dict(sorted(site.files.items(), key=lambda item: not item[0].startswith("assets/")))


def replace_site(files: dict[str, bytes], folder: Path) -> None:
    """Write the site, and remove the hashed files of earlier builds. Anything else in the folder stays."""
    write(files, folder)
    for path in (folder / "assets").iterdir():
        if HASHED.fullmatch(path.name) and f"assets/{path.name}" not in files:
            path.unlink()
