"""A misreading seldom looks like a network. These are the signs of one, whatever its cause."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from .cells import quoted
from .limits import Answer, Doubt, Refused

if TYPE_CHECKING:
    from .reading import Reading

#: A file may open with this many comments, however short it is.
USUAL_COMMENTS = 20


def _hid_their_links(reading: "Reading", alone: np.ndarray) -> bool:
    """Whether most people with no link, and nobody else, left one column blank, as in a release that hides links."""
    blanks = (np.array([not cell for cell in cells]) for cells in reading.columns.values())
    return any(2 * blank.sum() > alone.sum() and not (blank & ~alone).any() for blank in blanks)


def question(reading: "Reading", mentions: int, accepted: bool) -> None:
    """Raises a `Doubt` at the first sign, unless the visitor has `accepted` this reading."""
    links, file, shown = reading.links, reading.files[0], reading.previews["links"]
    counts = Counter({note.kind: note.count for note in reading.notes if note.file == "links"})
    if not links.count and (reading.table is None or shown.rows):
        raise Refused("nothing_left" if counts["self"] else "no_links", file=file)
    if accepted or reading.table is None:
        return

    accept, alone = Answer("accept", {"accept": True}), links.degree == 0
    linked, listed = int(np.count_nonzero(~alone)), int(reading.listed.sum())
    aside = counts["one_end"] + counts["footer"] + counts["comment"] * (counts["comment"] > USUAL_COMMENTS)
    # A matrix often marks its whole diagonal.
    aside += counts["self"] * (shown.layout != "matrix")
    if aside > mentions - counts["self"]:
        raise Doubt("most_aside", accept, file=file, n=aside)
    if 2 * reading.outside > linked:
        example = quoted(reading.ids[int(np.argmin(reading.listed))])
        raise Doubt("most_outside", accept, file=reading.table, n=reading.outside, total=linked, example=example)
    if linked > 7 and links.count > 0.95 * linked * (linked - 1) / 2:
        raise Doubt("all_linked", accept, file=file)
    if 2 * alone.sum() > listed and not _hid_their_links(reading, alone):
        if not links.count:
            raise Doubt("only_header", accept, file=file)
        raise Doubt("most_alone", accept, file=reading.table, n=int(alone.sum()), total=listed)
