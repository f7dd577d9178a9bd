"""When two cells say the same thing."""

import re
import unicodedata
from decimal import Decimal

NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?")
# Terminal colors, control characters, soft hyphens, zero-width spaces, direction marks and byte-order marks.
INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\ufeff]")


def tidy(cell: str) -> str:
    """The cell as it looks: no padding, no invisible characters, and accents in one form."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", INVISIBLE.sub("", cell))
    return " ".join(cell.split())


def loose(cell: str) -> str | Decimal:
    """What a tidy cell has in common with its other spellings: Ann and ANN, or 7, 007 and 7.0.

    Decimals keep every digit of a long id, where floats would merge neighbors.
    """
    text = unicodedata.normalize("NFKC", cell).casefold()
    return Decimal(text) if NUMBER.fullmatch(text) else text


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def heading(cell: str) -> str:
    """A column's name without case, spaces or punctuation: "Source ID" and "source_id" are one."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def quoted(cell: str, longest: int = 40) -> str:
    """Someone's text, fit to stand in a message."""
    text = tidy(cell)
    return f"“{text[:longest]}…”" if len(text) > longest else f"“{text}”"


def in_order(cells: list[str]) -> list[int]:
    """The indices that sort tidy cells: numbers by size, then words, whatever their spelling."""
    keys = [(isinstance(key, str), key) for key in map(loose, cells)]
    return sorted(range(len(cells)), key=keys.__getitem__)
