"""How the links name the table's people: by which of its columns, or by its rows, and counting from where."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ....kernels.steps import Progress, Steps
from ..cells import counts_from, heading, in_order, is_number, loose, quoted, whole
from ..limits import MOST_COLUMNS, Answer, Doubt, Refused
from ..options import ROW_NUMBERS, Column, place, titled
from ..sheet import Sheet
from ..titles import sounds_like
from .header import Table
from .matching import people_in, samples_of, weigh
from .mentions import Mentions
from .people import People

MOST_KEYS = 8
FRACTION = re.compile(r"-?\d{1,20}[.,]0{0,20}[1-9]")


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


def asked_id(table: Table, asked: Column) -> int | None:
    if asked == ROW_NUMBERS and titled(ROW_NUMBERS, table.titles) is None:
        return None
    return place(asked, table.titles, "id", table.sheet.file)


def id_answer(table: Table, key: int | None) -> Answer:
    if key is None:
        return Answer("rows", {"id": ROW_NUMBERS})
    return Answer("id", {"id": table.titles[key]}, {"name": quoted(table.titles[key])})


def _is_index(table: Table, key: int) -> bool:
    """Whether a column is the row numbers that a program added."""
    return table.header is not None and table.counts_rows(key) and sounds_like(table.title(key), "row_number")


def own_id(table: Table, keys: Sequence[int]) -> int | None:
    """Where the links name nobody: the column that is called an id, or else one that tells everyone apart."""
    cells = {key: table.cells(key, table.plain_rows) for key in keys}
    unique = [key for key in keys if len(set(cells[key])) == len(cells[key]) > 0 and not _is_index(table, key)]
    called = (key for key in unique if sounds_like(table.title(key), "id", "person"))
    return next(called, next((key for key in unique if not key or not is_number(cells[key][0])), None))


def _fit(people: Table, key: int | None, links: Table, samples: Sequence[Counter[str]]) -> Steps[tuple[float, float]]:
    """How many people the two best columns of the links name by this key, and the lesser share of their cells."""
    known, found = people_in(people.sheet, key, people.top if key is None else 0), []
    for step, cells in enumerate(samples):
        found.append(weigh(cells, known, links.sheet.broken))
        yield Progress("matching", step, len(samples))
    two = sorted(found, key=lambda column: -column.share * column.different)[:2]
    return sum(column.share * column.different for column in two), min((column.share for column in two), default=0)


def _break_tie(people: Table, links: Table, tied: list[int]) -> list[int]:
    """Of columns that fit about as well, best first, the one to take. Several if the visitor has to say."""
    cells = {key: tuple(map(loose, people.cells(key, people.plain_rows[:300]))) for key in tied}
    # Two columns with the same ids are one reading, and a program's row numbers yield to a column of someone's own.
    tied = [key for key in tied if not _is_index(people, key)] or tied
    tied = [key for at, key in enumerate(tied) if cells[key] not in [cells[other] for other in tied[:at]]]
    in_links = set(map(heading, links.written)) - {""}
    named = [k for k in tied if sounds_like(people.title(k), "id", "person") or heading(people.title(k)) in in_links]
    numeric = [key for key in tied if cells[key] and not isinstance(cells[key][-1], str)]
    same_names = any(2 * len({*cells[key]} & {*cells[tied[0]]}) > len(cells[key]) for key in tied[1:])
    if (len(numeric) > 1 or same_names) and len(named) != 1:
        return sorted(tied)
    return [max(named or tied, key=lambda key: sounds_like(people.title(key), "id"))]


def choose_id(
    people: Table, keys: Sequence[int], links: Table, labels: Sequence[Counter[str]] | None
) -> Steps[tuple[int | None, Refused | None]]:
    """The column whose values fill the links best, or `None` for row numbers. And a doubt, if any.

    `labels` are those of a matrix. A list is judged by its columns.
    """
    samples = labels or samples_of(links)[: 2 if links.sheet.layout else MOST_COLUMNS]
    if not labels and len(samples) > 2 and links.counts_rows(0):
        # Row numbers in the links would vouch for row numbers in the table.
        samples = samples[1:]
    keys, scores = [key for key in keys if key < len(people.titles)], {}
    for key in keys:
        scores[key], _ = yield from _fit(people, key, links, samples[:20] if len(keys) > 1 else samples)
    by_rows, share = yield from _fit(people, None, links, samples[:20])
    best, files = max(scores.values(), default=0), {"links": links.sheet.file, "file": people.sheet.file}
    tied = sorted((key for key in keys if best and scores[key] >= 0.9 * best), key=lambda key: -scores[key])
    called = [key for key in keys if sounds_like(people.title(key), "id")]

    ways: Sequence[int | None]
    if share > 0.97 and by_rows > 1.1 * best and not any(key in called or people.counts_rows(key) for key in tied):
        if called and not best:
            return called[0], Doubt("numbered", id_answer(people, None), **files)
        ways = [None, *tied] if 2 * best > by_rows else [None]
    elif tied:
        ways = _break_tie(people, links, tied)
    else:
        names = [cell for cells in samples for cell in cells]
        example = next((name for name in names if not is_number(name)), names[0] if names else "")
        return keys[0] if keys else 0, Refused("no_match", example=quoted(example), **files) if example else None
    return ways[0], Doubt("which_id", *(id_answer(people, way) for way in ways), **files) if ways[1:] else None


def renumbered(
    found: Mentions, people: People, by_rows: bool, start: int | None
) -> tuple[Mentions, People, int | None]:
    """Where the links number people, makes both files count alike. `start` is the links' number for the first person.

    Some programs count from 0 and some from 1, and nearly every name matches either way.
    """
    numbers = [whole(name) for name in found.names]
    counted = [number for number in numbers if number is not None]
    own = counts_from([people.ids[row] for row in in_order(people.ids)]) if counted else None
    if own is None:
        return found, people, None
    fitting = [first for first in (0, 1) if first <= min(counted) and max(counted) < first + len(people.ids)]
    if start is None and by_rows and len(fitting) < 2:
        start = fitting[0] if fitting else min(min(counted), 1)
    if start is None and (by_rows or fitting == [1 - own]):
        answers = (Answer("count_from", {"count_from": first}, {"first": first}) for first in (0, 1))
        blanks = {"links": found.file, "file": people.file, "low": min(counted), "high": max(counted)}
        cause = "count_rows" if by_rows else "count_ids"
        raise Doubt(cause, *answers, first=own, last=own + len(people.ids) - 1, **blanks)
    if start is None or start == own:
        return found, people, start
    if by_rows:
        return found, replace(people, ids=[str(start + row) for row in range(len(people.ids))]), start
    names = [name if n is None else str(n + own - start) for name, n in zip(found.names, numbers, strict=True)]
    return replace(found, names=names), people, start


def by_position(found: Mentions, people: People, table: Table, key: int | None, asked: bool) -> Mentions:
    """A matrix with no labels has the table's people in order of their rows, or of their numbers if `asked`."""
    if len(found.names) != len(people.ids):
        raise Refused("matrix_size", links=found.file, file=people.file, rows=len(found.names), people=len(people.ids))
    by_number = [people.ids[row] for row in in_order(people.ids)]
    if by_number == people.ids or counts_from(by_number) is None:
        return replace(found, names=people.ids)
    if not asked:
        raise Doubt("which_id", id_answer(table, key), id_answer(table, None), links=found.file, file=people.file)
    return replace(found, names=by_number)
