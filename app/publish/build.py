"""Builds the whole site, and writes it to a folder."""

import logging
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from .downloads import say
from .site import Site

#: The modules beside this one whose `render(site)` returns files by path.
PARTS = ("story", "classroom", "check")

log = logging.getLogger(__name__)


def build(url: str = "", parts: Collection[str] = PARTS) -> dict[str, bytes]:
    """Every file of the site, by its path."""
    site = Site(url)
    for part in parts:
        log.info(say("rendering", name=part))
        for path, data in import_module(f".{part}", __package__).render(site).items():
            site.files[path] = data.encode() if isinstance(data, str) else data
    return site.files


def write(files: dict[str, bytes], folder: Path) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
