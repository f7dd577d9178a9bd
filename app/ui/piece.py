"""The Panel pane that holds one piece of a demo. It leans on Panel's private names."""

from typing import Any

from bokeh.document import Document
from bokeh.models import Div
from panel.pane.base import Pane


class Piece(Pane):
    """HTML, passed on as it is.

    Panel's own HTML pane works out all its properties and stylesheets again at each change, which in the browser
    costs twice as much as the science and the drawing together.
    """

    priority = False
    _updates = True

    @classmethod
    def applies(cls, object: Any) -> bool:
        return isinstance(object, str)

    def _get_model(self, doc: Document, root: Any = None, parent: Any = None, comm: Any = None) -> Div:
        model = Div(text=self.object, tags=self.tags)
        self._models[(root or model).ref["id"]] = (model, parent)
        return model

    def _update(self, ref: str, model: Any) -> None:
        model.text = self.object
