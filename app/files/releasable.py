"""Which of an owner's columns may be released, and how their values are then written."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from ...kernels.defenses.coarsening import roundest
from ...kernels.network import UNKNOWN, Network
from ...kernels.steps import Progress, Steps
from .cells import heading, loose
from .values import codes_of, numbers_of

#: Cells are data, and so the same in every language. OTHER stands for rare values, and ANY for a single band.
OTHER, ANY = "other", "any"

#: Headings of columns that name a person, in the languages of the site.
NAMING = re.compile(
    r"(?<![a-z])(u?u?ids?|label|(first|last|sur|user|nick|full|given|family)?names?|e?mail|(tele)?phone|mobile|address"
    r"|ssn|passport|nombres?|apellidos?|correo|tel[eé]fono|dni)(?![a-z])|姓名|名字|学号|电话|邮箱|身份证"
)
#: Under such a heading, a column with more values than this is taken at its word.
FEW_VALUES = 12
#: Whole numbers that differ for this share of the people may be anyone's number in another register.
ALMOST_ALL = 0.95
#: The doubts that the owner cannot overrule. The others are "named", "numbered" and "secret".
FINAL = ("id", "text")


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are what the attackers get. `codes` tell apart the cells as written, and `spellings` spell them."""

    values: np.ndarray
    codes: np.ndarray
    spellings: Sequence[str]
    kind: str
    doubt: str | None = None

    @property
    def has_one_offs(self) -> bool:
        """Whether a text comes only once. It may be a name or a remark, so it is written as "other"."""
        return self.kind == "category" and bool((np.bincount(self.codes[self.codes != UNKNOWN]) == 1).any())

    def written(self, released: np.ndarray) -> tuple[np.ndarray, Sequence[str]]:
        """A code for everyone, UNKNOWN for a blank, and each code's text, given the values that a defense left."""
        filled = self.codes != UNKNOWN
        _, firsts, level = np.unique(released[filled], return_index=True, return_inverse=True)
        codes = np.full(len(released), UNKNOWN)
        codes[filled] = level
        own, values = self.codes[filled], self.values[filled]
        if self.kind == "category":
            mixed = (np.bincount(level, own != own[firsts][level]) > 0) | (np.bincount(level) == 1)
            texts = [
                OTHER if is_mixed else self.spellings[code] for is_mixed, code in zip(mixed, own[firsts], strict=True)
            ]
            distinct, merged = np.unique(np.array(texts, dtype=object), return_inverse=True)
            return np.append(merged, UNKNOWN)[codes], distinct.tolist()
        if np.array_equal(released, self.values):
            return codes, [self.spellings[int(code)] for code in own[firsts]]
        order = np.argsort(values, kind="stable")
        starts = np.flatnonzero(np.diff(level[order])) + 1
        if self.kind == "date":
            return codes, _date_bands([self.spellings[int(code)] for code in own[order[starts]]])
        edges = [roundest(*values[order[start - 1 : start + 1]].tolist()) for start in starts]
        return codes, _number_bands(edges, whole=bool((values % 1 == 0).all()))


def _digits(number: float) -> str:
    """A true minus sign starts no formula."""
    return np.format_float_positional(number + 0.0, trim="-").replace("-", "−")


def _number_bands(edges: list[float], whole: bool) -> list[str]:
    if not edges:
        return [ANY]
    edges = [float(np.ceil(edge)) for edge in edges] if whole else edges
    between = [
        _digits(low) if low == high - whole else f"{_digits(low)} to {_digits(high - whole)}"
        for low, high in pairwise(edges)
    ]
    return [f"under {_digits(edges[0])}", *between, f"{_digits(edges[-1])} or more"]


def _date_bands(days: list[str]) -> list[str]:
    if not days:
        return [ANY]
    between = [f"{low} to {high}" for low, high in pairwise(days)]
    return [f"before {days[0]}", *between, f"{days[-1]} or later"]


def _copies(codes: np.ndarray, secret: np.ndarray) -> bool:
    """Whether the column is the secret under other names: one value for each answer."""
    both = (codes != UNKNOWN) & (secret != UNKNOWN)
    pairs = set(zip(codes[both].tolist(), secret[both].tolist(), strict=True))
    return 2 <= len(pairs) == len(np.unique(codes[both])) == len(np.unique(secret[both])) < both.sum() / 2


def _holds_ids(column: Column, ids: Mapping[object, int]) -> tuple[bool, bool]:
    """Whether the column surely holds ids, a person's own or their manager's, and whether it may."""
    places = np.array([ids.get(loose(cell), UNKNOWN) for cell in column.spellings])
    filled = np.flatnonzero(column.codes != UNKNOWN)
    own = 2 * np.count_nonzero(places[column.codes[filled]] == filled) > len(filled) > 2
    among = len(places) > FEW_VALUES and (places != UNKNOWN).mean() >= ALMOST_ALL
    # Ages are among the ids 1 to 1,000 by accident, but they do not run from one end of them to the other.
    return bool(own or (among and column.kind != "number")), bool(among and np.ptp(places) > 0.8 * len(ids))


def _doubt(title: str, column: Column, secret: np.ndarray, ids: Mapping[object, int]) -> str | None:
    filled = column.codes != UNKNOWN
    distinct, people = len(column.spellings), int(filled.sum())
    personal = distinct > max(people / 2, 2)
    surely, perhaps = _holds_ids(column, ids)
    if surely or heading(title) == "id":
        return "id"
    if column.kind == "category" and personal:
        return "text"
    if _copies(column.codes, secret):
        return "secret"
    if NAMING.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold()) and (personal or distinct > FEW_VALUES):
        return "named"
    whole = column.kind == "number" and not (column.values[filled] % 1).any()
    return "numbered" if perhaps or (whole and distinct >= max(ALMOST_ALL * people, FEW_VALUES)) else None


def _column(title: str, cells: list[str], network: Network) -> Column:
    if title not in network.names:
        codes, spellings = codes_of(cells)
        return Column(codes.astype(np.float64), codes, spellings, "category", "text" if len(spellings) != 1 else None)
    values = network.values[:, network.names.index(title)]
    if title in network.categories:
        return Column(values, *codes_of(cells), "category")
    numbers = numbers_of(cells)
    filled = np.array(list(map(bool, cells))) if numbers is None else ~np.isnan(numbers)
    # A date is audited by its day, so its time of day is left behind.
    cells = [cell[:10] for cell in cells] if numbers is None else cells
    codes = np.full(len(cells), UNKNOWN)
    codes[filled] = np.unique(values[filled], return_inverse=True)[1]
    spelled = {code: cell for (code, cell), _ in Counter(zip(codes.tolist(), cells, strict=True)).most_common()[::-1]}
    spellings = [spelled[code] for code in range(codes.max() + 1)]
    return Column(values, codes, spellings, "date" if numbers is None else "number")


_found: WeakKeyDictionary[Network, dict[str, Column]] = WeakKeyDictionary()


def columns_of(network: Network) -> Steps[dict[str, Column]]:
    """Every column but the secret, each with any doubt about releasing it."""
    if network in _found:
        return _found[network]
    unwritten = (name for name in network.names if name not in network.table)
    table = {
        **network.table,
        **{name: [f"{value:.15g}" for value in network.values[:, network.names.index(name)]] for name in unwritten},
    }
    found: dict[str, Column] = {}
    ids: dict[object, int] = {loose(name): row for row, name in enumerate(network.ids)}
    for step, (title, cells) in enumerate(table.items(), 1):
        column = _column(title, list(cells), network)
        found[title] = replace(column, doubt=column.doubt or _doubt(title, column, network.secret, ids))
        yield Progress("encoding", step, len(table))
    # A column such as "advisor" repeats its values, but they are the names in another.
    names = {loose(cell) for each in found.values() if each.doubt in ("text", "named") for cell in each.spellings}
    for title, column in found.items():
        shared = sum(loose(cell) in names for cell in column.spellings) if column.kind == "category" else 0
        if column.doubt is None and 2 * shared > len(column.spellings) > 2:
            found[title] = replace(column, doubt="named")
    _found[network] = found
    return found
