"""The account of what a reader set aside or took liberties with, so that nothing is dropped in silence."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

LINES_KEPT = 5


@dataclass
class Note:
    """`count` rows of one `kind` in the file of "links" or "people", and the first few of their line numbers."""

    file: str
    kind: str
    count: int = 0
    lines: list[int] = field(default_factory=list)


class Notes:
    def __init__(self, file: str) -> None:
        self._file = file
        self._notes: dict[str, Note] = {}

    def add(self, kind: str, lines: Sequence[int] | np.ndarray) -> None:
        """Count one row for each of `lines`. Line 0 stands for a row of a graph file, which has no line of its own."""
        if not len(lines):
            return
        note = self._notes.setdefault(kind, Note(self._file, kind))
        note.count += len(lines)
        note.lines = sorted([*note.lines, *(int(line) for line in lines[:LINES_KEPT] if line)])[:LINES_KEPT]

    def copy(self) -> "Notes":
        other = Notes(self._file)
        other._notes = {kind: Note(self._file, kind, note.count, note.lines) for kind, note in self._notes.items()}
        return other

    def all(self) -> list[Note]:
        return list(self._notes.values())
