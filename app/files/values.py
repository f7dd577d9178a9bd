"""What the cells of a column mean: codes, numbers, and whether it can be the secret."""

import re
from collections import Counter
from decimal import Decimal
from unicodedata import normalize

import numpy as np

from ...kernels.network import UNKNOWN
from .cells import heading, in_order, is_number, loose, quoted
from .limits import MOST_VALUES, Refused
from .reading import Reading

#: A column is numbers if at least this share of its filled cells are.
MOSTLY = 0.9
NOT_A_NUMBER = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"})
THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})*(\.\d+)?")


def _value(cell: str) -> str | Decimal:
    return loose(cell.removesuffix(".") or cell)


def codes_of(cells: list[str]) -> tuple[np.ndarray, list[str]]:
    """A code for each cell, UNKNOWN if blank, and each code's commonest spelling. Male and male are one value."""
    spellings = [cell for cell, _ in Counter(cells).most_common() if cell]
    names: dict[str | Decimal, str] = {}
    for index in in_order([cell.removesuffix(".") for cell in spellings]):
        names.setdefault(_value(spellings[index]), spellings[index])
    number = {key: code for code, key in enumerate(names)}
    code = {cell: number[_value(cell)] for cell in spellings} | {"": UNKNOWN}
    return np.array([code[cell] for cell in cells], dtype=np.intp), list(names.values())


def _value_count(cells: list[str]) -> int:
    distinct = set(cells) - {""}
    return len(distinct) if len(distinct) > 10 * MOST_VALUES else len(set(map(_value, distinct)))


def candidates(reading: Reading) -> dict[str, int]:
    """The columns that could be the secret, with their number of values. A different value for everyone is a name."""
    counts = {title: _value_count(cells) for title, cells in reading.columns.items()}
    return {
        title: n
        for title, n in counts.items()
        if 2 <= n <= MOST_VALUES and (n == 2 or n < sum(map(bool, reading.columns[title])))
    }


def secret_column(reading: Reading, asked: str | None) -> str:
    """The column that `asked` names, in any case or padding. Raises `Refused` if it cannot be the secret."""
    possible = candidates(reading)
    if not possible and (asked is None or heading(asked) not in map(heading, reading.columns)):
        raise Refused("no_table" if reading.table is None else "no_column", file=reading.table, most=MOST_VALUES)
    listed = ", ".join(map(quoted, list(possible)[:20]))
    if asked is None:
        raise Refused("pick", columns=listed)
    named = [title for title in reading.columns if title == asked.strip()]
    named = named or [title for title in reading.columns if heading(title) == heading(asked) != ""]
    if len(named) != 1:
        raise Refused(
            "no_such" if reading.has_header else "no_header", name=quoted(asked), file=reading.table, columns=listed
        )
    if named[0] not in possible:
        cause = "values" if possible else "values_only"
        raise Refused(
            cause, name=quoted(named[0]), n=_value_count(reading.columns[named[0]]), most=MOST_VALUES, columns=listed
        )
    return named[0]


def numbers_of(cells: list[str]) -> np.ndarray | None:
    """The column as numbers, or `None` if it is text. Blanks and a few stray words are NaN.

    Commas group thousands if they all can, and are decimal commas otherwise.
    """
    counts = Counter(cell for cell in cells if cell.casefold() not in NOT_A_NUMBER)
    bare = {cell: normalize("NFKC", cell).replace("−", "-").replace(" ", "").strip("$€£%") for cell in counts}
    comma = "" if all(THOUSANDS.fullmatch(text) for text in bare.values() if "," in text) else "."
    bare = {cell: text.replace(",", comma) for cell, text in bare.items()}
    value = {cell: min(max(float(text), -1e150), 1e150) for cell, text in bare.items() if is_number(text)}
    if not value or sum(counts[cell] for cell in value) < MOSTLY * counts.total():
        return None
    return np.array([value.get(cell, np.nan) for cell in cells])
