"""From one or two files to one network, with an account of every row that was set aside."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from ...kernels.network import Links
from ...kernels.steps import Progress, Steps
from .cells import in_order, loose, quoted
from .graph_file import graph_kind, read_graph
from .limits import MEGABYTE, Limits, Refused
from .link_list import LinkList, read_link_list
from .notes import Note, Notes
from .people_table import People, find_people, read_sheet
from .tables import MARKS, File


@dataclass(frozen=True, eq=False)
class Reading:
    """People are sorted by id, so the order of a file's rows changes no result."""

    links: Links
    columns: dict[str, list[str]]
    notes: list[Note]
    #: The file that the columns came from, or `None` if there was only a list of links.
    table: str | None
    has_header: bool = True
    id_column: str | None = None
    #: Each person's id as written, and their row among the people of the file, from 0.
    ids: Sequence[str] = ()
    rows: Sequence[int] = ()
    #: The names of the files that were read.
    files: tuple[str, ...] = ()
    #: The options that would read the files this way again.
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def listed(self) -> np.ndarray:
        """Whether each person is in the table."""
        return np.ones(self.links.people, dtype=bool)

    @property
    def outside(self) -> int:
        """How many people the links name and the table lacks."""
        return int(np.count_nonzero(~self.listed))


def _rows_of(names: list[str], links: LinkList, people: People) -> np.ndarray:
    """The person behind each name, or −1. An exact spelling wins, so 7 and 007 can be two people."""
    exact = {name: row for row, name in enumerate(people.ids)}
    alike: dict[str | Decimal, list[int]] = defaultdict(list)
    if not all(name in exact for name in names):
        for row, name in enumerate(people.ids):
            alike[loose(name)].append(row)
    rows = []
    for index, name in enumerate(names):
        found = [exact[name]] if name in exact else alike.get(loose(name), [-1])
        if len(found) > 1:
            line = links.lines[np.argmax((links.source == index) | (links.target == index))]
            one, other = (quoted(people.ids[row]) for row in found[:2])
            raise Refused("ambiguous", file=links.file, line=line, name=quoted(name), one=one, other=other)
        rows.append(found[0])
    return np.array(rows, dtype=np.intp)


def _joined(links: LinkList, names: list[str], people: People, order: list[int], limits: Limits) -> tuple[Links, Notes]:
    notes, lines = links.notes.copy(), links.lines
    rows = _rows_of(names, links, people)
    source, target = rows[links.source], rows[links.target]
    stranger = (source < 0) | (target < 0)
    above = (lines > 0) & (lines <= links.header_line) & stranger
    notes.add("title", lines[above & (lines < links.header_line)])
    notes.add("header", lines[above & (lines == links.header_line)])
    comment = stranger & ~above & np.array([name.startswith(MARKS) for name in names])[links.source]
    notes.add("comment", lines[comment])
    notes.add("stranger", lines[stranger & ~above & ~comment])
    notes.add("self", lines[~stranger & (source == target)])
    respelled = np.array([row >= 0 and people.ids[row] != name for row, name in zip(rows.tolist(), names, strict=True)])
    notes.add("respelled", lines[~stranger & (respelled[links.source] | respelled[links.target])])

    kept = ~stranger & (source != target)
    if not kept.any():
        raise Refused("nothing_left", links=links.file, file=people.file)
    source, target, lines = source[kept].astype(np.int64), target[kept].astype(np.int64), lines[kept]
    _, first = np.unique(np.minimum(source, target) * len(people.ids) + np.maximum(source, target), return_index=True)
    limits.enforce("links", len(first), links.file)
    notes.add("repeat", np.delete(lines, first))

    rank = np.argsort(order)
    return Links.between(len(people.ids), rank[source[first]], rank[target[first]]), notes


def _people_named_by(links: LinkList) -> People:
    """With no table, the people are whoever the links name."""
    below = links.lines > links.header_line
    named = np.unique(np.concatenate([links.source[below], links.target[below]]))
    return People(
        links.file, [links.names[index] for index in named], [0] * len(named), {}, None, True, Notes("people")
    )


def check_size(name: str, size: int, limits: Limits) -> None:
    limits.enforce("megabytes", size / MEGABYTE, name)


def read(link_file: File, people_file: File | None, limits: Limits) -> Steps[Reading]:
    """Raises `Refused`. With a graph file and a table, the table's columns are the ones used."""
    if kind := graph_kind(link_file):
        yield Progress("graph", 0, 1)
        links, people = read_graph(link_file, kind, limits)
    else:
        links = yield from read_link_list(link_file, limits)
        people = _people_named_by(links)
    names = links.names

    if people_file is not None:
        if graph_kind(people_file):
            raise Refused("graph_as_table", file=people_file.name)
        sheet = yield from read_sheet(people_file, limits)
        if links.labels:
            cells = {cell for _, row in sheet.rows for cell in row}
            firsts = {row[0] for _, row in sheet.rows}
            names = max(
                names, links.labels, key=lambda some: (len(firsts.intersection(some)), len(cells.intersection(some)))
            )
        people = yield from find_people(sheet, links, names, limits)
    limits.enforce("people", len(people.ids), people.file)

    yield Progress("joining", 0, 1)
    order = in_order(people.ids)
    joined, notes = _joined(links, names, people, order, limits)
    columns = {title: [cells[row] for row in order] for title, cells in people.columns.items()}
    table = people.file if people_file or kind else None
    ids, files = [people.ids[row] for row in order], tuple(file.name for file in (link_file, people_file) if file)
    notes = [*notes.all(), *people.notes.all()]
    return Reading(joined, columns, notes, table, people.has_header, people.id_column, ids, order, files)
