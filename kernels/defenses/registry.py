"""The one list of defenses. A defense is handed a release, so it has no private secret."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..gcn.training import Task
from ..network import Release
from ..steps import Steps
from .coarsening import coarsen_roundly
from .direction import without_direction
from .disentangling import disentangled
from .dropping import drop_telling, keeping
from .hiding import drop_links, hide_links, thin
from .relinking import relink
from .rewiring import mix, redraw, rewire
from .safest import safest_columns
from .single import has_single, without_single

#: From a release and its task to a new release, at once or in steps.
Defense = Callable[[Release, Task], Release | Steps[Release]]


@dataclass(frozen=True)
class Method:
    """`change` makes the new release, and `applies` says whether there is anything for it to change.

    With no `strengths`, `change` is a `Defense`. With them, it takes the release and a strength, and they are the
    strengths worth trying, the gentlest first. The search for a release tries those of the columns, passing the names
    that may change, and those of the links, passing a `Chance`.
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
    Method("columns", "dropped", drop_telling, has_columns, (1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233)),
    Method("columns", "coarse", coarsen_roundly, has_columns, (5, 2)),
    Method("links", "kept", unchanged),
    Method("links", "hidden", hide_links, has_links),
    Method("links", "rebuilt", relink, has_columns),
    Method("links", "none", drop_links, has_links),
    Method("links", "thinned", thin, has_links, (0.25, 0.5, 0.75)),
    Method("links", "rewired", rewire, has_links, (0.2, 0.4, 0.6, 0.8, 0.9, 1)),
    Method("links", "redrawn", redraw, has_links, (0.8, 1)),
    Method("links", "mixed", mix, has_links, (0.25, 0.5, 0.75, 1)),
)


def _ready(part: str) -> dict[str, Defense]:
    return {method.name: method.change for method in DEFENSES if method.part == part and not method.strengths}


#: The defenses that need no strength, by name.
COLUMN_DEFENSES, LINK_DEFENSES = _ready("columns"), _ready("links")
