"""Sentences from content/words, with their blanks filled."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from ... import content
from .markup import as_html


class Words:
    """One table of sentences. Keys are dotted paths, and blanks are `str.format` fields."""

    def __init__(self, table: dict[str, Any]) -> None:
        self._table = table

    def __getitem__(self, key: str) -> Any:
        found: Any = self._table
        for part in key.split("."):
            found = found[part]
        return found

    def __call__(self, key: str, /, **blanks: object) -> Markup:
        """The sentence as HTML. It may hold tags; whatever fills a blank is escaped."""
        return Markup(self[key].format(**{name: as_html(value) for name, value in blanks.items()}))

    def plain(self, key: str, /, **blanks: object) -> str:
        """The sentence as text, for a terminal, a file or an attribute."""
        return self[key].format(**blanks)

    def count(self, key: str, n: int, /, **blanks: object) -> Markup:
        """The `zero`, `one` or `many` form of a sentence about `n` things; `zero` is optional."""
        form = {0: "zero", 1: "one"}.get(n, "many")
        return self(f"{key}.{form if form in self[key] else 'many'}", n=n, **blanks)

    def under(self, key: str) -> "Words":
        return Words(self[key])


@cache
def words(name: str) -> Words:
    """The sentences of content/words/<name>.toml."""
    return Words(tomllib.loads((files(content) / "words" / f"{name}.toml").read_text(encoding="utf-8")))
