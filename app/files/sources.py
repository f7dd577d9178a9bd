"""The library's door: paths, NetworkX graphs and pandas tables, read as the command reads files."""

import os
from pathlib import Path
from typing import Any

from ...kernels.steps import Steps
from .exports import csv_bytes
from .limits import IN_COMMAND, Refused
from .reading import Reading, read
from .tables import File


def _file(source: Any, name: str) -> File:
    if isinstance(source, str | os.PathLike):
        try:
            return File(Path(source).name, Path(source).read_bytes())
        except OSError as error:
            raise Refused("unreadable", file=source, cause=error.strerror) from None
    return File(name, source.to_csv(index=name == "people").encode())


def read_sources(links: Any, people: Any = None, **options: Any) -> Steps[Reading]:
    """Each source is a path, a NetworkX graph or a pandas DataFrame. Raises `Refused`, which is a `ValueError`."""
    table = None if people is None else _file(people, "people")
    if not hasattr(links, "is_directed"):
        return (yield from read(_file(links, "links"), table, IN_COMMAND))
    titles = list({title: None for _, values in links.nodes(data=True) for title in values})
    rows = ([node, *map(values.get, titles)] for node, values in links.nodes(data=True))
    table = table or File("graph", csv_bytes(["id", *titles], rows))
    return (yield from read(File("graph", csv_bytes(["source", "target"], links.edges())), table, IN_COMMAND))
