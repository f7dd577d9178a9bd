"""From columns of text to the secret's codes and the numbers that the attacks use."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...kernels.leak import Case
from ...kernels.network import UNKNOWN, Network
from ...kernels.steps import Progress, Steps
from .limits import MOST_VALUES
from .reading import Reading
from .values import codes_of, numbers_of

#: Text columns share this many encoded columns between them, and each has at least two.
ENCODED_WIDTH = 64
#: A column of many different numbers is cut into this many equal groups for the one-column attack.
BINS = 8


@dataclass(frozen=True, eq=False)
class Encoded:
    """`values` spells each code of the secret, and `left_out` names the columns that no attack could use."""

    case: Case
    secret: str
    values: list[str]
    left_out: list[str]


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
        if (numbers := numbers_of(cells)) is not None:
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
