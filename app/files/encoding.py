"""From columns of text to a `Network`: the secret's codes, and a number for each cell that an attacker can use."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...kernels.network import UNKNOWN, Links, Network
from ...kernels.steps import Progress, Steps
from .reading import Reading
from .values import codes_of, numbers_of

#: Text is names or free text if fewer than this share of its filled cells have a value that comes twice.
REPEATED = 0.1
DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ].*)?")
DIGITS = re.compile(r"\d+")


def _days(cells: list[str]) -> np.ndarray | None:
    """ISO dates as a count of days, roughly, since only their order and spacing matter."""
    dates = [DATE.fullmatch(cell) for cell in cells]
    if not any(dates) or not all(date or not cell for date, cell in zip(dates, cells, strict=True)):
        return None
    return np.array([372 * int(date[1]) + 31 * int(date[2]) + int(date[3]) if date else np.nan for date in dates])


def _filled(numbers: np.ndarray) -> np.ndarray:
    """A blank may be a hint, so it gets a value of its own, below the others."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    return np.where(np.isnan(numbers), low - ((high - low) / 4 or abs(low) or 1), numbers)


def _categories(cells: list[str]) -> np.ndarray:
    """0 for a blank, 1 for a value that only one person has, and a code of its own for every other value."""
    codes, values = codes_of(cells)
    sizes = np.bincount(codes[codes != UNKNOWN], minlength=len(values))
    repeated = (sizes > 1) & (sizes[sizes > 1].sum() >= REPEATED * sizes.sum())
    return np.append(np.where(repeated, np.cumsum(repeated) + 1, 1), 0)[codes]


def _order(ids: Sequence[str], rows: Sequence[int]) -> np.ndarray:
    """Ids are sorted as a person would: p2 before p10."""
    keys = [DIGITS.sub(lambda digits: digits[0].zfill(40), each.casefold()) for each in ids]
    return np.column_stack([np.argsort(sorted(range(len(ids)), key=keys.__getitem__)) if ids else rows, rows])


def network_of(
    links: Links,
    table: Mapping[str, Sequence[str]],
    secret: str,
    ids: Sequence[str] = (),
    rows: Sequence[int] | None = None,
) -> Steps[Network]:
    """`table` has a cell for everyone under each title, `secret` among them. Without `rows`, no order is published."""
    codes, answers = codes_of(list(table[secret]))
    others = {title: list(cells) for title, cells in table.items() if title != secret}
    columns: dict[str, np.ndarray] = {}
    categories = set()
    for step, (title, cells) in enumerate(others.items(), 1):
        numbers = numbers_of(cells)
        numbers = _days(cells) if numbers is None else numbers
        column = _categories(cells) if numbers is None else _filled(numbers)
        if len(np.unique(column[codes != UNKNOWN])) > 1:
            columns[title] = column
            categories |= {title} if numbers is None else set()
        yield Progress("encoding", step, len(others))
    return Network(
        np.column_stack([np.zeros((len(codes), 0)), *columns.values()]),
        tuple(columns),
        links,
        codes,
        len(answers),
        categories=frozenset(categories),
        order=None if rows is None else _order(ids, rows),
        ids=ids,
        table=others,
        secret_name=secret,
        answers=tuple(answers),
    )


def encode(reading: Reading, secret: str) -> Steps[Network]:
    return network_of(reading.links, reading.columns, secret, reading.ids, reading.rows)
