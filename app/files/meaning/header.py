"""Which row of a sheet is its header, judged by how each of the first rows differs from those below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cells import Loose, counts_from, is_number, loose, quoted, whole
from ..limits import MOST_COLUMNS, Answer, Doubt, Option, Refused
from ..notes import Notes
from ..preview import ROWS_SHOWN, Preview
from ..sheet import SAMPLE_ROWS, Sheet
from ..titles import named_ends, sounds_like
from ..values import is_gap

#: A header is looked for this far down, and judged by this many of its cells.
HEAD_ROWS, HEAD_CELLS = 50, 30
DIGITS = str.maketrans("123456789", "0" * 9)


@dataclass(frozen=True, eq=False)
class Table:
    """A sheet whose row `header`, if it has one, holds the `written` titles, and whose data starts at `top`."""

    sheet: Sheet
    header: int | None
    written: list[str]
    top: int
    doubt: Doubt | None = None

    @cached_property
    def rows(self) -> np.ndarray:
        return np.arange(self.top, len(self.sheet))

    @cached_property
    def plain_rows(self) -> np.ndarray:
        """The rows that cannot be comments, or all of them if most look like comments."""
        plain = self.rows[~self.sheet.marked[self.top :]]
        return plain if 2 * len(plain) > len(self.rows) else self.rows

    @cached_property
    def titles(self) -> list[str]:
        """A name for each column: its own where it has one, and never the same twice."""
        width = max(len(self.written), int(self.sheet.widths[self.plain_rows].max(initial=0)))
        names: dict[str, None] = {}
        for at in range(width):
            name = self.title(at)
            while not name or name in names:
                # A title is data, and goes into reports and releases, so it is the same in every language.
                place = f"column {at + 1}"
                name = f"{name} ({place})" if name else place
            names[name] = None
        return list(names)

    def title(self, at: int) -> str:
        """A column's title as written, which may be blank."""
        return self.written[at] if at < len(self.written) else ""

    def cells(self, at: int, rows: np.ndarray) -> list[str]:
        return self.sheet.spell(self.sheet.column(at, rows))

    def counts_rows(self, at: int) -> bool:
        return len(self.plain_rows) > 2 and counts_from(self.cells(at, self.plain_rows[:SAMPLE_ROWS])) is not None

    def notes(self, file: str) -> Notes:
        """The account of the rows that are not data."""
        notes, sheet = Notes(file), self.sheet
        if not sheet.declared:
            for row in range(self.top):
                below = self.header is not None and row >= self.header
                kind = "comment" if sheet.marked[row] and row != self.header else "header" if below else "title"
                notes.add(kind, [int(sheet.lines[row])])
        notes.add("blank", sheet.blank_lines)
        return notes

    def too_wide(self, row: int, width: int, *answers: Answer) -> Refused:
        sheet = self.sheet
        cause = "spaces_in_names" if sheet.separator == "space" else "too_wide"
        found = int(sheet.widths[row])
        return Refused(cause, *answers, file=sheet.file, line=int(sheet.lines[row]), found=found, expected=width)

    def preview(self, roles: Sequence[str] | None, layout: str | None) -> Preview:
        sheet, roles = self.sheet, roles or ["ignored"] * len(self.titles)
        rows = [sheet.row(row, MOST_COLUMNS) for row in self.plain_rows[:ROWS_SHOWN].tolist()]
        line = None if sheet.declared else 0 if self.header is None else int(sheet.lines[self.header])
        lines = sheet.lines[: self.top + ROWS_SHOWN].tolist()
        return Preview(
            sheet.file, self.titles, roles, rows, layout, line, lines, sheet.separator, sheet.part, sheet.parts
        )


def _shape(cell: str) -> str:
    """What P001 has in common with P117. Blank for a cell with no digit."""
    shape = cell[:40].casefold().translate(DIGITS)
    return "0" if is_number(cell) else shape if "0" in shape else ""


class _Judge:
    """`known` holds the people whom the other file names. `keys` are the columns of ids, or `None` in links."""

    def __init__(self, sheet: Sheet, known: set[Loose], keys: Sequence[int] | None) -> None:
        self.sheet, self.known, self.keys = sheet, known, keys
        # Rows count once, so that a header does not vouch for itself where two files were joined end to end.
        rows = {tuple(sheet.row(row, HEAD_CELLS)) for row in range(min(len(sheet), 300))}
        self.columns = [Counter(row[at] for row in rows if at < len(row) and row[at]) for at in range(HEAD_CELLS)]
        self.shapes = [Counter(map(_shape, column.elements())) for column in self.columns]
        self.anywhere = Counter(cell for row in rows for cell in set(row))

    def names_someone(self, at: int, cell: str) -> bool:
        return bool(cell) and (self.keys is None or at in self.keys) and loose(cell) in self.known

    def vote(self, at: int, cell: str) -> int:
        """1 if a cell is like the rest of its column, −1 if it is unlike, and 0 if there is no telling."""
        column, shapes, shape = self.columns[at], self.shapes[at], _shape(cell)
        if self.names_someone(at, cell):
            return 1
        if not cell or is_gap(cell):
            return 0
        if (self.anywhere if self.keys is None else column)[cell] > 1 or shape == "0" or (shape and shapes[shape] > 1):
            return 1
        with_digits = shapes.total() - shapes[""] - bool(shape)
        if with_digits >= max(0.8 * (shapes.total() - 1), 1) and (not shape or len(shapes) < 7):
            return -1
        return -1 if self.keys is not None and 5 * len(column) < column.total() else 0

    def is_data(self, cells: list[str]) -> bool:
        named = sum(self.names_someone(at, cell) for at, cell in enumerate(cells))
        if cells[0].startswith("#") and cells[0] != "#" and not self.names_someone(0, cells[0]):
            return False
        votes = [self.vote(at, cell) for at, cell in enumerate(cells)]
        if self.keys is None:
            return named > 1 or 2 * sum(votes) >= sum(map(bool, cells))
        own = sum(votes[at] for at in self.keys if at < len(votes))
        return named > 0 or (own or sum(votes)) > 0

    def is_titled(self, cells: list[str]) -> bool:
        """Whether a row has the words that headers have, and no person in it."""
        named = [at for at, cell in enumerate(cells) if self.names_someone(at, cell)]
        if ends := named_ends(cells):
            return not set(ends) & set(named)
        fresh = (cell for at, cell in enumerate(cells) if self.columns[at][cell] < 2)
        return not named and any(sounds_like(cell, "id", "person", "friend") for cell in fresh)

    def is_pandas(self, cells: list[str]) -> bool:
        """pandas numbers the columns that have no name, so its header looks like data."""
        if cells[0] == "":
            return len(cells) > 2 and cells[1] == "0" and counts_from(cells[1:]) == 0
        if self.sheet.separator == "space" or len(cells) < 2 or cells[0] != "0" or counts_from(cells) != 0:
            return False
        over_text = any(shapes["0"] == 1 < shapes.total() for shapes in self.shapes[: len(cells)])
        if self.keys is not None:
            return over_text or (0 in self.keys and self.columns[0]["0"] > 1)
        return over_text or (bool(self.known) and loose("0") not in self.known and self.anywhere["0"] == 1)


def _titles_in(sheet: Sheet, row: int) -> list[str]:
    """A row as a header. It may be written as a comment, like SNAP's `# FromNodeId ToNodeId`."""
    cells = sheet.row(row)
    if sheet.marked[row] and (cells[0] != "#" or sheet.separator == "space"):
        first = re.sub(r"^[#%/ ]+", "", cells[0])
        cells = [first, *cells[1:]] if first else cells[1:]
    return cells


def _with_header(sheet: Sheet, header: int, top: int, role: str) -> Table:
    # Qualtrics ends its three rows of headers with one for machines.
    below = range(top, min(top + 2, len(sheet)))
    top = next((row + 1 for row in below if sheet.row(row, 1)[0].startswith('{"ImportId"')), top)
    table = Table(sheet, header, _titles_in(sheet, header), top)
    rows = table.plain_rows[:SAMPLE_ROWS]
    # R's write.table puts no title above its row names.
    if table.written and len(rows) > 2 and (sheet.written[rows] == len(table.written) + 1).all():
        unique = len(set(table.cells(0, rows))) == len(rows)
        numbered = table.counts_rows(0) and len(set(table.cells(1, rows))) > min(len(rows) / 4, 10)
        r_like = (
            role == "people"
            or sheet.separator == "space"
            or (sheet.separator == "tab" and numbered)
            or named_ends(table.written)
        )
        filled = sheet.column(len(table.written), rows).any()
        if r_like and filled and unique and (numbered or not sounds_like(table.written[0], "id", "person")):
            return Table(sheet, header, ["", *table.written], top)
    return table


def find_header(sheet: Sheet, role: str, line: int | None, known: set[Loose], keys: Sequence[int] | None) -> Table:
    """`line` is where the visitor says that the header is: 0 for nowhere."""
    if sheet.declared:
        return Table(sheet, 0, sheet.row(0), 1)
    if line == 0:
        return Table(sheet, None, [], 0)
    if line is not None:
        if not len(rows := np.flatnonzero(sheet.lines == line)):
            raise Refused("no_such_line", option=Option(f"{role}_header"), file=sheet.file, line=line)
        return _with_header(sheet, int(rows[0]), int(rows[0]) + 1, role)

    judge, width = _Judge(sheet, known, keys), sheet.usual_width
    data: list[int] = []
    merits: dict[int, tuple[bool, bool, int, bool]] = {}
    for row in range(min(len(sheet), HEAD_ROWS)):
        cells, titles = sheet.row(row, HEAD_CELLS), _titles_in(sheet, row)
        comment = bool(sheet.marked[row]) and titles[:1] != cells[:1] and not judge.names_someone(0, cells[0])
        spaced = comment or sheet.separator == "space"
        widest = width if comment else max(width, int(sheet.widths[row + 1 : SAMPLE_ROWS].max(initial=0)))
        fits = width - (not comment) <= len(titles) <= widest if spaced else len(titles) >= width
        titled = len(titles) >= min(width, 2) and judge.is_titled(titles[:HEAD_CELLS]) and (fits or not spaced)
        titled = titled or (not data and not merits and not comment and judge.is_pandas(cells))
        if not titled and not comment and judge.is_data(cells):
            data.append(row)
        elif titled and (fits or not data) and not (data and merits):
            # Rows that looked like data above a clear header were a title.
            data.clear()
        if row not in data and not data and (titled or (not comment and len(titles) > 1 and (fits or not spaced))):
            after_gap = row > 0 and sheet.lines[row] > sheet.lines[row - 1] + 1
            merits[row] = titled and fits and not comment, titled or fits, sum(map(bool, titles)), bool(after_gap)
        if len(data) > 3:
            break

    if merits:
        header = max(merits, key=merits.__getitem__)
        # Survey tools write the questions below the header. Only ids of one shape can show such rows up.
        shaped = keys is not None and data and any(_shape(cell) for cell in sheet.row(data[0])[keys[0] :][:1])
        return _with_header(sheet, header, data[0] if shaped and data[0] - header <= 3 else header + 1, role)
    top = data[0] if data else 0
    cells = sheet.row(top, HEAD_CELLS)
    if keys is not None and top == 1 and sheet.separator == "space" and (sheet.written[0], width) == (1, 2):
        return _with_header(sheet, 0, 1, role)
    # Some lists start with the number of people and the number of links.
    if keys is None and known and loose(cells[-1]) not in known and whole(cells[-1]) == len(sheet) - top - 1 > 9:
        return Table(sheet, None, [], top + 1)
    if keys is None or not known or any(judge.names_someone(at, c) or _shape(c) for at, c in enumerate(cells)):
        return Table(sheet, None, [], top)
    at = int(sheet.lines[top])
    answers = Answer("header", {f"{role}_header": at}), Answer("no_header", {f"{role}_header": 0})
    return Table(sheet, None, [], top, Doubt("header", *answers, file=sheet.file, line=at, name=quoted(cells[0])))
