"""Files for other people's tools."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ...kernels.network import UNKNOWN, Links, Release
from ...kernels.steps import Progress, Steps
from .cells import is_number

#: Each file's bytes, by its name.
Files = dict[str, bytes]

FORMULA = re.compile(r"'*[=+\-@]|[\t\r]")
ROWS_A_STEP = 50_000


def csv_bytes(header: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode()


def release_files(release: Release) -> dict[str, bytes]:
    """people.csv, with the columns exactly as the attackers saw them, and links.csv. An id is a row number from 0."""
    people = (
        [row, *values, "" if secret == UNKNOWN else secret]
        for row, (values, secret) in enumerate(zip(release.columns.tolist(), release.secret.tolist(), strict=True))
    )
    source, target = release.links.pairs()
    return {
        "people.csv": csv_bytes(["id", *release.names, "secret"], people),
        "links.csv": csv_bytes(["source", "target"], zip(source.tolist(), target.tolist(), strict=True)),
    }


def as_text(cell: str) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if FORMULA.match(cell) and not is_number(cell) else cell


def public_files(
    columns: Mapping[str, tuple[np.ndarray, Sequence[str]]], links: Links, ids: np.ndarray
) -> Steps[Files]:
    """people.csv and links.csv, from each column's codes and their texts, with everyone under their new id, from 1.

    Rows follow the new ids and a link starts at its lower id, so nothing is left of the old order or direction.
    """
    rows, cells = np.argsort(ids), []
    for step, (codes, texts) in enumerate(columns.values(), 1):
        cells.append(np.array([*map(as_text, texts), ""], dtype=object)[codes[rows]].tolist())
        yield Progress("writing", step, len(columns))
    people = csv_bytes(["id", *map(as_text, columns)], zip(ids[rows].tolist(), *cells, strict=True))
    source, target = links.pairs()
    source, target = Links.between(len(ids) + 1, ids[source], ids[target]).pairs()
    parts = [csv_bytes(["source", "target"], ())]
    for start in range(0, len(source), ROWS_A_STEP):
        ends = (end[start : start + ROWS_A_STEP].tolist() for end in (source, target))
        parts.append("".join(f"{one},{other}\n" for one, other in zip(*ends, strict=True)).encode())
        yield Progress("writing", start, len(source))
    return {"people.csv": people, "links.csv": b"".join(parts)}


def read_back(files: Files) -> tuple[Links, Sequence[str], dict[str, Sequence[str]]]:
    """The links, ids and columns in the bytes of `public_files`, as anyone who is handed them would read them."""
    header, *rows = csv.reader(io.StringIO(files["people.csv"].decode(), newline=""))
    ids, *cells = zip(*rows, strict=True)
    ends = np.fromstring(files["links.csv"].partition(b"\n")[2].replace(b"\n", b",").decode(), dtype=np.int64, sep=",")
    return Links.between(len(ids), ends[::2] - 1, ends[1::2] - 1), ids, dict(zip(header[1:], cells, strict=True))


def key_file(ids: np.ndarray, originals: Sequence[str]) -> bytes:
    """Who is behind each new id."""
    return csv_bytes(["id", "original"], sorted(zip(ids.tolist(), map(as_text, originals), strict=True)))


def zipped(files: Files) -> bytes:
    """Every file gets the same date, so the archive says nothing of when it was made."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packing:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            packing.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
