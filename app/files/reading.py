"""From one or two files to one network: open them, find what each column is, join them, and doubt the result."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...kernels.network import Links
from ...kernels.steps import Progress, Steps
from .cells import Loose, loose, quoted
from .ends import choose_ends, shortly
from .header import Table, find_header
from .joining import join
from .limits import MEGABYTE, Answer, Doubt, Limits, Refused
from .matching import asked_id, choose_id, in_two_columns, key_columns, people_in, samples_of, weigh
from .matrix import Matrix, find_matrix, read_matrix
from .mentions import Mentions, read_mentions
from .notes import Note, Notes
from .opening import Sheets, Source, name_of, open_sheets
from .options import NO_WEIGHT, ROW_NUMBERS, Options
from .people import People, by_position, people_roles, read_people, renumbered
from .preview import Preview
from .titles import sounds_like
from .values import Mark, standing
from .weights import choose_weight, direction_column, weighed, with_directions


@dataclass(frozen=True, eq=False)
class Reading:
    """People are sorted by id. In `columns`, a blank is unknown."""

    links: Links
    columns: dict[str, list[str]]
    notes: list[Note]
    #: The file that the columns came from, or `None` if there was only a list of links.
    table: str | None
    #: Each person's id as written, and their row among the people of the file, from 0.
    ids: Sequence[str]
    rows: Sequence[int]
    #: Whether each person is in the table. The others have blank cells, and rows after the table's.
    listed: np.ndarray
    #: The names of the files that were read.
    files: tuple[str, ...]
    #: What the "links" and the "people" were taken for.
    previews: Mapping[str, Preview] = field(default_factory=dict)
    #: The options that would read the files this way again.
    settings: dict[str, Any] = field(default_factory=dict)
    marks: Mapping[str, Mark] = field(default_factory=dict)

    @property
    def outside(self) -> int:
        """How many people the links name and the table lacks."""
        return int(np.count_nonzero(~self.listed))

    @property
    def has_header(self) -> bool:
        return "people" not in self.previews or self.previews["people"].header != 0

    def _titles(self, role: str) -> list[str]:
        shown = self.previews.get("people", Preview(""))
        return [title for title, its in zip(shown.titles, shown.roles, strict=False) if its == role]

    @property
    def id_column(self) -> str | None:
        return next(iter(self._titles("id")), None)

    @cached_property
    def standings(self) -> dict[str, tuple[int, str | None]]:
        """For each column of the table, its number of values and why it cannot be the secret: `None` if it can."""
        unused = {title: (0, role) for role in ("id", "ignored") for title in self._titles(role)}
        return {title: standing(title, cells) for title, cells in self.columns.items()} | unused


class _Reader:
    """Holds what has been settled so far, so that a refusal can show it."""

    def __init__(self, options: Options, limits: Limits) -> None:
        self.options, self.limits = options, limits
        self.previews: dict[str, Preview] = {}
        self.settings: dict[str, Any] = {}

    def show_people(self, table: Table, key: int | None, taken: Sequence[int] = ()) -> list[str]:
        self.previews["people"] = table.preview(["ignored"] * len(table.titles))
        roles = people_roles(table, key, self.options, taken)
        self.previews["people"] = table.preview(roles)
        return roles

    def list_links(self, table: Table, known: set[Loose], pending: Refused | None, alone: bool) -> Steps[Mentions]:
        """`pending` is a doubt about the ids, which comes first. With links `alone`, no evidence can be expected."""
        options, titles, evidence = self.options, table.titles, []
        for cells in samples_of(table):
            evidence.append(weigh(cells, known, table.sheet.broken))
            yield Progress("matching", len(evidence), len(titles))
        roles = ["ignored"] * len(titles)
        self.previews["links"] = table.preview(roles, "pairs")
        ends = choose_ends(table, evidence, options)
        direction = direction_column(table)
        named = {direction: "direction", ends.person: "person"} | dict.fromkeys(ends.friends, "friend")
        roles = [named.get(at, "ignored") for at in range(len(titles))]
        graph = "graph" if table.sheet.layout == "graph" else None
        self.previews["links"] = table.preview(roles, graph or ("lists" if len(ends.friends) > 1 else "pairs"))
        if refusal := pending or (None if alone and ends.friends else ends.doubt):
            raise refusal

        yield Progress("joining", 0, 3)
        found = read_mentions(table, ends, known, options, self.limits)
        yield Progress("joining", 1, 3)
        weight, doubt = choose_weight(table, ends, found, options)
        roles = ["weight" if at == weight else role for at, role in enumerate(roles)]
        self.previews["links"] = table.preview(roles, graph or found.layout)
        if doubt and not alone:
            raise doubt
        self.settings |= {"person": titles[ends.person or 0], "friends": shortly(ends.friends, titles)}
        self.settings["weight"] = NO_WEIGHT if weight is None else titles[weight]
        found = found if direction is None else with_directions(table, found, direction)
        return found if weight is None else weighed(table, found, weight)

    def layout(self, sheets: Sheets, known: set[Loose]) -> tuple[Table, Matrix | None]:
        sheet, asked, line = sheets.links, self.options.layout, self.options.links_header
        said = asked or sheet.layout or (self.options.person is not None or self.options.friends is not None) or None
        matrix = find_matrix(sheet, known, line, asked == "matrix") if said in (None, "matrix") else None
        table = matrix.table if matrix else find_header(sheet, "links", line, known, None)
        roles = matrix.roles if matrix else ["ignored"] * len(table.titles)
        self.previews["links"] = table.preview(roles, "matrix" if matrix else asked or "pairs")
        if asked == "matrix" and not matrix:
            raise Refused("no_matrix", file=sheet.file)
        return table, matrix

    def without_table(self, sheets: Sheets) -> Steps[tuple[Mentions, People | None]]:
        """The people are whoever the links name, unless a survey's rows also describe them."""
        known = in_two_columns(sheets.links)
        table, matrix = self.layout(sheets, known)
        if matrix:
            return read_matrix(matrix, self.limits), None
        found = yield from self.list_links(table, known, None, alone=True)
        roles = self.previews["links"].roles
        key, spare = (
            roles.index("person"),
            [at for at, role in enumerate(roles) if role == "ignored" and table.title(at)],
        )
        survey = found.layout == "lists" or sounds_like(table.title(roles.index("friend")), "friend")
        if not (survey and spare and len(set(table.cells(key, table.plain_rows))) > 0.9 * len(table.plain_rows)):
            return found, None
        found = yield from self.list_links(table, people_in(table.sheet, key, table.top), None, alone=False)
        taken = [at for at, role in enumerate(self.previews["links"].roles) if role != "ignored"]
        roles = self.show_people(table, self.previews["links"].roles.index("person"), taken)
        return found, (yield from read_people(table, roles, set(map(loose, found.names)), self.options, self.limits))

    def with_table(self, sheets: Sheets) -> Steps[tuple[Mentions, People]]:
        """Each file is the evidence for the other: the table tells who is a person, and the links which ids count."""
        options, sheet = self.options, sheets.people
        assert sheet is not None
        self.limits.enforce("people", len(sheet) / 2 - 50, sheet.file)
        keys = [0] if sheets.graph_notes else key_columns(sheet)
        table = find_header(sheet, "people", options.people_header, set(), keys)
        self.show_people(table, keys[0])
        key = keys[0] if options.id is None or sheets.graph_notes else asked_id(table, options.id)
        keys = keys if options.id is None or key is None else [key]
        links, matrix = self.layout(sheets, set().union(*(people_in(sheet, each, table.top) for each in keys)))

        doubt = None
        if options.id is None and not sheets.graph_notes and not (matrix and matrix.bare):
            samples = [Counter(matrix.down), Counter(matrix.across)] if matrix else samples_of(links)
            key, doubt = yield from choose_id(table, keys, links, samples[:2] if links.sheet.layout else samples)
        self.show_people(table, key)
        if matrix and doubt:
            raise doubt
        known = people_in(sheet, key, table.top if key is None or sheet.declared else 0)
        if table.header is not None and key is not None and sounds_like(table.title(key), "id", "person"):
            known = people_in(sheet, key, table.top)
        found = read_matrix(matrix, self.limits) if matrix else (yield from self.list_links(links, known, doubt, False))

        linked = set() if matrix and matrix.bare else set(map(loose, found.names))
        if key is not None:
            table = find_header(sheet, "people", options.people_header, linked, [key])
        shared = links.titles == table.titles and len(links.sheet) == len(sheet) and not matrix
        taken = [at for at, role in enumerate(self.previews["links"].roles) if shared and role == "friend"]
        roles = self.show_people(table, key, taken)
        if table.doubt:
            raise table.doubt
        people = yield from read_people(table, roles, linked, options, self.limits)
        if matrix and matrix.bare:
            return by_position(found, people, table, key, options.id is not None), people
        if not sheets.graph_notes:
            found, people, start = renumbered(found, people, key is None, options.count_from)
            self.settings |= {} if start is None else {"count_from": start}
        return found, people

    def read(self, links: Source, people_source: Source | None) -> Steps[Reading]:
        options = self.options
        sheets = yield from open_sheets(links, people_source, options, self.limits)
        found, people = yield from (self.without_table if sheets.people is None else self.with_table)(sheets)
        yield Progress("joining", 2, 3)
        ids = people.ids if people else found.names
        joined = join(found, ids, options.directed, self.limits)

        blanks = [""] * (len(joined.ids) - len(ids))
        padded = {title: cells + blanks for title, cells in people.columns.items()} if people else {}
        notes = [joined.notes, people and people.notes, sheets.graph_notes]
        self.settings = {"layout": found.layout, **self.settings, "directed": joined.links.outgoing is not None}
        reading = Reading(
            joined.links,
            {title: [cells[row] for row in joined.rows] for title, cells in padded.items()},
            [note for each in notes if isinstance(each, Notes) for note in each.all()],
            people.file if people else None,
            joined.ids,
            joined.rows,
            np.array(joined.rows, dtype=np.intp) < len(ids),
            tuple(name_of(source) for source in (links, people_source) if source is not None),
            self.previews,
            self.settings,
            people.marks if people else {},
        )
        self.settings |= _settings(reading, options)
        _question(reading, len(found.source), options.accept)
        return reading


def _settings(reading: Reading, options: Options) -> dict[str, Any]:
    """The options that the table was read with. Those that say nothing are left out."""
    found: dict[str, Any] = {}
    if table := reading.previews.get("people"):
        found["id"] = reading.id_column or ROW_NUMBERS
        found["ignore"] = [title for title, (_, why) in reading.standings.items() if why == "ignored"]
        found["keep"] = [table.titles[at - 1] if isinstance(at, int) else at for at in options.keep]
    found["unknown"] = [text for text, mark in reading.marks.items() if mark.unknown and not mark.kept]
    found |= {"known": list(options.known), "accept": options.accept}
    for role, shown in reading.previews.items():
        found[f"{role}_sheet"] = shown.part if len(shown.parts) > 1 else None
        found[f"{role}_separator"] = getattr(options, f"{role}_separator")
    headers = {f"{role}_header": getattr(options, f"{role}_header") for role in reading.previews}
    return {name: value for name, value in found.items() if value} | {n: v for n, v in headers.items() if v is not None}


def _hid_their_links(reading: Reading, alone: np.ndarray) -> bool:
    """Whether most people with no link, and nobody else, left one column blank, as in a release that hides links."""
    blanks = (np.array([not cell for cell in cells]) for cells in reading.columns.values())
    return any(2 * blank.sum() > alone.sum() and not (blank & ~alone).any() for blank in blanks)


def _question(reading: Reading, mentions: int, accepted: bool) -> None:
    """A misreading seldom looks like a network. Raises if this one does not, unless the visitor has accepted it."""
    links, file, listed = reading.links, reading.files[0], reading.listed
    linked = links.degree > 0
    counts = Counter({note.kind: note.count for note in reading.notes if note.file == "links"})
    if not links.count and (reading.table is None or reading.previews["links"].rows):
        raise Refused("nothing_left" if counts["self"] else "no_links", file=file)
    if accepted or reading.table is None:
        return
    accept, people = Answer("accept", {"accept": True}), int(linked.sum())
    aside = counts["one_end"] + counts["self"] + counts["footer"] + counts["comment"] * (counts["comment"] > 20)
    # A matrix often marks its whole diagonal.
    aside -= counts["self"] * (reading.previews["links"].layout == "matrix")
    if aside > mentions - counts["self"]:
        raise Doubt("most_aside", accept, file=file, n=aside)
    if 2 * reading.outside > people:
        example = quoted(reading.ids[int(np.argmin(listed))])
        raise Doubt("most_outside", accept, file=reading.table, n=reading.outside, total=people, example=example)
    if people > 7 and links.count > 0.95 * people * (people - 1) / 2:
        raise Doubt("all_linked", accept, file=file)
    alone = int(np.count_nonzero(listed & ~linked))
    if 2 * alone > listed.sum() and not _hid_their_links(reading, ~linked):
        if not links.count:
            raise Doubt("only_header", accept, file=file)
        raise Doubt("most_alone", accept, file=reading.table, n=alone, total=int(listed.sum()))


def check_size(name: str, size: int, limits: Limits) -> None:
    limits.enforce("megabytes", size / MEGABYTE, name)


def read(links: Source, people: Source | None, limits: Limits, options: Options | None = None) -> Steps[Reading]:
    """Raises `Refused`, or its kind `Doubt` if the visitor has to say which of several readings is meant."""
    reader = _Reader(options or Options(), limits)
    try:
        return (yield from reader.read(links, people))
    except Refused as refusal:
        refusal.previews = {**reader.previews, **refusal.previews}
        raise
