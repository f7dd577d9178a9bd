"""From columns of text to the secret's codes and the numbers that the attacks use."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from unicodedata import normalize

import numpy as np

from ...kernels.leak import Case
from ...kernels.network import UNKNOWN, Network
from ...kernels.steps import Progress, Steps
from .cells import heading, in_order, is_number, loose, quoted
from .limits import MOST_VALUES, Refused
from .reading import Reading

#: Text columns share this many encoded columns between them, and each has at least two.
ENCODED_WIDTH = 64
#: A column of many different numbers is cut into this many equal groups for the one-column attack.
BINS = 8
#: A column is numbers if at least this share of its filled cells are.
MOSTLY = 0.9
NOT_A_NUMBER = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"})
THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})*(\.\d+)?")


@dataclass(frozen=True, eq=False)
class Encoded:
    """`values` spells each code of the secret, and `left_out` names the columns that no attack could use."""

    case: Case
    secret: str
    values: list[str]
    left_out: list[str]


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


def _numbers(cells: list[str]) -> np.ndarray | None:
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


def _from_numbers(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Levels, with the missing on level 0, and the numbers with their median for the missing."""
    missing = np.isnan(numbers)
    present = numbers[~missing]
    edges = np.unique(present)
    if len(edges) > min(MOST_VALUES, max(len(present) // 5, 2)):
        edges = np.unique(np.quantile(present, np.arange(BINS) / BINS, method="lower"))
    levels = np.where(missing, 0, np.searchsorted(edges, numbers, side="right"))
    return levels, np.where(missing, np.median(present), numbers)[:, None]


def _text_levels(cells: list[str]) -> np.ndarray | None:
    """Levels from the commonest value down, with the rare and the blank on 0. `None` for names and free text."""
    filled = Counter(filter(None, cells))
    if len(filled) > 2 and (
        2 * len(filled) > filled.total() or 5 * sum(n for _, n in filled.most_common(MOST_VALUES)) < filled.total()
    ):
        return None
    codes, values = codes_of(cells)
    rank = np.argsort(np.argsort(-np.bincount(codes[codes != UNKNOWN], minlength=len(values)), kind="stable"))
    return np.append(np.where(rank < MOST_VALUES, rank + 1, 0), 0)[codes]


def encode(reading: Reading, secret: str) -> Steps[Encoded]:
    codes, values = codes_of(reading.columns[secret])
    others = {title: cells for title, cells in reading.columns.items() if title != secret}
    levels: dict[str, np.ndarray] = {}
    blocks: dict[str, np.ndarray] = {}
    for step, (title, cells) in enumerate(others.items(), 1):
        if (numbers := _numbers(cells)) is not None:
            levels[title], blocks[title] = _from_numbers(numbers)
        elif (found := _text_levels(cells)) is not None:
            levels[title] = found
        yield Progress("encoding", step, len(others))
    levels = {title: found for title, found in levels.items() if np.ptp(found)}

    width = max(ENCODED_WIDTH // max(len(levels.keys() - blocks.keys()), 1), 2)
    blocks = {
        t: blocks[t] if t in blocks else found[:, None] == np.arange(1, min(found.max(), width) + 1)
        for t, found in levels.items()
    }
    origins = tuple(title for title, block in blocks.items() for _ in range(block.shape[1]))
    table = np.hstack([np.zeros((len(codes), 0)), *blocks.values()])
    network = Network(table, origins, reading.links, codes, len(values))
    return Encoded(Case(network, levels, origins), secret, values, [title for title in others if title not in levels])
