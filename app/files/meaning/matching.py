"""The evidence: how far each column of the links is made of the table's people."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..cells import Loose, loose
from ..limits import MOST_COLUMNS
from ..sheet import PLAIN_COMMENT, Sheet, sample
from ..values import is_gap
from .header import Table

BRACKETS = re.compile(r"""^c?[\[{(]['"]?|['"]?[\]})]$|['"](?=,)|(?<=,) ?['"]""")
#: How JSON writes a letter with an accent.
ESCAPE = re.compile(r"\\u((?!00[0189]|d[89a-f]|20)[0-9a-f]{4})")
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
    texts |= {cell: ESCAPE.sub(lambda code: chr(int(code[1], 16)), BRACKETS.sub("", texts[cell])) for cell in bracketed}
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


def people_in(sheet: Sheet, key: int | None, top: int = 0) -> set[Loose]:
    """The ids in a column. With no column, the numbers that could count the rows."""
    if key is None:
        return {Decimal(number) for number in range(len(sheet) - top + 1)}
    names = sheet.spell(np.unique(sheet.column(key, np.arange(top, len(sheet)))))
    return {loose(name) for name in names if name and (sheet.declared or not PLAIN_COMMENT.match(name))}
