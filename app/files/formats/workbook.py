"""Excel workbooks, which openpyxl reads. The browser fetches it only when one is given."""

import contextlib
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from ....kernels.steps import Steps
from ..cells import as_cell, heading, quoted, tidy
from ..limits import MEGABYTE, Answer, Doubt, Limits, Option, Refused
from ..options import titled
from ..preview import Preview
from ..sheet import Sheet, gather
from ..tables import File
from ..titles import named_ends
from .markup import Listener, stream

SUFFIXES = (".xlsx", ".xlsm")
SHEET_NAMES = {
    "links": ("edge", "link", "tie", "connection", "friend", "nomination", "matrix", "relation"),
    "people": ("node", "people", "vertices", "element", "attribute", "person", "student", "member", "roster"),
}
MOST_PARTS = 1000
#: A real sheet packs to a tenth or a twentieth of its size.
TIGHTEST_PACKING = 200
#: openpyxl loads styles and the like in one step, which nothing can interrupt.
MOST_BYTES_BESIDE_CELLS = 5 * MEGABYTE


def is_workbook(file: File) -> bool:
    return file.suffix in SUFFIXES or (file.data.startswith(b"PK\3\4") and b"xl/workbook.xml" in file.data[-100_000:])


def count_sheets(file: File) -> int:
    """By the names in the zip file's directory, which is at its end."""
    return len(set(re.findall(rb"xl/worksheets/(\w{1,40})\.xml", file.data[-100_000:])))


@contextlib.contextmanager
def _explained(file: File) -> Iterator[None]:
    """zipfile and openpyxl raise whatever their parsers happen to meet."""
    try:
        yield
    except (Refused, MemoryError):
        raise
    except Exception:
        raise Refused("bad_workbook", file=file.name) from None


def _inspect(file: File, limits: Limits) -> Steps[None]:
    """Refuses a workbook that would unpack past the limit, or whose XML would not pass as a graph file's."""
    with zipfile.ZipFile(io.BytesIO(file.data)) as packed:
        parts = packed.infolist()
        size = sum(part.file_size for part in parts)
        if size > limits.megabytes * MEGABYTE:
            raise Refused("too_many.unpacked", file=file.name, most=limits.megabytes)
        cells = ("xl/worksheets/", "xl/sharedStrings", "xl/media/", "xl/calcChain", "xl/pivotCache/")
        beside = sum(part.file_size for part in parts if not part.filename.startswith(cells))
        swollen = size > MEGABYTE and size > TIGHTEST_PACKING * len(file.data)
        if swollen or len(parts) > MOST_PARTS or beside > MOST_BYTES_BESIDE_CELLS:
            raise Refused("swollen", file=file.name)
        for part in parts:
            with packed.open(part) as source:
                try:
                    yield from stream(file.name, source, part.file_size, Listener())
                except Refused as refusal:
                    # A picture is no XML. If a part that matters is none, openpyxl says so.
                    if refusal.cause != "bad_xml":
                        raise


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    # A file may claim any size for a sheet.
    sheet.reset_dimensions()
    rows, line = sheet.iter_rows(values_only=True), 0
    while True:
        with warnings.catch_warnings(action="ignore"):
            batch = list(islice(rows, 20))
        if not batch:
            return
        for values in batch:
            cells, left = [], len(values) - values.count(None)
            for value in values:
                if not left:
                    break
                cells.append(as_cell(value))
                left -= value is not None
            # The one blank at the end says that the row is not cut short.
            yield (line := line + 1), [*cells, ""]


def _choose(file: File, role: str, firsts: dict[str, list[str]], taken: str | None) -> str | None:
    """The sheet for the links or the people: the only one, or the only one that is named or headed like it."""
    names = [name for name in firsts if name != taken]
    called = [name for name in names if any(word in heading(name) for word in SHEET_NAMES[role])]
    other = SHEET_NAMES["people" if role == "links" else "links"]
    unlike = [name for name in names if not any(word in heading(name) for word in other)]
    headed = [name for name in names if bool(named_ends(firsts[name])) == (role == "links")]
    just = [name for name in called if {heading(name), heading(name)[:-1]} & {*SHEET_NAMES[role]}]
    for found in (names, called, just, headed, unlike):
        if len(found) == 1:
            return found[0]
    if not names:
        return None
    answers = (Answer("sheet", {f"{role}_sheet": name}, {"name": quoted(name)}) for name in names[:8])
    doubt = Doubt(f"which_sheet.{role}", *answers, file=file.name)
    doubt.previews = {role: Preview(file.name, parts=tuple(firsts))}
    raise doubt


def read_workbook(file: File, role: str, asked: str | None, taken: str | None, limits: Limits) -> Steps[Sheet | None]:
    """One sheet. `None` if there is none but the one that is `taken`."""
    import openpyxl

    with _explained(file):
        if "book" not in file.opened:
            yield from _inspect(file, limits)
            with warnings.catch_warnings(action="ignore"):
                source = io.BytesIO(file.data)
                file.opened["book"] = openpyxl.load_workbook(source, read_only=True, data_only=True, keep_links=False)
        sheets = {tidy(sheet.title): sheet for sheet in file.opened["book"].worksheets}
        totals = file.opened.setdefault("totals", {name: sheet.max_row or 1 for name, sheet in sheets.items()})
        if asked is None:
            tops = {name: islice(_rows(sheet), 200) for name, sheet in sheets.items() if sheet.sheet_state == "visible"}
            firsts = {name: next((cells for _, cells in rows if any(cells)), []) for name, rows in tops.items()}
            name = _choose(file, role, {name: cells for name, cells in firsts.items() if cells}, taken)
            if name is None:
                return None
        elif (at := titled(asked, list(sheets))) is not None:
            name = list(sheets)[at]
        else:
            raise Refused("option", option=Option(f"{role}_sheet"), value=quoted(asked), values=[*map(quoted, sheets)])
        if ("sheet", name) not in file.opened:
            sheet = yield from gather(file.name, _rows(sheets[name]), totals[name], limits)
            file.opened["sheet", name] = replace(sheet, part=name, parts=tuple(sheets))
    return file.opened["sheet", name]
