"""What can be done to a release before anyone sees it.

A defense takes the release and the task, and gives a new release, at once or in steps. It has no private secret.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ..gcn.training import Task
from ..measures import correlations
from ..network import Links, Release
from ..paper.directions import DIRECTIONS, remove
from ..paper.dpgcn import disentangle
from ..paper.runs import DPGCN_SEED
from ..steps import Progress, Steps

Defense = Callable[[Release, Task], Release | Steps[Release]]

SAFEST = 10
NEAREST = 10
#: Distances held at once while relinking.
BLOCK = 100_000


def keeping(names: Iterable[str]) -> Defense:
    """The defense that releases these columns only."""
    return lambda release, task: release.keeping(names)


def without_single(release: Release, task: Task) -> Release:
    return release.keeping(name for name in release.names if name != "Single")


def safest_columns(release: Release, task: Task) -> Release:
    """The ten columns with the largest |correlation with y| − |correlation with s|."""
    train, revealed = task.split.train, release.revealed
    useful = np.abs(correlations(release.columns[train], task.label[train]))
    telling = np.abs(correlations(release.columns[revealed], release.secret[revealed]))
    return release.keeping(release.names[index] for index in np.argsort(telling - useful, kind="stable")[:SAFEST])


def _without_direction(name: str) -> Defense:
    return lambda release, task: remove(release, DIRECTIONS[name](release))


def disentangled(release: Release, task: Task) -> Steps[Release]:
    """DP-GCN's X·W₂."""
    return (yield from disentangle(release, task, task.split.seed(DPGCN_SEED))).release


def hide_links(release: Release, task: Task) -> Release:
    """Remove every link of the private people."""
    return replace(release, links=release.links.without(task.split.private))


def drop_links(release: Release, task: Task) -> Release:
    return replace(release, links=Links.between(release.people, [], []))


def relink(release: Release, task: Task) -> Steps[Release]:
    """Discard the links, and join each person to their ten nearest in the released columns, standardized.

    Squared distances are rounded to 9 decimals, and a tie goes to the lower row. With no column, there is no link.
    """
    spread = release.columns.std(axis=0)
    points = (release.columns - release.columns.mean(axis=0))[:, spread > 1e-9] / spread[spread > 1e-9]
    people, nearest = release.people, min(NEAREST, release.people - 1)
    if not points.size:
        return drop_links(release, task)
    lengths = (points * points).sum(axis=1)
    blocks = np.array_split(np.arange(people), min(people, people * people // BLOCK + 1))
    targets = []
    for step, rows in enumerate(blocks, 1):
        distances = (lengths[rows, None] + lengths - 2 * points[rows] @ points.T).round(9)
        distances[np.arange(len(rows)), rows] = np.inf
        edge = np.partition(distances, nearest - 1, axis=1)[:, nearest - 1, None]
        inside, on_edge = distances < edge, distances == edge
        room = nearest - inside.sum(axis=1, keepdims=True)
        targets.append(np.nonzero(inside | (on_edge & (on_edge.cumsum(axis=1) <= room)))[1])
        yield Progress("relink", step, len(blocks))
    return replace(release, links=Links.between(people, np.repeat(np.arange(people), nearest), np.concatenate(targets)))


def unchanged(release: Release, task: Task) -> Release:
    return release


COLUMN_DEFENSES: dict[str, Defense] = {
    "all": unchanged,
    "no-single": without_single,
    "safest": safest_columns,
    "paper": _without_direction("paper"),
    "correlation": _without_direction("correlation"),
    "dpgcn": disentangled,
    "none": keeping(()),
}
LINK_DEFENSES: dict[str, Defense] = {"kept": unchanged, "hidden": hide_links, "rebuilt": relink, "none": drop_links}
