"""Cuts Markdown into the passages that a translator sees: a paragraph, a heading, a list item or a cell each.

Figures and formulas become named blanks, so a translation can move them but never change them.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from mdit_py_plugins.container import container_plugin

COMPUTED = re.compile(r"(?s)\{\{.*?\}\}|\$\$.*?\$\$|\$[^$]+\$|\[\[\w+\]\]")
#: While the Markdown is parsed, each computed part is one character of Unicode's private use area.
FIRST_MASK, MASK = 0xE000, re.compile("[\ue000-\uf8ff]")
BLANK = re.compile(r"\{(\w+)\}")

_PARSER = MarkdownIt("commonmark").enable("table").use(container_plugin, "any", validate=lambda *_: True)


@dataclass(frozen=True)
class Passage:
    """`text` stands from `start` to `end` in the masked Markdown, and `blanks` holds the source of each blank."""

    text: str
    blanks: dict[str, str]
    start: int
    end: int


def _name(source: str) -> str:
    """`{{ recipe.hidden | count }}` is called hidden."""
    names = re.findall(r"[A-Za-z_]\w*", source.partition("|")[0]) if source.startswith("{{") else []
    return names[-1] if names else "formula"


def _pieces(masked: str) -> Iterator[str]:
    for token in _PARSER.parse(masked):
        if token.type in ("inline", "html_block"):
            yield token.content
        elif token.type == "container_any_open":
            yield token.info.strip().partition(" ")[2]


def _passages(masked: str, sources: list[str]) -> Iterator[Passage]:
    end = 0
    for piece in _pieces(masked):
        if not re.search(r"[^\W\d]", piece):
            continue
        found = re.compile(r"[\s>]+".join(map(re.escape, piece.split()))).search(masked, end)
        assert found, f"lost track of the passage {piece!r}"
        blanks: dict[str, str] = {}
        seen: Counter[str] = Counter()

        def blank(mask: re.Match[str], blanks: dict[str, str] = blanks, seen: Counter[str] = seen) -> str:
            source = sources[ord(mask[0]) - FIRST_MASK]
            seen[name := _name(source)] += 1
            blanks[name := f"{name}{seen[name] if seen[name] > 1 else ''}"] = source
            return f"{{{name}}}"

        yield Passage(MASK.sub(blank, " ".join(piece.split())), blanks, found.start(), end := found.end())


def _masked(markdown: str) -> tuple[str, list[str]]:
    sources: list[str] = []

    def mask(found: re.Match[str]) -> str:
        sources.append(found[0])
        return chr(FIRST_MASK + len(sources) - 1)

    return COMPUTED.sub(mask, markdown), sources


def passages(markdown: str) -> list[Passage]:
    return list(_passages(*_masked(markdown)))


def reworded(markdown: str, translate: Callable[[str], str | None]) -> str:
    """The same Markdown, with each passage that `translate` knows in its new words."""
    masked, sources = _masked(markdown)
    for passage in reversed(list(_passages(masked, sources))):
        if text := translate(passage.text):
            # A line break or a bar would end the paragraph or the cell.
            text = text.replace("\n", " ").replace("|", "&#124;")
            filled = BLANK.sub(lambda found, blanks=passage.blanks: blanks[found[1]], text)
            masked = masked[: passage.start] + filled + masked[passage.end :]
    return MASK.sub(lambda mask: sources[ord(mask[0]) - FIRST_MASK], masked)
