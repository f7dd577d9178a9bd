"""A table of people: which row is its header, which column names the people, and which rows are no person."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from ...kernels.steps import Progress, Steps
from ..ui.words import words
from .cells import heading, is_number, loose, quoted, tidy
from .limits import MOST_COLUMNS, Limits, Refused
from .link_list import HEAD_ROWS, LinkList
from .notes import Notes
from .tables import SPACES, File, Row, Table, filled, is_marked, unmarked

CELLS_PER_STEP = 20_000
ID_NAME = re.compile(r"(?:node|user|person|vertex)?id|node|vertex")
NAME_NAME = re.compile(r"(?:node|user|full)?(?:name|label)|person|user")
TOTALS = re.compile(r"(?:grand|sub)?totals?|sum|average|mean")
UNITS = re.compile(r"\(.*\)|\[.*\]|")

Known = set[str | Decimal]


@dataclass(frozen=True, eq=False)
class Sheet:
    """The tidy rows of a table, before it is known which of them are people."""

    table: Table
    rows: list[Row]


@dataclass(frozen=True, eq=False)
class People:
    """Person i is called `ids[i]`, stands on `lines[i]`, and has the value `columns[name][i]`.

    `id_column` is the name of the column that the ids came from, or `None` if they are row numbers.
    """

    file: str
    ids: list[str]
    lines: list[int]
    columns: dict[str, list[str]]
    id_column: str | None
    has_header: bool
    notes: Notes


class _Tidied(dict[str, str]):
    """Tidies each spelling once, and lets equal cells share their memory."""

    def __missing__(self, cell: str) -> str:
        self[cell] = tidy(cell)
        return self[cell]


def read_sheet(file: File, limits: Limits) -> Steps[Sheet]:
    table, total = Table(file, Notes("people")), file.lines
    tidied, rows = _Tidied(), []
    for line, cells in table.rows():
        if filled(cells) > MOST_COLUMNS and not is_marked(cells):
            raise Refused("too_many.columns", file=file.name, most=MOST_COLUMNS)
        rows.append((line, [tidied[cell] for cell in cells]))
        if len(rows) > 2 * limits.people:
            raise limits.refusal("people", file.name)
        if len(rows) % (CELLS_PER_STEP // table.width) == 0:
            yield Progress("people", line, total)
    if not rows:
        raise Refused("empty", file=file.name)
    return Sheet(table, rows)


def _cell(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def _find_ids(sheet: Sheet, linked: Known) -> Steps[int | None]:
    """The column that holds the most of the names in the links, or `None` if none holds any."""
    width, found = sheet.table.width, []
    for index in range(width):
        values = {_cell(cells, index) for _, cells in sheet.rows}
        found.append(len(linked.intersection(map(loose, values))))
        yield Progress("matching", index + 1, width)
        if found[0] == len(linked):
            break
    best = max(found)
    named = [
        index
        for _, cells in sheet.rows[:HEAD_ROWS]
        for index, count in enumerate(found)
        if count and 2 * count >= best and ID_NAME.fullmatch(heading(_cell(cells, index)))
    ]
    if named:
        return named[0]
    # A column of ages shares some numbers with any list of numbered people, and is not their id.
    distinct = len({_cell(cells, found.index(best)) for _, cells in sheet.rows})
    by_chance = 2 * best < len(linked) and (distinct < 0.95 * len(sheet.rows) or _first_row_number(linked) is not None)
    return None if not best or (by_chance and width > 1 and _are_row_numbers(sheet, linked)) else found.index(best)


def _first_row_number(linked: Known) -> int | None:
    """0 or 1, if the links name people by whole numbers that start there."""
    if linked and all(isinstance(name, Decimal) and name == name.to_integral_value() for name in linked):
        return {Decimal(0): 0, Decimal(1): 1}.get(min(name for name in linked if isinstance(name, Decimal)))
    return None


def _are_row_numbers(sheet: Sheet, linked: Known) -> bool:
    """Whether the links' numbers could count the rows of a table that names no id."""
    names_an_id = any(ID_NAME.fullmatch(heading(cell)) for cell in sheet.rows[0][1])
    numbers = [name for name in linked if isinstance(name, Decimal)]
    return not names_an_id and _first_row_number(linked) is not None and max(numbers) <= len(sheet.rows)


def _find_header(sheet: Sheet, ids: int | None, linked: Known) -> tuple[int, list[str]]:
    """How many rows stand above the first person, and the header's cells, if there is one."""
    table, head = sheet.table, sheet.rows[:HEAD_ROWS]
    for position, (_, cells) in enumerate(head):
        names = unmarked(cells) if is_marked(cells) else cells
        name = heading(_cell(names, ids or 0))
        fits = filled(names) == table.width or (table.separator != SPACES and len(names) >= table.width)
        if fits and (ID_NAME.fullmatch(name) or NAME_NAME.fullmatch(name)) and not _is_linked(cells, ids, linked):
            return position + 1, names

    repeats = Counter((index, cell) for _, cells in sheet.rows[:2000] for index, cell in enumerate(cells) if cell)
    above = 0
    for _, cells in head:
        others = [cell for index, cell in enumerate(cells) if cell and index != ids]
        numbered = is_number(_cell(cells, ids or 0)) or (others and all(map(is_number, others)))
        common = any(repeats[index, cell] > 1 for index, cell in enumerate(cells))
        if _is_linked(cells, ids, linked) or (not is_marked(cells) and _fits(cells, table) and (numbered or common)):
            break
        above += 1

    def merit(position: int) -> tuple[int, bool]:
        """The fullest row is the header; of several, the first, unless a blank row sets a later one apart."""
        line, cells = head[position]
        return sum(map(bool, cells)), position > 0 and line > head[position - 1][0] + 1

    possible = [at for at in range(above) if not is_marked(head[at][1]) and _fits(head[at][1], table)]
    if not possible:
        return above, []
    position = max(possible, key=merit)
    return position + 1, head[position][1]


def _fits(cells: list[str], table: Table) -> bool:
    return filled(cells) >= min(2, table.width) and (table.separator != SPACES or len(cells) == table.width)


def _is_linked(cells: list[str], ids: int | None, linked: Known) -> bool:
    return ids is not None and loose(_cell(cells, ids)) in linked


def _no_person(cells: list[str], name: str, sheet: Sheet, marks_are_names: bool) -> str | None:
    """Why a row that no link names is not a person, or `None` if it is one."""
    if is_marked(cells) and not (marks_are_names and len(cells) == sheet.table.width):
        return "comment"
    lone_sentence = len(cells) == 1 < sheet.table.width and " " in cells[0]
    if lone_sentence or TOTALS.fullmatch(heading(cells[0])) or all(map(UNITS.fullmatch, cells)):
        return "footer"
    return None if name else "no_id"


def _column_names(header: list[str], width: int) -> list[str]:
    """A name for each column: its own where it has one, and never the same twice."""
    names: list[str] = []
    for index in range(width):
        place = words("check-files").plain("unnamed_column", number=index + 1)
        name = _cell(header, index) or place
        names.append(f"{name} ({place})" if name in names else name)
    return names


def find_people(sheet: Sheet, links: LinkList, names: list[str], limits: Limits) -> Steps[People]:
    """The people in a table, given the `names` by which the links call them."""
    table, notes = sheet.table, sheet.table.notes.copy()
    linked: Known = {loose(name) for name, uses in zip(names, links.uses(), strict=True) if uses} or set(
        map(loose, names)
    )
    index = yield from _find_ids(sheet, linked)
    if index is None and not _are_row_numbers(sheet, linked):
        example = quoted(names[links.source[-1]])
        raise Refused("no_match", links=links.file, file=table.name, example=example)
    above, header = _find_header(sheet, index, linked)
    for position, (line, cells) in enumerate(sheet.rows[:above], start=1):
        notes.add("header" if header and position == above else "comment" if is_marked(cells) else "title", [line])

    body = sheet.rows[above:]
    width = len(header) or table.width
    marks_are_names = any(is_marked(cells) and _is_linked(cells, index, linked) for _, cells in body)
    first = _first_row_number(linked) or 0
    seen: dict[str, Row] = {}
    for line, cells in body:
        name = str(first + len(seen)) if index is None else _cell(cells, index)
        if not _is_linked(cells, index, linked):
            kind = "header" if cells == header else _no_person(cells, name, sheet, marks_are_names)
            if kind:
                notes.add(kind, [line])
                continue
        if filled(cells) > width or (table.separator == SPACES and not header and len(cells) > table.width):
            raise table.too_wide(line, cells, width)
        if filled(cells) < width and len(cells) < min(width, table.width):
            notes.add("short", [line])
        cells = cells[:width] + [""] * (width - len(cells))
        if name not in seen:
            seen[name] = line, cells
        elif seen[name][1] == cells:
            notes.add("repeated_person", [line])
        else:
            raise Refused("twice", file=table.name, name=quoted(name), first=seen[name][0], line=line)
    limits.enforce("people", len(seen), table.name)

    headings = _column_names(header, width)
    columns = {title: [cells[at] for _, cells in seen.values()] for at, title in enumerate(headings) if at != index}
    columns = {title: cells for title, cells in columns.items() if any(cells) or title in header}
    id_column = None if index is None else headings[index]
    return People(table.name, list(seen), [line for line, _ in seen.values()], columns, id_column, bool(header), notes)
