"""GraphML, GML and GEXF files, which NetworkX reads. The browser fetches NetworkX only when one is given."""

import io
import re
import warnings
from typing import Any

import numpy as np

from .cells import quoted, tidy
from .limits import MOST_COLUMNS, Limits, Refused
from .link_list import LinkList
from .notes import Notes
from .people_table import People
from .tables import File

KINDS = {"graphml": "GraphML", "gexf": "GEXF", "gml": "GML"}
NODE = re.compile(rb"<node[\s>]|\bnode\s*\[")
EDGE = re.compile(rb"<edge[\s>]|\bedge\s*\[")


def graph_kind(file: File) -> str | None:
    """Which kind of graph file this is, by its suffix or else by its root element."""
    if file.suffix[1:] in KINDS:
        return file.suffix[1:]
    root = re.search(rb"<(graphml|gexf)[\s>]", file.data[:2000])
    return root[1].decode() if root else None


def _parse(file: File, kind: str) -> Any:
    import networkx as nx

    if kind == "gml":
        # Without this line NetworkX refuses a repeated link, which published files have.
        text = re.sub(r"(?m)^\s*multigraph\s+\d", "", file.text())
        return nx.parse_gml(re.sub(r"(?m)^(\s*graph\s*\[)", r"\1 multigraph 1 ", text, count=1), label="id")
    if b"<!ENTITY" in file.data:
        raise Refused("entities", file=file.name)
    source = io.BytesIO(file.data)
    return nx.read_graphml(source, force_multigraph=True) if kind == "graphml" else nx.read_gexf(source)


def _cell(value: object) -> str:
    return "" if value is None or value != value else tidy(str(value))


def read_graph(file: File, kind: str, limits: Limits) -> tuple[LinkList, People]:
    limits.enforce("people", len(NODE.findall(file.data)), file.name)
    written = len(EDGE.findall(file.data))
    limits.enforce("link_rows", written, file.name)
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = _parse(file, kind)
    except (Refused, MemoryError):
        raise
    except Exception as error:
        # NetworkX raises whatever its parser happens to meet.
        raise Refused("bad_graph", file=file.name, kind=KINDS[kind], cause=quoted(str(error), 160)) from None
    if not graph.number_of_edges():
        raise Refused("no_links", file=file.name)
    limits.enforce("people", len(graph), file.name)

    defaults = graph.graph.get("node_default", {})
    rows = [defaults | attributes for _, attributes in graph.nodes(data=True)]
    titles = list({key: None for row in rows for key, value in row.items() if not isinstance(value, dict | list)})
    if len(titles) > MOST_COLUMNS:
        raise Refused("too_many.columns", file=file.name, most=MOST_COLUMNS)
    columns = {tidy(str(title)): [_cell(row.get(title)) for row in rows] for title in titles}

    ids, number = [_cell(node) for node in graph], {node: index for index, node in enumerate(graph)}
    source, target = np.array([(number[one], number[other]) for one, other in graph.edges()]).T
    labels = next((cells for title, cells in columns.items() if title.casefold() in ("label", "name")), [])
    links = LinkList(file.name, ids, source, target, np.zeros_like(source), Notes("links"), labels=labels)
    return links, People(file.name, ids, [0] * len(ids), columns, "id", True, Notes("people"))
