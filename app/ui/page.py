"""A live page: its choices, and the demos that it mounts."""

from dataclasses import dataclass

from markupsafe import Markup

from .choices import Choices
from .demo import Demo, Offstage
from .prebuilt import Prebuilt, packed


@dataclass(frozen=True)
class Page:
    """Declared as `PAGE` in the module that `module` names, which is all that the worker imports for it."""

    module: str
    choices: type[Choices]
    demos: tuple[type[Demo], ...]
    #: Whether a demo may wait to be made and redrawn until it is needed. Then no demo may rely on another.
    lazy: bool = False

    def first_pieces(self) -> dict[str, Markup]:
        """What each slot holds at the default choices, drawn by the code that later draws it live."""
        choices = self.choices()
        demos = [demo(choices, Offstage()) for demo in self.demos]
        return {demo.slot(piece): Markup(pane.object) for demo in demos for piece, pane in demo.panes.items()}

    def prebuilt(self) -> str:
        """The states that answer with no Python, for static/js/slots.js. Empty if the page has none."""
        demos = [demo(self.choices(), Offstage()) for demo in self.demos if issubclass(demo, Prebuilt)]
        return packed(demos) if demos else ""
