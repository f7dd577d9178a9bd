"""A made-up language: English with no plain letter left in it, and two fifths longer."""

import re

from babel.messages.pofile import read_po, write_po

from friends_who_tell.app.publish.languages.catalogs import update

ACCENTED = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "áƀçđéƒĝĥíĵķĺɱñóƥʠŕšţúʋŵẋýžÁƁÇĐÉƑĜĤÍĴĶĹṀÑÓƤɊŔŠŢÚṼŴẊÝŽ"
)
KEPT = re.compile(r"(\{[^{}]*\}|<[^<>]*>|\]\([^)]*\)|&#?\w+;)")


def _longer(word):
    return (word[0] + word[0][-1] * min(round(0.4 * len(word[0])), 3)).translate(ACCENTED)


def stretched(text):
    parts = KEPT.split(text)
    return "".join(part if place % 2 else re.sub("[A-Za-z]+", _longer, part) for place, part in enumerate(parts))


def write_language(folder, code, translate=stretched):
    """A whole catalog for `code`, in which `translate` makes each message from its English."""
    path = update(code, folder)
    with path.open("rb") as file:
        catalog = read_po(file)
    for entry in filter(lambda entry: entry.id, catalog):
        if entry.pluralizable:
            entry.string = [translate(entry.id[place > 0]) for place in range(catalog.num_plurals)]
        else:
            entry.string = translate(entry.id)
    with path.open("wb") as file:
        write_po(file, catalog, width=0)
    return path
