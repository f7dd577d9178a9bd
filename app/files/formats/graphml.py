"""GraphML: keys with defaults, nested graphs, several graphs, and yEd's labels."""

import io
from dataclasses import dataclass, field

from ....kernels.steps import Steps
from ..limits import Refused
from ..tables import File
from .graph import Graph
from .markup import Listener, stream


@dataclass
class _Item:
    """A node or an edge that is still open."""

    attributes: dict[str, str]
    values: dict[str, str] = field(default_factory=dict)
    group: bool = False


class _GraphML(Listener):
    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self.graph = graph
        self.titles: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.key: dict[str, str] = {}
        self.items: list[_Item] = []
        self.directed: list[bool] = []
        self.title = ""
        #: The text of the value that is open. `None` if there is none, or if it holds a drawing's own elements.
        self.parts: list[str] | None = None
        self.text = lambda text: None if self.parts is None else self.parts.append(text)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        # yEd writes a label's place inside the label, after its text.
        if self.parts is not None and self.path[-1] == "NodeLabel":
            self._keep("NodeLabel", "".join(self.parts))
        self.parts = None
        if name == "data":
            key = attributes.get("key", "")
            self.title, self.parts = self.titles.get(key, key), []
        elif "data" in self.path:
            if name == "NodeLabel":
                self.title, self.parts = "label", []
        elif name in ("node", "edge"):
            self.items.append(_Item(attributes))
        elif name == "graph":
            self.directed.append(attributes.get("edgedefault") != "undirected")
            if self.items:
                self.items[-1].group = True
            else:
                self.graph.begin()
        elif name == "key":
            self.key, key = attributes, attributes.get("id", "")
            self.titles[key] = "" if "yfiles.type" in attributes else attributes.get("attr.name", key)
        elif name == "default":
            self.title, self.parts = self.titles.get(self.key.get("id", ""), ""), []
        elif name == "hyperedge":
            raise Refused("hyperedge", file=self.graph.file)

    def _keep(self, name: str, value: str) -> None:
        if name == "default":
            for kind, defaults in self.defaults.items():
                if self.key.get("for", "all") in (kind, "all") and len(defaults) < 1000:
                    defaults[self.title] = value
        elif name == "NodeLabel" and self.items:
            self.items[-1].values.setdefault(self.title, value)
        elif self.items and self.path[-1] in ("node", "edge"):
            self.items[-1].values[self.title] = value

    def end(self, name: str) -> None:
        if self.parts is not None:
            value, self.parts = "".join(self.parts), None
            if self.title:
                self._keep(name, value)
        elif "data" in self.path:
            return
        elif name == "graph":
            self.directed.pop()
        elif name in ("node", "edge"):
            item = self.items.pop()
            said, values = item.attributes.get, self.defaults[name] | item.values
            if name == "node":
                self.graph.add_node(said("id", ""), values, item.group)
            else:
                directed = said("directed") in ("true", "1") if said("directed") else all(self.directed[-1:])
                self.graph.add_link(said("source", ""), said("target", ""), directed, values)


def read_graphml(file: File, graph: Graph) -> Steps[None]:
    return stream(file.name, io.BytesIO(file.data), len(file.data), _GraphML(graph))
