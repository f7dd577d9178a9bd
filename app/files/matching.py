"""The evidence: how far each column of the links is made of the table's people, and so which column is their id."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ...kernels.steps import Progress, Steps
from .cells import Loose, heading, loose, quoted, whole
from .header import Table
from .limits import MOST_COLUMNS, Answer, Doubt, Refused
from .options import ROW_NUMBERS, Column, place, titled
from .sheet import PLAIN_COMMENT, Sheet, sample
from .titles import sounds_like
from .values import is_gap

MOST_KEYS = 8
FRACTION = re.compile(r"-?\d{1,20}[.,]0{0,20}[1-9]")
#: What may stand between several friends in one cell, and the share of the parts that must then be people.
BETWEEN_FRIENDS = (
    (re.compile(r"\|"), 0.2),
    (re.compile(r";"), 0.2),
    (re.compile(r"\n"), 0.2),
    (re.compile(r"[,，、]"), 0.6),
    (re.compile(r"[|;,，、\n&/+]| and "), 0.6),
    (re.compile(r"[|;,\s]"), 0.6),
)


def several_to_a_cell(cells: Collection[str], known: set[Loose], broken: Mapping[str, str]) -> dict[str, list[str]]:
    """The cells that are nobody's name but list people, each with its names. One way of splitting serves them all."""
    texts = {cell: broken.get(cell, cell) for cell in cells if loose(cell) not in known and not is_gap(cell)}
    # Python and R write a list in brackets, with quotes around its names.
    bracketed = {cell for cell in texts if cell.startswith(("[", "{", "c("))}
    texts |= {cell: re.sub(r"^c?[\[{(]|[\]})]$|['\"]", "", texts[cell]) for cell in bracketed}
    best, most = {}, 0
    for between, share in BETWEEN_FRIENDS:
        lists = {cell: text for cell, text in texts.items() if cell in bracketed or between.search(text)}
        split = {cell: [name for part in between.split(t) if (name := part.strip())] for cell, t in lists.items()}
        names = Counter(name for names in split.values() for name in names)
        found = sum(count for name, count in names.items() if loose(name) in known)
        if found > most and found >= share * names.total():
            best, most = split, found
    return best


@dataclass(frozen=True)
class Evidence:
    """Of a sample of one column: how many `names` it has, how many are `people`, and how many `different` ones."""

    names: int
    people: int
    different: int
    numeric: bool
    #: `different`, as a share of as many as there could be. A column of waves or of weights has few.
    variety: float

    @property
    def share(self) -> float:
        return self.people / max(self.names, 1)


def samples_of(table: Table) -> list[Counter[str]]:
    """Some of each column's cells."""
    rows = sample(table.plain_rows)
    width = min(len(table.titles), MOST_COLUMNS)
    return [Counter(cell[:500] for cell in table.cells(at, rows) if cell) for at in range(width)]


def weigh(cells: Counter[str], known: set[Loose], broken: Mapping[str, str]) -> Evidence:
    several, names = several_to_a_cell(cells, known, broken), Counter[Loose]()
    for cell, count in cells.items():
        for name in several.get(cell, [cell]):
            if loose(name) in known or not (is_gap(name) or name == "0"):
                names[loose(name)] += count
    people = {name: count for name, count in names.items() if name in known}
    numeric = all(isinstance(name, Decimal) for name in people)
    most = max(min(names.total(), len(known)), 1)
    return Evidence(names.total(), sum(people.values()), len(people), numeric, len(people) / most)


def in_two_columns(sheet: Sheet) -> set[Loose]:
    """With no table, the best sign of a person is to stand in more than one column."""
    rows, seen = np.arange(min(len(sheet), 5000)), Counter[str]()
    for at in range(min(int(sheet.widths.max()), MOST_COLUMNS)):
        cells = set(sheet.spell(sheet.column(at, rows)))
        seen.update({part.strip() for cell in cells for part in (cell, *re.split("[|;,]", cell[:500]))} - {""})
    return {loose(cell) for cell, count in seen.items() if count > 1 and not is_gap(cell)}


def key_columns(sheet: Sheet) -> list[int]:
    """The columns that could hold ids, since they differ from row to row. Those with fractions come last."""
    rows = {tuple(sheet.row(row, MOST_COLUMNS)) for row in range(min(len(sheet), 300)) if not sheet.marked[row]}
    top, found = [sheet.row(row, MOST_COLUMNS) for row in range(min(len(sheet), 3))], []
    for at in range(max(map(len, rows), default=1)):
        cells = [row[at] for row in rows if at < len(row) and row[at]]
        called_id = any(sounds_like(cell, "id") for row in top for cell in row[at : at + 1])
        if called_id or len(set(cells)) >= max(0.8 * len(cells), 0.4 * len(rows)):
            found.append((not called_id, any(map(FRACTION.match, cells)), at))
    return [at for *_, at in sorted(found)[:MOST_KEYS]] or [0]


def people_in(sheet: Sheet, key: int | None, top: int = 0) -> set[Loose]:
    """The ids in a column. With no column, the numbers that could count the rows."""
    if key is None:
        return {Decimal(number) for number in range(len(sheet) - top + 1)}
    names = sheet.spell(np.unique(sheet.column(key, np.arange(top, len(sheet)))))
    return {loose(name) for name in names if name and (sheet.declared or not PLAIN_COMMENT.match(name))}


def asked_id(table: Table, asked: Column) -> int | None:
    if asked == ROW_NUMBERS and titled(ROW_NUMBERS, table.titles) is None:
        return None
    return place(asked, table.titles, "id", table.sheet.file)


def id_answer(table: Table, key: int | None) -> Answer:
    if key is None:
        return Answer("rows", {"id": ROW_NUMBERS})
    return Answer("id", {"id": table.titles[key]}, {"name": quoted(table.titles[key])})


def choose_id(
    people: Table, keys: Sequence[int], links: Table, samples: Sequence[Counter[str]]
) -> Steps[tuple[int | None, Refused | None]]:
    """The column whose values fill two columns of the links best, or `None` for row numbers. And a doubt, if any."""
    sheet, scores, shares = people.sheet, {}, {}
    keys = [key for key in keys if key < len(people.titles)]
    for step, key in enumerate([*keys, None]):
        known, found = people_in(sheet, key, 0 if key is not None else people.top), []
        for cells in samples[:20] if len(keys) > 1 or key is None else samples:
            found.append(weigh(cells, known, links.sheet.broken))
            yield Progress("matching", step, len(keys) + 1)
        two = sorted(found, key=lambda column: -column.share * column.different)[:2]
        scores[key] = sum(column.share * column.different for column in two)
        shares[key] = min((column.share for column in two), default=0)
    by_rows = scores.pop(None)
    by_rows *= shares[None] > 0.97 and any(whole(cell) is not None for cells in samples for cell in cells)
    best = max(scores.values(), default=0)
    tied = [key for key in keys if best and scores[key] >= 0.9 * best]
    called_id = [key for key in keys if sounds_like(people.title(key), "id")]

    def doubt(*ways: int | None) -> Doubt:
        return Doubt("which_id", *(id_answer(people, way) for way in ways), links=links.sheet.file, file=sheet.file)

    if by_rows > 1.1 * best and not set(tied) & set(called_id) and not any(map(people.counts_rows, tied)):
        if called_id and not best:
            return called_id[0], Doubt("numbered", id_answer(people, None), links=links.sheet.file, file=sheet.file)
        return None, doubt(None, *tied) if 2 * best > by_rows else None
    if not tied:
        example = next((cell for cells in samples for cell in cells), "")
        refusal = Refused("no_match", links=links.sheet.file, file=sheet.file, example=quoted(example))
        return keys[0] if keys else 0, refusal if example else None

    # Two columns with the same ids are one reading, and a program's row numbers yield to a column of someone's own.
    different = {tuple(map(loose, people.cells(key, people.plain_rows[:300]))): key for key in reversed(tied)}
    tied = sorted(different.values())
    own = [key for key in tied if not (people.counts_rows(key) and sounds_like(people.title(key), "row_number"))]
    tied = own if people.header is not None and own else tied
    in_links = set(map(heading, links.written)) - {""}
    named = [
        key for key in tied if sounds_like(people.title(key), "id", "person") or heading(people.title(key)) in in_links
    ]
    numeric = (
        [key for key in tied if whole(people.cells(key, people.plain_rows[-1:])[0]) is not None]
        if len(tied) > 1
        else []
    )
    if len(numeric) < 2 or len(named) == 1:
        return max(named or tied, key=lambda key: (key in called_id, scores[key])), None
    return (named or tied)[0], doubt(*tied)
