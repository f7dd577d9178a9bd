"""A live page: its choices, and the demos that it mounts."""

from dataclasses import dataclass

from markupsafe import Markup

from .choices import Choices
from .demo import Demo, Offstage


@dataclass(frozen=True)
class Page:
    """Declared as `PAGE` in the module that `module` names, which is all that the worker imports for it."""

    module: str
    choices: type[Choices]
    demos: tuple[type[Demo], ...]

    def first_pieces(self) -> dict[str, Markup]:
        """What each slot holds at the default choices, drawn by the code that later draws it live."""
        choices = self.choices()
        demos = [demo(choices, Offstage()) for demo in self.demos]
        return {demo.slot(piece): Markup(pane.object) for demo in demos for piece, pane in demo.panes.items()}
