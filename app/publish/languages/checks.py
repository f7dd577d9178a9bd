"""What a translation must keep of its English, so that it can break no page."""

import re
from collections import Counter
from collections.abc import Sequence
from string import Formatter

from markdown_it import MarkdownIt

from .messages import PROSE, Message

TAG = re.compile(r"<[^<>]*>?")
LINK = re.compile(r"\]\(([^)]*)\)")
#: These attributes hold words.
WORDED = re.compile(r' (?:title|alt|aria-label)="[^"<>]*"')


def _blanks(text: str) -> set[str]:
    fields = (field for field in Formatter().parse(text) if field[1] is not None)
    return {f"{{{name}{f'!{cast}' if cast else ''}{f':{spec}' if spec else ''}}}" for _, name, spec, cast in fields}


def _markup(text: str) -> Counter[str]:
    return Counter([*(WORDED.sub("", each) for each in TAG.findall(text)), *(f"]({to})" for to in LINK.findall(text))])


def fault(message: Message, forms: Sequence[str]) -> str | None:
    """What is wrong with a translation's forms, if anything."""
    sources = [message.text] if isinstance(message.text, str) else message.text
    allowed = set.union(*map(_blanks, sources))
    # A form for one number alone may spell the number out.
    needed = set.intersection(*map(_blanks, sources)) if len(sources) == 1 else _blanks(sources[1])
    for place, text in enumerate(forms, 1):
        try:
            blanks = _blanks(text)
        except ValueError:
            return "it has a { or a } that belongs to no placeholder"
        if unknown := blanks - allowed:
            return f"the English has no placeholder {', '.join(sorted(unknown))}"
        optional = {each for each in needed if re.match(r"\{n\b", each)} if place < len(forms) else set()
        if missing := needed - blanks - optional - (allowed - _blanks(sources[0]) if place < len(forms) else set()):
            return f"it lacks the placeholder {', '.join(sorted(missing))}"
        if _markup(text) not in map(_markup, sources):
            return f"its tags and links must be those of the English: {' '.join(_markup(sources[-1])) or 'none'}"
        if message.context == PROSE and "{{" in text:
            return "it has a double {{"
        if message.context == PROSE and MarkdownIt().renderInline(text).count("*") > sources[0].count(r"\*"):
            return "a * is left showing. Keep punctuation and spaces outside the stars"
    return None
