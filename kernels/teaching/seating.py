"""Seats each person of a small network on a grid, so that boxes never overlap and few links cross or pass under one.

All costs are whole numbers and every draw is seeded, so each machine finds the same picture.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..network import Links
from ..randomness import Stream
from .boxes import side, touches

#: The grid has room for about this many boxes for each person, and a seat at every half box along a row.
ROOM = 2.6
SWEEPS = 30
#: What a crossing costs, and in the same unit a link under a box, a link of typical length, a close neighbor,
#: and a close stranger.
CROSSING, UNDERPASS, LENGTH, CROWDING, MINGLING = 100, 180, 12, 45, 120
#: The noise in the first and last sweeps.
HOT, COLD = 130, 35
#: Strangers mind each other up to this many typical gaps apart.
REACH = 2.0


@dataclass(frozen=True, eq=False)
class Grid:
    """S × 2 `seats` in rows of `columns`, and tables over them. For seats a, b and c:

    `left[c, a, b]` and `under[c, a, b]` say whether c is left of the line a → b, and whether that passes under its box.
    `taken[a, b]` says whether boxes at a and b would overlap, and `apart[a, b]` is their distance in typical gaps.
    """

    columns: int
    seats: np.ndarray
    left: np.ndarray
    under: np.ndarray
    taken: np.ndarray
    apart: np.ndarray


def make_grid(people: int, area: tuple[int, int], box: tuple[int, int], solid: float) -> Grid:
    """Seats for boxes of size `box`, which overlap only if `area` cannot hold them. Links mind each `solid` share."""
    width, height = (max(whole - part, 1) for whole, part in zip(area, box, strict=True))
    # Boxes keep a tenth of their size apart, which leaves a lane for a link. In a crowd they have to close up.
    spacing = max(1.1, math.sqrt(area[0] * area[1] / (box[0] * box[1] * ROOM * max(people, 12))))
    while True:
        columns, rows = int(2 * width / (spacing * box[0])) + 1, int(height / (spacing * box[1])) + 1
        if (columns + 1) // 2 * rows >= people:
            break
        spacing *= 0.97
    row, column = np.divmod(np.arange(rows * columns), columns)
    x, y = column * width // max(columns - 1, 1), row * height // max(rows - 1, 1)
    seats = np.column_stack([x + box[0] // 2, y + box[1] // 2]).astype(np.int32)
    half = (np.array(box) * solid // 2).astype(np.int32)
    start, end = seats[:, None], seats[None]
    under = np.array([touches(start, end, seat, half) for seat in seats])
    everywhere = np.arange(len(seats))
    under[everywhere, everywhere] = under[everywhere, :, everywhere] = False
    # Distance is counted half way between pixels and boxes, since wide boxes need more room sideways.
    squash = (box[0] / box[1]) ** 0.25
    offsets = (start - end) * np.array([1 / squash, squash])
    return Grid(
        columns,
        seats,
        np.array([side(start, end, seat) > 0 for seat in seats]),
        under,
        (row[:, None] == row) & (np.abs(column[:, None] - column) < 2),
        np.sqrt((offsets**2).sum(axis=2) * people / (area[0] * area[1])),
    )


def seat(links: Links, grid: Grid, start: np.ndarray, strangers: np.ndarray, stream: Stream) -> np.ndarray:
    """n × 2: a seat for each person.

    `strangers` (n × n, from 0 to 1) says who should sit apart. The search is simulated annealing from the n × 2
    places of `start`: each person in turn moves to the cheapest of all the free seats, with less noise in each sweep.
    """
    people = links.people
    source, target = links.pairs()
    length = np.rint(LENGTH * grid.apart**2).astype(np.int32)
    crowding = np.rint(CROWDING / np.maximum(grid.apart, 0.3) ** 2).astype(np.int32)
    mingling = np.rint(MINGLING * np.maximum(1 - grid.apart / REACH, 0)).astype(np.int32)
    shunned = np.rint(16 * strangers).astype(np.int32)

    at = _nearest_seats(grid, start, np.argsort(-links.degree, kind="stable"))
    # For a link between any two seats: whether it would cross each link, how many in all, and under how many boxes.
    crosses = np.array([_crossers(grid, *ends) for ends in np.column_stack([at[source], at[target]]).tolist()])
    crosses = crosses.reshape(links.count, *grid.taken.shape)
    crossings, underpasses = crosses.sum(axis=0, dtype=np.int16), grid.under[at].sum(axis=0, dtype=np.int16)
    own = [np.flatnonzero((source == person) | (target == person)) for person in range(people)]
    rest = [np.flatnonzero((source != person) & (target != person)) for person in range(people)]
    others = [np.delete(np.arange(people), person) for person in range(people)]

    for done in np.linspace(0, 1, SWEEPS):
        # Noise of this shape (Gumbel's) makes the cheapest seat a draw from the Boltzmann distribution.
        noise = np.log(-np.log(stream.uniform(people, len(grid.seats)).clip(1e-9)))
        noise = np.rint(HOT * (COLD / HOT) ** done * noise * (done < 0.97)).astype(np.int32)
        # Minding the boxes from the start would freeze the tangle.
        strictness = round(UNDERPASS * (0.2 + 0.8 * done**2))
        for person in range(people):
            was, friends, seated = at[person], at[links.of(person)], at[others[person]]
            crossed = crossings[friends].sum(axis=0) - crosses[own[person][:, None], friends].sum(axis=(0, 1))
            # A curve gets past one box easily, and past several only by a detour.
            beneath = underpasses[friends] - grid.under[was, friends]
            hidden = (beneath**2).sum(axis=0)
            hiding = grid.under[:, at[source[rest[person]]], at[target[rest[person]]]].sum(axis=1)
            costs = CROSSING * crossed + strictness * (hidden + hiding) + length[friends].sum(axis=0) + noise[person]
            costs += crowding[seated].sum(axis=0) + shunned[person] @ mingling[at] // 16
            costs[grid.taken[seated].any(axis=0)] = np.iinfo(np.int32).max
            at[person] = now = costs.argmin()
            if now != was:
                underpasses += grid.under[now].view(np.int8) - grid.under[was].view(np.int8)
                for link in own[person]:
                    moved = _crossers(grid, at.item(source[link]), at.item(target[link]))
                    crossings += moved.view(np.int8) - crosses[link].view(np.int8)
                    crosses[link] = moved
    return grid.seats[at].astype(int)


def _nearest_seats(grid: Grid, start: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Only every other seat of a row is offered, so that nobody is left without one."""
    free = np.arange(len(grid.seats)) % grid.columns % 2 == 0
    at = np.zeros(len(start), dtype=np.intp)
    for person in order:
        at[person] = np.where(free, ((grid.seats - start[person]) ** 2).sum(axis=1), math.inf).argmin()
        free[at[person]] = False
    return at


def _crossers(grid: Grid, one: int, other: int) -> np.ndarray:
    """S × S: whether a link between two seats crosses the link one → other."""
    beside = grid.left[:, one, other]
    found = (grid.left[one] ^ grid.left[other]) & (beside[:, None] ^ beside)
    found[one] = found[other] = found[:, one] = found[:, other] = False
    return found
