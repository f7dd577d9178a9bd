"""Graph files. Each format is streamed into a `Graph`, which then reads as a sheet of links and a sheet of people."""

import re

from ....kernels.steps import Steps
from ..limits import Limits
from ..tables import File
from .gexf import read_gexf
from .gml import read_gml
from .graph import Graph
from .graphml import read_graphml
from .pajek import read_pajek

READERS = {"graphml": read_graphml, "gexf": read_gexf, "gml": read_gml, "pajek": read_pajek}
SUFFIXES = {".graphml": "graphml", ".gexf": "gexf", ".gml": "gml", ".net": "pajek", ".paj": "pajek"}
OPENINGS = {
    "graphml": re.compile(rb"<(?:\w{1,20}:)?graphml[\s>]"),
    "gexf": re.compile(rb"<(?:\w{1,20}:)?gexf[\s>]"),
    "gml": re.compile(rb"(?m)^graph\s*\["),
    "pajek": re.compile(rb"(?im)^(?:\xef\xbb\xbf)?\*vertices[ \t]+\d"),
}


def graph_kind(file: File) -> str | None:
    """Which kind of graph file this is, by how it opens or else by its suffix."""
    start = file.data[:2000]
    return next((kind for kind, opening in OPENINGS.items() if opening.search(start)), SUFFIXES.get(file.suffix))


def read_graph(file: File, kind: str, part: str | None, limits: Limits) -> Steps[Graph]:
    """With no `part`, all the file's graphs together."""
    graph = Graph(file.name, limits, part)
    yield from READERS[kind](file, graph)
    graph.check()
    return graph
