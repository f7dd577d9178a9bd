"""A visitor's file: its name, fit to show, and its bytes."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from .cells import shortened, tidy
from .limits import Limits, Refused

NOT_READ = {
    "spreadsheet": (".xls", ".xlsb", ".ods", ".numbers"),
    "packed": (".gz", ".zip", ".bz2", ".xz", ".7z", ".tar", ".tgz", ".graphmlz"),
    "other_format": (
        *(".json", ".gephi", ".dot", ".gv", ".gdf", ".dl", ".mtx", ".tgf", ".vna", ".lgl", ".xgmml", ".cys"),
        *(".rds", ".rdata", ".sav", ".dta", ".mat", ".npy", ".parquet", ".pdf", ".docx"),
    ),
}


@dataclass(eq=False)
class File:
    name: str
    data: bytes
    #: What was last made of the bytes, so that a change of roles need not parse them again.
    opened: dict[object, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.suffix = PurePath(tidy(self.name)).suffix.lower()
        self.name = shortened(tidy(self.name), 120)

    def text(self) -> str:
        for cause, suffixes in NOT_READ.items():
            if self.suffix in suffixes:
                raise Refused(cause, file=self.name)
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise Refused("not_utf8", file=self.name, line=error.object.count(b"\n", 0, error.start) + 1) from None

    def count_lines(self, limits: Limits) -> int:
        """How many lines it has. Refuses what is not text, or is too long."""
        self.text()
        total = max(self.data.count(b"\n"), self.data.count(b"\r")) + 1
        limits.enforce("link_rows", total - 2, self.name)
        return total

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8-sig")
