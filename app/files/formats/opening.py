"""From files of any format to a sheet of links and a sheet of people."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from ....kernels.steps import Steps
from ..limits import Limits, Refused
from ..meaning.ids import key_columns
from ..meaning.matching import people_in
from ..notes import Notes
from ..options import Options
from ..sheet import Sheet
from ..tables import File
from .graph import Graph
from .graphs import graph_kind, read_graph
from .text import read_text
from .workbook import count_sheets, is_workbook, read_workbook

T = TypeVar("T")
#: A file, or what the library has made of a DataFrame or of a NetworkX graph.
Source = File | Sheet | Graph


@dataclass(frozen=True, eq=False)
class Sheets:
    links: Sheet
    people: Sheet | None
    #: What a graph's reader set aside, if the people are the graph's own.
    graph_notes: Notes | None = None


def name_of(source: Source) -> str:
    return source.name if isinstance(source, File) else source.file


def holds_people(file: File) -> bool:
    """Whether a file of links may describe its own people, judged without reading it."""
    return count_sheets(file) > 1 if is_workbook(file) else graph_kind(file) is not None


def _remembered(file: File, how: object, work: Callable[[], Steps[T]]) -> Steps[T]:
    if how not in file.opened:
        file.opened.clear()
        file.opened[how] = yield from work()
    return file.opened[how]


def _open(
    source: Source, role: str, options: Options, limits: Limits, taken: str | None = None
) -> Steps[Sheet | Graph]:
    if not isinstance(source, File):
        return source
    part, separator = getattr(options, f"{role}_sheet"), getattr(options, f"{role}_separator")
    if is_workbook(source):
        if (sheet := (yield from read_workbook(source, role, part, taken, limits))) is None:
            raise Refused("empty", file=source.name)
        return sheet
    if kind := graph_kind(source):
        if role == "people":
            raise Refused("graph_as_table", file=source.name)
        return (yield from _remembered(source, part, lambda: read_graph(source, kind, part, limits)))
    return (yield from _remembered(source, separator, lambda: read_text(source, separator, limits)))


def open_sheets(links: Source, people: Source | None, options: Options, limits: Limits) -> Steps[Sheets]:
    """A graph or a workbook may hold the people too. A table that is given takes their place."""
    found, table = (yield from _open(links, "links", options, limits)), None
    if people is not None:
        same = isinstance(links, File) and isinstance(people, File) and links.data == people.data
        taken = found.part if same and len(found.parts) > 1 else None
        table = yield from _open(people, "people", options, limits, taken)
        if isinstance(table, Graph):
            raise Refused("graph_as_table", file=table.file)
    elif isinstance(links, File) and is_workbook(links):
        table = yield from read_workbook(links, "people", options.people_sheet, found.part, limits)
    if isinstance(found, Sheet):
        return Sheets(found, table)
    if table is None:
        names = found.names(set())
        return Sheets(found.links(names), (yield from found.people(names)), found.notes)
    known = set().union(*(people_in(table, key) for key in key_columns(table)))
    return Sheets(found.links(found.names(known)), table)
