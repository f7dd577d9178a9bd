"""What the other columns of a list say about each link: its weight, whether it is one at all, and its direction."""

from dataclasses import replace

import numpy as np

from ..cells import is_number, quoted
from ..limits import Answer, Doubt, Refused
from ..options import NO_WEIGHT, Options, place, titled
from ..sheet import Sheet, sample
from ..titles import sounds_like
from ..values import is_gap, numbers_of
from .ends import Ends
from .header import Table
from .mentions import Mentions, used_codes

YES_OR_NO = dict.fromkeys(
    ["yes", "y", "true", "t", "x", *"✓✔☑✅√●•是", "sí", "si", "ja", "oui", "sim", "wahr", "vrai"], 1.0
)
YES_OR_NO |= dict.fromkeys(["no", "n", "false", "f", *"☐否", "nein", "non", "não", "falsch", "faux"], 0.0)
#: Beside one of these, a few other words are kinds of link.
NO_LINK = frozenset({"none", "no", "no tie", "no link", "not friends"})
#: What surveys write for no answer.
CODES = (-9, -99, -999, 9, 99, 999)
#: Numbers this large are times.
LARGEST_WEIGHT = 1e8


def amounts(sheet: Sheet, codes: np.ndarray) -> np.ndarray | None:
    """The number that each word stands for, by code: yes is 1, no is 0 and a gap is NaN. `None` if these are text."""
    used, found = used_codes(sheet, codes), np.full(len(sheet.words), np.nan)
    cells = [word.casefold() for word in sheet.spell(used)]
    if len(cells) < 5 and NO_LINK.intersection(cells) and not any(map(is_number, cells)):
        cells = ["no" if cell in NO_LINK else cell if cell in YES_OR_NO or is_gap(cell) else "yes" for cell in cells]
    cells = [str(YES_OR_NO.get(cell, cell)) for cell in cells]
    if sheet.separator == "semicolon":
        cells = [cell if "." in cell else cell.replace(",", ".") for cell in cells]
    some = [cells[at] for at in np.searchsorted(used, sample(codes[codes > 0])).tolist()]
    if numbers_of(some) is None or (numbers := numbers_of(cells, mostly=0)) is None:
        return None
    found[used] = numbers
    return found


def unanswered(values: np.ndarray, options: Options) -> np.ndarray:
    """Which values are a survey's code for no answer: a lone -9 below the zeros, or a 9 among zeros and ones."""
    odd = np.unique(values[values < 0])
    odd = odd if len(odd) else np.unique(values[values > 1])
    is_code = len(odd) == 1 and odd[0] in CODES and (values == 0).any() and (values == 1).any()
    known = [float(mark) for mark in options.known if is_number(mark)]
    return (values == odd[0]) & (odd[0] not in known) if is_code else np.zeros(len(values), dtype=bool)


def _is_complete(found: Mentions) -> bool:
    """Whether the rows go through every pair of people, so that some column must say which are linked."""
    people = len(found.names)
    if people < 4 or len(found.source) < 0.4 * people * (people - 1):
        return False
    low, high = np.minimum(found.source, found.target).astype(np.int64), np.maximum(found.source, found.target)
    return len(np.unique(low * people + high)) >= 0.4 * people * (people - 1)


def _ticks(title: str, filled: np.ndarray) -> bool:
    """Whether a column only ticks some rows, so that a blank is a no."""
    return bool((filled == 1).all()) and not sounds_like(title, "weight", "made_up")


def choose_weight(table: Table, ends: Ends, found: Mentions, options: Options) -> tuple[int | None, Doubt | None]:
    """The column of weights, where a 0 or a no means that there is no link. And a doubt, if any."""
    sheet, titles = table.sheet, table.titles
    if options.weight is not None:
        if options.weight == NO_WEIGHT and titled(NO_WEIGHT, titles) is None:
            return None, None
        if (at := place(options.weight, titles, "weight", sheet.file)) in (ends.person, *ends.friends):
            raise Refused("weight_is_end", file=sheet.file, name=quoted(titles[at]))
        return at, None
    if len(ends.friends) > 1 or found.rows is None:
        return None, None
    complete, weights, switches = _is_complete(found) and sheet.layout != "graph", [], []
    for at in (at for at in range(min(len(titles), 30)) if at != ends.person and at not in ends.friends):
        title, codes = table.title(at), sheet.column(at, found.rows)
        third = (
            sounds_like(title, "made_up") and at == ends.friends[0] + 1 and (ends.person or 0) <= len(table.written[:1])
        )
        called = sounds_like(title, "weight", "tie")
        few = len(used_codes(sheet, codes)) <= 12
        if not (called or third or few) or (value := amounts(sheet, codes)) is None:
            continue
        values = value[codes]
        filled = values[~np.isnan(values)]
        blank_is_no = complete or (sheet.layout is None and _ticks(title, filled))
        noes = np.count_nonzero(filled == 0) + (len(values) - len(filled)) * blank_is_no
        switch = 0 < noes < len(values) and bool(np.isin(filled, (0, 1)).all() or complete or 2 * noes > len(values))
        if sheet.layout == "graph" and noes:
            # The format has said that these are links, whatever their values.
            continue
        if called:
            weights.append(
                (not (complete and noes), not sounds_like(title, "weight"), "weight" not in title.lower(), at)
            )
        elif (
            sheet.layout == "graph"
            or sounds_like(title, "remark")
            or (sounds_like(title, "no_person") and not complete)
        ):
            continue
        elif (switch and (complete or 10 * noes > len(values))) or (third and 0 < noes < len(values)):
            switches.append(at)
        elif third and not noes and np.abs(filled).max(initial=0) < LARGEST_WEIGHT:
            weights.append((True, True, True, at))

    best = min(weights, default=None)
    if not switches or (best and not (complete and best[0])):
        return best and best[-1], None
    if complete and len(switches) == 1:
        return switches[0], None
    answers = [Answer("weight", {"weight": titles[at]}, {"name": quoted(titles[at])}) for at in switches[:4]]
    answers.append(Answer("no_weight", {"weight": NO_WEIGHT}))
    return None, Doubt("which_rows", *answers, file=sheet.file, name=quoted(titles[switches[0]]))


def weighed(table: Table, found: Mentions, weight: int, options: Options) -> Mentions:
    sheet = table.sheet
    assert found.rows is not None
    codes = sheet.column(weight, found.rows)
    if (value := amounts(sheet, codes)) is None:
        answer = Answer("no_weight", {"weight": NO_WEIGHT})
        raise Refused("not_weights", answer, file=sheet.file, name=quoted(table.titles[weight]))
    values = value[codes]
    coded = unanswered(values, options)
    found.notes.add("no_answer", found.lines[coded])
    found, values = found.only(~coded), values[~coded]
    filled = values[~np.isnan(values)]
    if not filled.any():
        return found
    # Where the rows say who is not linked, a gap says nothing. Elsewhere it is a link like any other.
    marks = (np.isin(filled, (0, 1)).all() and not filled.all()) or _ticks(table.title(weight), filled)
    says_no = sheet.layout != "graph" and (marks or _is_complete(found))
    values = np.nan_to_num(values, nan=0 if says_no else 1)
    found.notes.add("no_link", found.lines[values == 0])
    return replace(found, weights=values).only(values != 0)


def direction_column(table: Table) -> int | None:
    """The column in which Gephi says of each link whether it is directed."""
    for at, title in enumerate(table.written[:30]):
        if sounds_like(title, "direction"):
            said = {word.casefold() for word in table.cells(at, table.plain_rows[:200])}
            if said & {"directed", "undirected", "mutual"}:
                return at
    return None


def with_directions(table: Table, found: Mentions, column: int) -> Mentions:
    sheet = table.sheet
    assert found.rows is not None
    codes = sheet.column(column, found.rows)
    words = [code for code in used_codes(sheet, codes) if sheet.words[code].casefold() in ("undirected", "mutual")]
    return replace(found, undirected=np.isin(codes, words))
