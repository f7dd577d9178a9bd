"""A matrix: a row and a column for each person, labelled on both sides, on one, or not at all."""

import re
from dataclasses import dataclass

import numpy as np

from ..cells import Loose, counts_from, is_number, loose, quoted
from ..limits import Limits, Refused
from ..options import Options
from ..sheet import Sheet
from ..titles import sounds_like
from ..values import is_gap
from .header import HEAD_ROWS, Table
from .mentions import Mentions, used_codes
from .weights import amounts, unanswered

#: What R and spreadsheets call rows and columns that have no name.
MADE_UP = re.compile(r"(?:[VX]|Column ?|\[,?)\d+,?\]?")

#: The header of a matrix is looked for this far down, and its side among this many other columns.
TOP_ROWS, SIDE_COLUMNS = 10, 30
#: What a form puts around each name: "Who are your friends? [Ann]" or "friends___7". R puts an X before a number.
WRAPPED = re.compile(r"(?:.*\[|.*(?:_| - |: |\? )|\D+(?=\d+$))(.+?)\]?")


@dataclass(frozen=True, eq=False)
class Matrix:
    """The cell in row `rows[i]` and column `columns[j]` says whether `down[i]` names `across[j]`."""

    table: Table
    rows: np.ndarray
    columns: list[int]
    down: list[str]
    across: list[str]
    #: With no labels, the rows are the table's people in order, and `down` and `across` only count them.
    bare: bool
    #: The column that says whose each row is.
    side: int = 0

    @property
    def roles(self) -> list[str]:
        roles = dict.fromkeys(self.columns, "friend")
        return [roles.get(at, "person" if at == self.side else "ignored") for at in range(len(self.table.titles))]


def _are_labels(cells: list[str], known: set[Loose]) -> bool:
    """Labels all differ, and are people, or text, or a count."""
    if len(cells) < 2 or not all(cells) or len(set(cells)) < len(cells):
        return False
    named = sum(loose(cell) in known for cell in cells)
    return 2 * named > len(cells) or 2 * sum(map(is_number, cells)) < len(cells) or counts_from(cells) is not None


def _is_total(label: str, known: set[Loose]) -> bool:
    return sounds_like(label, "totals") and loose(label) not in known


def _inner(sheet: Sheet, rows: np.ndarray, columns: list[int]) -> np.ndarray:
    return np.concatenate([sheet.column(at, rows[:100]) for at in columns[:100]])


def _repeats(inner: np.ndarray) -> bool:
    """Whether cells repeat a few marks, as those of a matrix do. Those of a list name many people."""
    filled = inner[inner > 0]
    return len(filled) > 0 and np.bincount(filled).max() >= 0.3 * len(filled)


def _unwrapped(title: str, known: set[Loose]) -> str:
    found = (
        None if loose(title) in known or len(title) > 300 or re.fullmatch(r"V\d+", title) else WRAPPED.fullmatch(title)
    )
    return found[1] if found and (loose(found[1]) in known or found[1].isdecimal()) else title


def _span(labels: list[str], people: set[Loose]) -> list[int]:
    """The labels from the first person to the last. Those before and after are totals, notes and other answers."""
    named = [at for at, label in enumerate(labels) if loose(label) in people]
    return [at for at in range(named[0], named[-1] + 1) if labels[at]] if named else []


def _under(sheet: Sheet, header: int, rows: np.ndarray, known: set[Loose]) -> Matrix | None:
    """The matrix under a row that names people, or numbers them, with the same people down some other column."""
    written = sheet.row(header)
    top = [_unwrapped(title, known) for title in written]
    others = [at for at, title in enumerate(top) if loose(title) not in known and not is_number(title)]
    named, count = set(map(loose, top)), _span(top, set(map(loose, map(str, range(len(top))))))
    sides = {at: sheet.spell(sheet.column(at, rows)) for at in others[:SIDE_COLUMNS]}
    people = {at: set(map(loose, cells)) - {""} for at, cells in sides.items()}
    if not sides or len(named) < 5:
        return None
    side = max(sides, key=lambda at: (len(people[at] & known), len(people[at] & named), at))
    if not people[side] & known:
        return None
    both = known | (people[side] & named)
    kept = [at for at in _span(sides[side], both) if not _is_total(sides[side][at], known)]
    down, columns = [sides[side][at] for at in kept], [at for at in _span(top, both) if not _is_total(top[at], known)]
    across = [top[at] for at in columns]
    # A header of 1, 2, 3 that is not the names down the side counts the rows.
    numbered = len(count) == len(down) and counts_from([top[at] for at in count]) is not None
    numbered = numbered and not (named & people[side] and all(loose(top[at]) in known for at in count))
    if numbered and any(loose(name) in known and loose(name) not in named for name in down):
        columns, across = count, down
    labels = set(map(loose, down)), set(map(loose, across))
    shared = len(labels[0] & labels[1])
    unique = len(labels[0]) > 0.9 * len(down) and len(labels[1]) == len(across)
    if not unique or side in columns or shared < 4 or 2 * shared < max(map(len, labels)):
        return None
    # Question 1, Question 2 and so on are people only if they match the rows in number.
    numbers = sum(map(is_number, top))
    if numbers > len(columns) + 2 or (numbers > 3 and top != written and shared < 0.9 * len(down)):
        return None
    inner = _inner(sheet, rows[kept], columns)
    marks = {loose(word) for word in sheet.spell(used_codes(sheet, inner))} & known
    # Under Friend 1, Friend 2 and so on, a filler repeats too, but the other cells name many people.
    few = _repeats(inner) and len(marks) <= max(3, len(down) / 4)
    if not (few or (labels[0] == labels[1] and amounts(sheet, inner) is not None)):
        return None
    return Matrix(Table(sheet, header, written, int(rows[kept[0]])), rows[kept], columns, down, across, False, side)


def find_matrix(sheet: Sheet, known: set[Loose], line: int | None, asked: bool) -> Matrix | None:
    """`line` is where the visitor says that the header is. If they `asked` for a matrix, its shape alone decides."""
    rows = np.array([r for r in np.flatnonzero(sheet.marked).tolist() if loose(sheet.row(r, 1)[0]) not in known], int)
    rows = np.setdiff1d(np.arange(len(sheet)), rows)
    rows = rows[sheet.lines[rows] >= (line or 0)]
    if len(rows) < 2 or sheet.written[rows[:HEAD_ROWS]].max() < 3:
        return None
    for at, header in enumerate(rows[: TOP_ROWS if line is None else bool(line)].tolist()):
        if len(rows) < 3 * sheet.widths[header] and (found := _under(sheet, header, rows[at + 1 :], known)):
            return found
    return _by_shape(sheet, rows, known, line, asked)


def _by_shape(sheet: Sheet, rows: np.ndarray, known: set[Loose], line: int | None, asked: bool) -> Matrix | None:
    """A matrix whose labels are missing, or are not the table's people, fills its sheet."""
    head = rows[:HEAD_ROWS]
    # A title above it is narrower, unless a spreadsheet padded it.
    wide = sheet.written[head] >= sheet.written[head].max() - 1
    wide = (wide & (sheet.widths[head] > 1)) | (2 * sheet.widths[head] > sheet.widths[head].max())
    rows = rows[int(np.argmax(wide)) :]
    first = sheet.row(rows[0])
    has_top = line != 0 and (_are_labels(first[1:], known) or sheet.declared or bool(line))
    body = rows[has_top:]
    if len(body) < 2 or len(body) > 50 * len(first):
        return None
    side = sheet.spell(sheet.column(0, body))
    has_side = _are_labels(side, known)
    if has_side:
        kept = [not _is_total(label, known) for label in side]
        body, side = body[kept], [label for label, stays in zip(side, kept, strict=True) if stays]

    width = int(sheet.widths[body].max())
    if has_top:
        # R writes no corner, so its header is one cell short.
        short = has_side and bool(first[0]) and len(first) == len(body) and (sheet.widths[body] > len(first)).any()
        first = ["", *first] if short else first
        columns = [at for at in range(has_side, len(first)) if not _is_total(first[at], known)]
        width = max(width, len(first))
    else:
        written = int(sheet.written[body].max())
        columns = list(range(has_side, len(body) + has_side if width <= len(body) + has_side <= written else width))
    top = [first[at] for at in columns] if has_top else []
    top_known, side_known = (2 * sum(loose(c) in known for c in labels) > len(labels) for labels in (top, side))
    square = len(columns) == len(body) and width <= max(len(first), len(body) + has_side)
    roster = has_side and side_known and top_known and loose(first[0]) not in known and len(columns) > 3
    titled = not asked and not top_known and any(sounds_like(label, "friend") for label in top)
    if titled or not (square or roster):
        return None

    # Rows of a list name people. Rows of a matrix repeat a few marks, or else have their labels on both sides.
    if not asked:
        inner = _inner(sheet, body, columns)
        value, repeats = amounts(sheet, inner), _repeats(inner)
        same_labels = has_side and set(map(loose, top)) == set(map(loose, side))
        diagonal = np.array([sheet.column(at, body[i : i + 1])[0] for i, at in enumerate(columns[: len(body)][:100])])
        unnamed = len(body) > 3 and value is not None and (repeats or (len(set(diagonal)) == 1 and diagonal[0] > 0))
        if not (same_labels or unnamed):
            return None

    made_up = has_top and all(MADE_UP.fullmatch(label) and loose(label) not in known for label in top)
    down, across = (side if has_side else top), top
    if square and not (top_known and side_known and has_side):
        # R mends a label like "Ann Lee" or "7" in the header only.
        down = across = top if has_top and (top_known or not has_side) and not (has_side and side_known) else down
    nobody = not any(loose(label) in known for label in down)
    numbered = counts_from(down) is not None and (nobody or made_up)
    bare = not down or numbered or (nobody and all(map(MADE_UP.fullmatch, down)))
    if bare:
        down = across = [str(number) for number in range(len(body))]
    table = Table(sheet, int(rows[0]) if has_top else None, first if has_top else [], int(body[0]))
    return Matrix(table, body, columns, down, across, bare)


def read_matrix(matrix: Matrix, options: Options, limits: Limits) -> Mentions:
    sheet, notes = matrix.table.sheet, matrix.table.notes("links")
    limits.enforce("people", len(matrix.down), sheet.file)
    aside = np.setdiff1d(matrix.table.rows, matrix.rows)
    notes.add("comment", sheet.lines[aside[sheet.marked[aside]]])
    notes.add("footer", sheet.lines[aside[~sheet.marked[aside]]])

    used = np.zeros(len(sheet.words), dtype=bool)
    for at in matrix.columns:
        used[sheet.column(at, matrix.rows)] = True
    codes = used_codes(sheet, np.flatnonzero(used))
    value = amounts(sheet, codes)
    for code in codes.tolist() if value is None else codes[np.isnan(value[codes])].tolist():
        if not is_gap(word := sheet.words[code]) and (value is not None or amounts(sheet, np.array([code])) is None):
            row = np.searchsorted(sheet.starts, np.flatnonzero(sheet.cells == code)[-1], side="right") - 1
            raise Refused("not_a_mark", file=sheet.file, line=int(sheet.lines[row]), name=quoted(word))
    value = np.zeros(len(sheet.words)) if value is None else value
    coded, value = unanswered(value, options), np.nan_to_num(value)

    names = {name: at for at, name in enumerate(dict.fromkeys([*matrix.down, *matrix.across]))}
    down, found, count = np.array([names[name] for name in matrix.down]), [], 0
    for at, name in zip(matrix.columns, matrix.across, strict=True):
        marks = sheet.column(at, matrix.rows)
        notes.add("no_answer", sheet.lines[matrix.rows[coded[marks]]])
        weights = value[marks] * ~coded[marks]
        rows = np.flatnonzero(weights)
        found.append((down[rows], np.full(len(rows), names[name]), sheet.lines[matrix.rows[rows]], weights[rows]))
        limits.enforce("link_rows", count := count + len(rows), sheet.file)
    source, target, lines, weights = (np.concatenate(each) for each in zip(*found, strict=True))
    found = Mentions(sheet.file, list(names), source, target, lines, notes, weights, layout="matrix")
    return found.only(np.argsort(lines, kind="stable"))
