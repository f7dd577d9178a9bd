"""A text file as numbered rows of cells, whatever separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from .limits import Refused
from .notes import Notes

SEPARATORS = "\t;,|"
SPACES = " "
SAMPLE_LINES = 200
#: A line that starts with one of these is a comment, unless the other file shows that it starts with a name.
MARKS = ("#", "%", "//", "```")
LINE = re.compile(r"[^\r\n]+(?:\r*\n|\r)?|\r*\n|\r")
# NetworkX ends each line of an edge list with a Python dictionary, which may hold any separator.
DICTIONARY = re.compile(r"[ \t,;|]\{(?:'[^\r\n]*)?\}[ \t]*(?=[\r\n]|\Z)")
PLAIN_COMMENT = re.compile(r"\s*(?:[#%]+|//)(?:\s|$)|```")
NOT_TEXT = {
    "spreadsheet": (".xlsx", ".xls", ".xlsm", ".ods", ".numbers"),
    "packed": (".gz", ".zip", ".bz2", ".xz", ".7z", ".tar", ".tgz"),
    "other_format": (".json", ".net", ".paj", ".gephi", ".dot", ".gv", ".gdf", ".adjlist", ".pdf", ".docx"),
}

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class File:
    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def lines(self) -> int:
        return max(self.data.count(b"\n"), self.data.count(b"\r") // 2) + 1

    def text(self) -> str:
        for cause, suffixes in NOT_TEXT.items():
            if self.suffix in suffixes:
                raise Refused(cause, file=self.name)
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise Refused("not_utf8", file=self.name, line=error.object.count(b"\n", 0, error.start) + 1) from None


def filled(cells: list[str]) -> int:
    """How many cells a row has, not counting the empty ones at its end."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, LINE.finditer(text))


def _spaced(lines: Iterable[str]) -> Iterator[str]:
    """Lines whose cells are set apart by any run of spaces and tabs, less a comment at the end."""
    for line in lines:
        line = line.replace("\t", " ").strip()
        yield line if line.startswith(MARKS) else line.partition(" # ")[0].rstrip()


def _widths(sample: list[str], separator: str) -> list[int]:
    lines = _spaced(sample) if separator == SPACES else sample
    return [len(next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])) for line in lines]


def _usual(widths: Iterable[int]) -> int:
    """The commonest width of two or more cells, the narrower if two are as common."""
    counts = Counter(width for width in widths if width > 1)
    return min(counts, key=lambda width: (-counts[width], width), default=1)


def _separator(sample: list[str]) -> str:
    """The separator that splits the most lines. Spaces come last, since names hold them too."""
    widths = {separator: _widths(sample, separator) for separator in SEPARATORS + SPACES}
    split = {separator: sum(width > 1 for width in found) for separator, found in widths.items()}
    best = max(SEPARATORS, key=lambda separator: split[separator])
    usual = _usual(widths[SPACES])
    by_spaces = widths[SPACES].count(usual) if usual > 1 else 0
    tabs_and_spaces = best == "\t" and usual == _usual(widths[best]) and by_spaces > split[best]
    return SPACES if tabs_and_spaces or 2 * split[best] < by_spaces else best


class Table:
    """`width` is the usual number of cells in a row. Blank rows and comments are counted in `notes` as they pass."""

    def __init__(self, file: File, notes: Notes) -> None:
        self.name = file.name
        self.notes = notes
        text = file.text()
        self._text = DICTIONARY.sub("", text) if "}" in text else text
        worded = (line[:5000] for line in _lines(self._text) if line.strip() and not PLAIN_COMMENT.match(line))
        sample = list(islice(worded, SAMPLE_LINES))
        if not sample:
            raise Refused("empty", file=self.name)
        self.separator = _separator(sample)
        self.width = _usual(_widths(sample, self.separator))
        if self.separator != SPACES and '" ' in self._text:
            # The csv module skips padding before a quoted cell, but not after one.
            self._text = re.sub(rf'" +(?=[{self.separator}\r\n]|\Z)', '"', self._text)

    def _unmarked_quotes(self) -> Iterator[str]:
        """The lines, with a comment's odd quotation mark taken out so that it swallows nothing."""
        for line in _lines(self._text):
            yield line.replace('"', "") if '"' in line and PLAIN_COMMENT.match(line) else line

    def rows(self) -> Iterator[Row]:
        """Each row that is not blank, with the number of its first line."""
        lines = self._unmarked_quotes() if '"' in self._text else _lines(self._text)
        lines = _spaced(lines) if self.separator == SPACES else lines
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        line, blank = 1, []
        try:
            for cells in reader:
                if cells and (cells[0].strip() or filled(cells)):
                    if blank:
                        self.notes.add("blank", blank)
                        blank = []
                    yield line, cells
                else:
                    blank.append(line)
                line = reader.line_num + 1
        except csv.Error:
            raise Refused("quotes", file=self.name, line=line) from None

    def too_wide(self, line: int, cells: list[str], width: int) -> Refused:
        cause = "spaces_in_names" if self.separator == SPACES else "too_wide"
        return Refused(cause, file=self.name, line=line, found=filled(cells), expected=width)


def unmarked(cells: list[str]) -> list[str]:
    """A comment's cells without its mark, as in SNAP's `# FromNodeId ToNodeId`."""
    first = cells[0].lstrip("#%/ \t")
    return [first, *cells[1:]] if first else cells[1:]


def is_comment(cells: list[str]) -> bool:
    """A mark and a space start a comment for certain, where #1 may be a name."""
    return cells[0][:1] in "#%/` " and cells[0] not in MARKS and bool(PLAIN_COMMENT.match(cells[0]))


def is_marked(cells: list[str]) -> bool:
    return cells[0].lstrip().startswith(MARKS)
