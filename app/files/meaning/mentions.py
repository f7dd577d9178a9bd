"""Who names whom in a list of pairs or of friends."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..cells import Loose, is_number, loose, quoted
from ..limits import Answer, Limits
from ..notes import Notes
from ..options import Options
from ..sheet import MARKS, Sheet
from ..titles import sounds_like
from ..values import is_gap
from .ends import Ends
from .header import Table
from .matching import several_to_a_cell

#: What surveys put where a friend was not named.
FILLER = re.compile(r"0(?:\.0)?|-\d+|9{2,}")
#: The line under the header of a printed table.
RULE = re.compile(r"[-=:+]{3,}")


@dataclass(frozen=True, eq=False)
class Mentions:
    """On `lines[k]` of the file, `names[source[k]]` names `names[target[k]]`, perhaps with a weight."""

    file: str
    names: list[str]
    source: np.ndarray
    target: np.ndarray
    lines: np.ndarray
    notes: Notes
    weights: np.ndarray | None = None
    #: Which of them the file declares to have no direction.
    undirected: np.ndarray | None = None
    layout: str = "pairs"
    #: The row of the sheet that each stands in.
    rows: np.ndarray | None = None

    def only(self, kept: np.ndarray) -> "Mentions":
        each = ("source", "target", "lines", "weights", "undirected", "rows")
        return replace(self, **{name: a if (a := getattr(self, name)) is None else a[kept] for name in each})


def used_codes(sheet: Sheet, codes: np.ndarray) -> np.ndarray:
    """The different codes, less the blank. Quicker than sorting them."""
    used = np.zeros(len(sheet.words), dtype=bool)
    used[codes] = True
    return np.flatnonzero(used[1:]) + 1


def _named(table: Table, ends: Ends, limits: Limits) -> tuple[np.ndarray, np.ndarray]:
    """The row and the code of each filled cell of friends."""
    sheet, rows, found, count = table.sheet, table.rows, [], 0
    for at in sorted(ends.friends):
        rows = rows[sheet.widths[rows] > at]
        codes = sheet.column(at, rows)
        found.append((rows[codes > 0], codes[codes > 0]))
        limits.enforce("link_rows", count := count + len(found[-1][0]), sheet.file)
    rows, codes = (np.concatenate(each) for each in zip(*found, strict=True))
    order = np.argsort(rows, kind="stable")
    return rows[order], codes[order]


def _no_link_rows(table: Table, ends: Ends, person: np.ndarray, known: set[Loose], notes: Notes) -> np.ndarray:
    """Sets aside comments, totals and repeated headers, which all start with something that is nobody's name."""
    sheet, rows = table.sheet, table.rows
    aside = np.zeros(len(sheet), dtype=bool)
    if sheet.declared:
        return aside

    def set_aside(kind: str, codes: np.ndarray, words: Sequence[int]) -> None:
        found = rows[np.isin(codes, words) & ~aside[rows]]
        notes.add(kind, sheet.lines[found])
        aside[found] = True

    first = sheet.column(0, rows)
    marked = used_codes(sheet, first[sheet.marked[rows]]).tolist()
    set_aside("comment", first, [code for code in marked if loose(sheet.words[code]) not in known])
    strangers = {code: w for code in used_codes(sheet, person).tolist() if loose(w := sheet.words[code]) not in known}
    friend = sheet.column(ends.friends[0], rows)
    title = table.title(ends.person or 0).casefold()
    headers = [
        code
        for code, word in strangers.items()
        if word.casefold() == title or sounds_like(word, "person", "id", "subtitle")
    ]
    set_aside("header", person, headers)
    set_aside("footer", person, [code for code, word in strangers.items() if sounds_like(word, "totals")])
    if known and all(not isinstance(name, str) or re.search(r"\d", name) for name in list(known)[:200]):
        # Among ids with digits, a row of two wordy strangers is a note.
        wordy = [code for code, word in strangers.items() if " " in word or not re.search(r"\d", word)]
        others = used_codes(sheet, friend[np.isin(person, wordy)]).tolist()
        unknown = [code for code in others if loose(sheet.words[code]) not in known]
        once = np.flatnonzero(np.bincount(np.concatenate([person, friend])) == 1)
        set_aside("footer", np.where(np.isin(friend, unknown), person, 0), np.intersect1d(wordy, once).tolist())
    return aside


def _check_widths(table: Table, ends: Ends, aside: np.ndarray, options: Options) -> None:
    """A cell past the others may be half of a name, so no row may have one that nothing explains."""
    sheet = table.sheet
    rows = table.rows[~aside[table.rows]]
    if sheet.declared or sheet.layout or options.friends or not len(rows):
        return
    if table.header is not None:
        width = max(len(table.written), int(sheet.written[table.header]) * (sheet.separator != "space"))
    else:
        # An optional weight or time is no fault, as long as it is a number.
        width = int(np.median(sheet.written[rows]))
        last = sheet.cells[sheet.starts[rows + 1] - 1][sheet.widths[rows] > width]
        if all(map(is_number, sheet.spell(np.unique(last)))) and sheet.separator != "comma":
            return
    width = max(width, max(ends.friends) + 1, (ends.person or 0) + 1)
    if len(wide := rows[sheet.widths[rows] > width]):
        person = table.titles[ends.person or 0]
        raise table.too_wide(wide[0], width, Answer("lists", {"layout": "lists"}, {"one": quoted(person)}))


def _filled_down(person: np.ndarray, has_friend: np.ndarray) -> np.ndarray:
    """Spreadsheets often name each person once, and leave the cells beside their other friends blank or merged."""
    named = person[person > 0]
    if 5 * np.count_nonzero(has_friend & (person == 0)) < len(person) or len(np.unique(named)) < len(named):
        return person
    return np.where(has_friend, person[np.maximum.accumulate(np.arange(len(person)) * (person > 0))], person)


def read_mentions(table: Table, ends: Ends, known: set[Loose], options: Options, limits: Limits) -> Mentions:
    sheet, notes = table.sheet, table.notes("links")
    assert ends.person is not None
    person = sheet.column(ends.person, table.rows)
    if len(ends.friends) == 1 and sheet.layout != "graph":
        written, person = person, _filled_down(person, sheet.column(ends.friends[0], table.rows) > 0)
        notes.add("filled_down", sheet.lines[table.rows[person != written]])
    limits.enforce("people", len(used_codes(sheet, person)) / 2, sheet.file)
    aside = _no_link_rows(table, ends, person, known, notes)
    _check_widths(table, ends, aside, options)
    rows, codes = _named(table, ends, limits)
    rows, codes = rows[~aside[rows]], codes[~aside[rows]]

    friends, people = used_codes(sheet, codes), used_codes(sheet, person[~aside[table.rows]])
    limits.enforce("people", len(friends) / 4, sheet.file)
    single = options.layout == "pairs" or sheet.layout == "graph"
    several = {} if single else several_to_a_cell(sheet.spell(friends), known, sheet.broken)
    is_list = bool(several) or len(ends.friends) > 1 or options.layout == "lists"
    own, unknown = set(sheet.spell(people)), set(map(loose, options.unknown))
    numbers: dict[str, int] = {}

    def number(name: str) -> int:
        """The place of a name in `numbers`, or −1 if it stands for nobody."""
        if name not in numbers and loose(name) not in known and sheet.layout != "graph":
            filler = is_list and name not in own and FILLER.fullmatch(name)
            if filler or is_gap(name) or loose(name) in unknown or name in MARKS or RULE.fullmatch(name):
                return -1
        return numbers.setdefault(name, len(numbers))

    source = np.full(len(sheet.words), -1, dtype=np.intc)
    source[people] = [number(name) for name in sheet.spell(people)]
    named = [[number(name) for name in several.get(word, [word])] for word in sheet.spell(friends)]
    sizes, which = np.array([len(each) for each in named], dtype=np.intp), np.searchsorted(friends, codes)
    limits.enforce("link_rows", sizes[which].sum(dtype=np.int64), sheet.file)
    starts, counts = (np.cumsum(sizes) - sizes)[which], sizes[which]
    places = np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
    target = np.array([each for names in named for each in names], dtype=np.intc)[places]
    rows = np.repeat(rows, counts)

    found = Mentions(sheet.file, list(numbers), source[person[rows - table.top]], target, sheet.lines[rows], notes)
    found = replace(found, rows=rows, layout="lists" if is_list else "pairs").only((found.source >= 0) & (target >= 0))
    # In a list of friends, a person alone on a row has none. Among pairs, the row lacks something.
    whole = aside.copy()
    whole[found.rows] = True
    if is_list:
        whole[table.rows[source[person] >= 0]] = True
    notes.add("one_end", sheet.lines[table.rows[~whole[table.rows]]])
    return found
