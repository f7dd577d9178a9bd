"""The one list of defenses. A defense is handed a release, so it has no private secret."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..gcn.training import Task
from ..network import Release
from ..steps import Steps
from .coarsening import coarsen
from .direction import without_direction
from .disentangling import disentangled
from .dropping import keeping
from .hiding import drop_links, hide_links
from .relinking import relink
from .safest import safest_columns
from .single import has_single, without_single

#: From a release and its task to a new release, at once or in steps.
Defense = Callable[[Release, Task], Release | Steps[Release]]


@dataclass(frozen=True)
class Method:
    """`change` makes the new release, and `applies` says whether there is anything for it to change.

    With no `strengths`, `change` is a `Defense`. With them, it takes the release and a strength, and they are the
    strengths worth trying, the gentlest first.
    """

    part: Literal["columns", "links", "both"]
    name: str
    change: Callable[..., Release | Steps[Release]]
    applies: Callable[[Release], bool] = lambda release: True
    strengths: tuple[float, ...] = ()


def unchanged(release: Release, task: Task) -> Release:
    return release


def has_columns(release: Release) -> bool:
    return bool(release.names)


def has_links(release: Release) -> bool:
    return release.links.count > 0


DEFENSES = (
    Method("columns", "all", unchanged),
    Method("columns", "no-single", without_single, has_single),
    Method("columns", "safest", safest_columns, has_columns),
    Method("columns", "paper", without_direction("paper"), has_columns),
    Method("columns", "correlation", without_direction("correlation"), has_columns),
    Method("columns", "dpgcn", disentangled, has_columns),
    Method("columns", "none", keeping(()), has_columns),
    Method("columns", "coarse", coarsen, has_columns, (5, 2)),
    Method("links", "kept", unchanged),
    Method("links", "hidden", hide_links, has_links),
    Method("links", "rebuilt", relink, has_columns),
    Method("links", "none", drop_links, has_links),
)


def _ready(part: str) -> dict[str, Defense]:
    return {method.name: method.change for method in DEFENSES if method.part == part and not method.strengths}


#: The defenses that need no strength, by name.
COLUMN_DEFENSES, LINK_DEFENSES = _ready("columns"), _ready("links")
