"""A list of links: two names to a row."""

import re
from array import array
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from ...kernels.steps import Progress, Steps
from .cells import heading, is_number, tidy
from .limits import Limits, Refused
from .notes import Notes
from .tables import SPACES, File, Row, Table, filled, is_comment, is_marked, unmarked

#: A header is looked for this far down.
HEAD_ROWS = 50
ROWS_PER_STEP = 4000
END_NAMES = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "trg"),
    ("source", "destination"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("ego", "alter"),
    ("follower", "followee"),
    ("u", "v"),
    ("i", "j"),
)
END_NAME_EXTRAS = re.compile(r"(?:node|user|person|id|name|label)+$|^(?:node|user|person|id)+")
NOT_AN_END = re.compile(r"(?:edge|link|row)(?:id|no)?|index|weight|type|kind|date|time|timestamp|year|count|")


@dataclass(frozen=True, eq=False)
class LinkList:
    """Row k, on `lines[k]` of the file, joins `names[source[k]]` to `names[target[k]]`.

    The rows down to line `header_line` look like a title or a header. They are listed all the same, since only the
    table of people can tell a header such as "user1,user2" from a link. `labels` are other names for the same people.
    """

    file: str
    names: list[str]
    source: np.ndarray
    target: np.ndarray
    lines: np.ndarray
    notes: Notes
    header_line: int = 0
    ends: tuple[str, ...] = ()
    labels: list[str] = field(default_factory=list)

    def uses(self) -> np.ndarray:
        """How often each name is an end, below the header and the first row, which may be an unrecognized header."""
        first = max(int(np.searchsorted(self.lines, self.header_line, side="right")), 1) if self.lines.any() else 0
        count = len(self.names)
        return np.bincount(self.source[first:], minlength=count) + np.bincount(self.target[first:], minlength=count)


def _named_ends(cells: list[str]) -> tuple[int, int] | None:
    """The two columns of a header like "Source, Target" or "FromNodeId ToNodeId"."""
    names = [END_NAME_EXTRAS.sub("", heading(cell)) for cell in cells]
    for one, other in END_NAMES:
        if one in names and other in names:
            return names.index(one), names.index(other)
    return None


def _likely_ends(cells: list[str]) -> tuple[int, int]:
    """For any other header: a pair like "person_1, person_2", or else the first two columns that could be people."""
    names = [heading(cell) for cell in cells]
    for index, name in enumerate(names):
        twin = name[:-1] + {"1": "2", "a": "b"}.get(name[-1:], "?")
        if twin in names:
            return index, names.index(twin)
    possible = [index for index, name in enumerate(names) if not NOT_AN_END.fullmatch(name)]
    return (possible[0], possible[1]) if len(possible) > 1 else (0, 1)


def _find_header(head: list[Row], table: Table) -> tuple[int, list[str], tuple[int, int]]:
    """The header's line (0 if there is none), its cells, and the columns of the two ends."""
    for line, cells in head:
        names = unmarked(cells) if is_marked(cells) else cells
        if is_marked(cells) and filled(names) != table.width:
            continue
        if table.separator == SPACES and len(names) == table.width - 1:
            # R writes no name above its row numbers.
            names = ["", *names]
        if (ends := _named_ends(names)) and (table.separator != SPACES or len(names) <= table.width + 1):
            return line, names, ends
    full = [(line, cells) for line, cells in head if not is_marked(cells) and filled(cells) > 1]
    full = [(line, cells) for line, cells in full if len(cells) == table.width] or full
    if not full:
        return 0, [], (0, 1)
    line, cells = full[0]
    below = {tidy(cell) for _, row in full[1:] for cell in row}
    if not cells[0].strip() and len(cells) > 3 and [row[0] for _, row in full[1:4]] == cells[1:4]:
        raise Refused("matrix", file=table.name)
    if any(is_number(tidy(cell)) or tidy(cell) in below - {""} for cell in cells):
        return line - 1, [], (0, 1)
    return line, cells, _likely_ends(cells)


class _Numbering(dict[str, int]):
    """The number of the name in a raw cell, or −1 if it is empty. Each spelling is tidied once."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}

    def __missing__(self, cell: str) -> int:
        name = tidy(cell)
        self[cell] = self.names.setdefault(name, len(self.names)) if name else -1
        return self[cell]


def read_link_list(file: File, limits: Limits) -> Steps[LinkList]:
    total = file.lines
    limits.enforce("link_rows", total, file.name)
    notes = Notes("links")
    table = Table(file, notes)
    rows = table.rows()
    head = list(islice(rows, HEAD_ROWS))
    header_line, header, (one, other) = _find_header(head, table)
    last, width = max(one, other), max(len(header), table.width)
    # With spaces between cells, a short row is as doubtful as a long one: which space is inside a name?
    exact = table.separator == SPACES and not header

    number = _Numbering()
    source, target, lines = array("i"), array("i"), array("i")
    for count, (line, cells) in enumerate(chain(head, rows), start=1):
        if count % ROWS_PER_STEP == 0:
            if len(number.names) > 2 * limits.people:
                raise limits.refusal("people", file.name)
            yield Progress("links", line, total)
        ends = (number[cells[one]], number[cells[other]]) if len(cells) > last else (-1, -1)
        odd = len(cells) != width and (filled(cells) > width or exact)
        if odd or ends[0] < 0 or ends[1] < 0 or is_comment(cells):
            if line <= header_line or is_marked(cells):
                notes.add("header" if header and line == header_line else _above_or_comment(cells), [line])
            elif min(ends) < 0:
                notes.add("one_end", [line])
            else:
                raise table.too_wide(line, cells, width)
            continue
        source.append(ends[0])
        target.append(ends[1])
        lines.append(line)

    if not lines or (lines[-1] <= header_line and _named_ends(header)):
        raise Refused("no_links", file=file.name)
    columns = (tidy(header[one]), tidy(header[other])) if header else ()
    found = (np.frombuffer(numbers, dtype=np.intc) for numbers in (source, target, lines))
    return LinkList(file.name, list(number.names), *found, notes=notes, header_line=header_line, ends=columns)


def _above_or_comment(cells: list[str]) -> str:
    return "comment" if is_marked(cells) else "title"
