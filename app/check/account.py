"""What was read, in sentences that the page and the command share."""

import numpy as np

from ..files.cells import quoted
from ..files.notes import Note
from ..files.reading import Reading
from ..files.values import codes_of
from ..ui.words import words

say = words("check-files").plain


def read_sentence(reading: Reading) -> str:
    counts = {"people": f"{reading.links.people:,}", "links": f"{reading.links.count:,}"}
    lonely = int(np.count_nonzero(reading.links.degree == 0))
    parts = [say("read.counts", **counts), *[say("read.lonely", n=f"{lonely:,}")] * bool(lonely)]
    if reading.table:
        parts.append(say("read.id", name=quoted(reading.id_column)) if reading.id_column else say("read.row_numbers"))
    return " ".join(parts)


def values_sentence(reading: Reading, secret: str) -> str:
    """The secret's values as they were understood, so that a misspelled one shows before any verdict."""
    codes, values = codes_of(reading.columns[secret])
    unknown, *sizes = np.bincount(codes + 1).tolist()
    listed = ", ".join(f"{quoted(value)} ({size:,})" for value, size in zip(values, sizes, strict=True))
    return say("read.values", secret=quoted(secret), values=listed, unknown=f"{unknown:,}")


def note_sentence(note: Note) -> str:
    more = ", …" * (note.count > len(note.lines))
    lines = (
        say("read.line" if note.count == 1 else "read.lines", lines=", ".join(map(str, note.lines)) + more)
        if note.lines
        else ""
    )
    return say(
        "read.note",
        file=say(f"read.files.{note.file}"),
        kind=say(f"read.kinds.{note.kind}"),
        n=f"{note.count:,}",
        lines=lines,
    )
