"""Runs in Pyodide. Imports what the app imports, uses it, and lists the files that this took."""

import importlib
import io
import json
import sys
from pathlib import Path

#: Loaded only on first use, in ways that the warm-ups below do not reach.
LAZY = (
    *("_strptime", "ast", "importlib.resources._adapters", "importlib.resources.readers", "importlib.readers"),
    *("lzma", "numpy.ma", "numpy.rec", "pyodide.webloop", "tarfile", "tokenize", "zipfile"),
)

sys.path.insert(0, "/work/packages")
opened: set[str] = set()
sys.addaudithook(lambda event, args: opened.add(str(args[0])) if event == "open" else None)


def used() -> list[str]:
    return sorted(opened | {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())})


def warm_up_panel() -> None:
    import panel as pn
    from bokeh.document import Document
    from bokeh.models import ColumnDataSource, Line, Plot

    source, plot, pane, document = ColumnDataSource({"x": [], "y": []}), Plot(), pn.pane.HTML("a"), Document()
    plot.add_glyph(source, Line(x="x", y="y"))
    document.add_root(pn.Column(pane, pn.pane.Bokeh(plot)).get_root(document))
    pane.object = "b"
    source.stream({"x": [1], "y": [1]})
    document.to_json(deferred=False)


def warm_up_openpyxl() -> None:
    import datetime

    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.worksheets[0].append(["a", 1, datetime.date(2000, 1, 1)])
    book.save(file)
    list(openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets[0].iter_rows(values_only=True))


importlib.import_module("worker").set_aside_panels_bridge()
wanted = [*json.loads(Path("/work/imports.json").read_text()), *LAZY]
for name in wanted:
    if not name.startswith("openpyxl"):
        importlib.import_module(name)
warm_up_panel()
first = used()
warm_up_openpyxl()
Path("/work/used.json").write_text(json.dumps({"first": first, "all": used()}))
