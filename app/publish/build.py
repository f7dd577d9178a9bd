"""Builds the whole site."""

import json
import logging
import re
from collections.abc import Collection
from importlib import import_module

from .cache import digest
from .downloads import say
from .site import Site, static_text

#: The modules whose `render(site)` returns files by path.
PARTS = {"story": "..story.build", "classroom": "..classroom.build", "check": "..check.build", "licenses": ".licenses"}
SMALL_ASSET = re.compile(rb"assets/[\w.-]+\.(?:svg|woff2)")

log = logging.getLogger(__name__)


def _service_worker(site: Site, edition: str) -> bytes:
    pages = [path for path in site.files if path.endswith(".html") and site.edition_of(path) == edition]
    named = {found.decode() for path in pages for found in SMALL_ASSET.findall(site.files[path])}
    shell = sorted([*pages, *named])
    constants = {
        "ROOT": "../" * edition.count("/"),
        "VERSION": digest(*(site.files[path] for path in shell)),
        "SHELL": [path.removesuffix("index.html") for path in shell],
        "RUNTIME": sorted(path for path in site.files if path.endswith(".bin")),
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
    for edition in site.editions:
        site.files[f"{edition}offline.js"] = _service_worker(site, edition)
    return dict(sorted(site.files.items(), key=lambda item: not item[0].startswith("assets/")))
