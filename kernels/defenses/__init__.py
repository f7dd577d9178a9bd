"""What can be done to a release before anyone sees it: one defense a module, and `registry.py` lists them all."""

from .dropping import keeping
from .registry import COLUMN_DEFENSES, DEFENSES, LINK_DEFENSES, Defense
from .relinking import NEAREST

__all__ = ["COLUMN_DEFENSES", "DEFENSES", "LINK_DEFENSES", "NEAREST", "Defense", "keeping"]
