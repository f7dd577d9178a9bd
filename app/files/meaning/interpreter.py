"""From sheets to who names whom, and to people. Each file is the evidence for the other.

The table says who is a person, and so which columns of the links are their ends. The links say which of the table's
columns is the id, and which of its rows are people and not a header or a total.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ....kernels.steps import Progress, Steps
from ..cells import Loose, loose
from ..limits import MOST_COLUMNS, Limits, Refused
from ..options import NO_WEIGHT, Options
from ..preview import Preview
from ..sheet import Sheet
from ..titles import sounds_like
from .ends import choose_ends, shortly
from .header import Table, find_header
from .ids import asked_id, by_position, choose_id, key_columns, own_id, renumbered
from .matching import in_two_columns, people_in, samples_of, weigh
from .matrix import Matrix, find_matrix, read_matrix
from .mentions import Mentions, read_mentions
from .people import People, people_roles, read_people
from .weights import choose_weight, direction_column, weighed, with_directions


class Interpreter:
    """Keeps `previews` up to date as it goes, so that a refusal can show how far it came."""

    def __init__(self, options: Options, limits: Limits) -> None:
        self.options, self.limits = options, limits
        self.previews: dict[str, Preview] = {}
        #: The options that it chose.
        self.settings: dict[str, Any] = {}

    def interpret(self, links: Sheet, people: Sheet | None) -> Steps[tuple[Mentions, People | None]]:
        if people is None:
            return (yield from self._links_alone(links))
        self.limits.enforce("people", len(people) / 2 - 50, people.file)
        if people.layout == "graph":
            return (yield from self._graph(links, people))
        return (yield from self._links_and_table(links, people))

    def _graph(self, links: Sheet, people: Sheet) -> Steps[tuple[Mentions, People]]:
        """The format has settled everything but the weight, and which attributes count."""
        table, known = find_header(people, "people", None, set(), [0]), people_in(people, 0, 1)
        found = yield from self._list(find_header(links, "links", None, known, None), known)
        return found, (yield from self._people(table, 0, known))

    def _links_and_table(self, links_sheet: Sheet, sheet: Sheet) -> Steps[tuple[Mentions, People]]:
        options, keys = self.options, key_columns(sheet)
        table = find_header(sheet, "people", options.people_header, set(), keys)
        self._show_people(table, keys[0])
        key = keys[0] if options.id is None else asked_id(table, options.id)
        keys = keys if options.id is None or key is None else [key]
        links, matrix = self._layout(links_sheet, set().union(*(people_in(sheet, at, table.top) for at in keys)))

        if matrix and matrix.bare:
            key = own_id(table, keys) if options.id is None else key
            people = yield from self._people(table, key, set())
            found = read_matrix(matrix, options, self.limits)
            return by_position(found, people, table, key, options.id is not None), people

        doubt = None
        if options.id is None:
            labels = matrix and [Counter(matrix.down), Counter(matrix.across)]
            key, doubt = yield from choose_id(table, keys, links, labels)
        self._show_people(table, key)
        # What looks like a header may be a person, unless it has a header's words.
        headed = key is None or sheet.declared or sounds_like(table.title(key), "id", "person")
        known = people_in(sheet, key, table.top if headed else 0)
        found = read_matrix(matrix, options, self.limits) if matrix else (yield from self._list(links, known, doubt))
        if doubt:
            raise doubt

        linked = set(map(loose, found.names))
        table = table if key is None else find_header(sheet, "people", options.people_header, linked, [key])
        one_sheet = links.titles == table.titles and len(links_sheet) == len(sheet)
        people = yield from self._people(table, key, linked, self._places("friend") if one_sheet else ())
        found, people, start = renumbered(found, people, key is None, options.count_from)
        self.settings |= {} if start is None else {"count_from": start}
        return found, people

    def _links_alone(self, sheet: Sheet) -> Steps[tuple[Mentions, People | None]]:
        """The people are whoever the links name, unless a survey's rows also describe them."""
        known = in_two_columns(sheet)
        table, matrix = self._layout(sheet, known)
        if matrix:
            found = read_matrix(matrix, self.options, self.limits)
            beside = (title for title in map(table.title, self._places("ignored")) if not sounds_like(title, "totals"))
            if not any(beside) or len(table.titles) > MOST_COLUMNS:
                return found, None
            return found, (yield from self._people(table, matrix.side, set(map(loose, found.names)), matrix.columns))
        found = yield from self._list(table, known, unsure=True)
        key, friend = self._places("person")[0], self._places("friend")[0]
        survey = found.layout == "lists" or sounds_like(table.title(friend), "friend")
        a_row_each = len(set(table.cells(key, table.plain_rows))) > 0.9 * len(table.plain_rows)
        if not (survey and a_row_each and any(map(table.title, self._places("ignored")))):
            return found, None
        found = yield from self._list(table, people_in(sheet, key, table.top))
        linked, taken = set(map(loose, found.names)), self._places("friend", "weight", "direction")
        return found, (yield from self._people(table, self._places("person")[0], linked, taken))

    def _layout(self, sheet: Sheet, known: set[Loose]) -> tuple[Table, Matrix | None]:
        """A matrix if it is one, unless the visitor or the format says otherwise."""
        options, asked = self.options, self.options.layout
        is_list = sheet.layout or options.person is not None or options.friends is not None
        may_be = asked == "matrix" or not (asked or is_list)
        matrix = find_matrix(sheet, known, options.links_header, asked == "matrix") if may_be else None
        table = matrix.table if matrix else find_header(sheet, "links", options.links_header, known, None)
        self.previews["links"] = table.preview(matrix and matrix.roles, "matrix" if matrix else asked or "pairs")
        if asked == "matrix" and not matrix:
            raise Refused("no_matrix", file=sheet.file)
        return table, matrix

    def _list(
        self, table: Table, known: set[Loose], earlier: Refused | None = None, unsure: bool = False
    ) -> Steps[Mentions]:
        """Pairs or lists of friends. An `earlier` doubt comes first. With no table, `unsure`, a best guess will do."""
        options, titles, evidence = self.options, table.titles, []
        for cells in samples_of(table):
            evidence.append(weigh(cells, known, table.sheet.broken))
            yield Progress("matching", len(evidence), len(titles))
        ends, direction = choose_ends(table, evidence, options), direction_column(table)
        roles = {direction: "direction", ends.person: "person"} | dict.fromkeys(ends.friends, "friend")
        self._show_links(table, roles, "lists" if len(ends.friends) > 1 else "pairs")
        if refusal := earlier or (None if unsure and ends.friends and ends.person is not None else ends.doubt):
            raise refusal

        yield Progress("joining", 0, 3)
        found = read_mentions(table, ends, known, options, self.limits)
        yield Progress("joining", 1, 3)
        weight, doubt = choose_weight(table, ends, found, options)
        self._show_links(table, roles | {weight: "weight"}, found.layout)
        if doubt and not unsure:
            raise doubt
        self.settings |= {"person": titles[ends.person or 0], "friends": shortly(ends.friends, titles)}
        self.settings["weight"] = NO_WEIGHT if weight is None else titles[weight]
        found = found if direction is None else with_directions(table, found, direction)
        return found if weight is None else weighed(table, found, weight, options)

    def _people(self, table: Table, key: int | None, linked: set[Loose], taken: Sequence[int] = ()) -> Steps[People]:
        roles = self._show_people(table, key, taken)
        if table.doubt:
            raise table.doubt
        return (yield from read_people(table, roles, linked, self.options, self.limits))

    def _places(self, *roles: str) -> list[int]:
        return [at for at, role in enumerate(self.previews["links"].roles) if role in roles]

    def _show_links(self, table: Table, roles: dict[int | None, str], layout: str) -> None:
        every = [roles.get(at, "ignored") for at in range(len(table.titles))]
        self.previews["links"] = table.preview(every, "graph" if table.sheet.layout == "graph" else layout)

    def _show_people(self, table: Table, key: int | None, taken: Sequence[int] = ()) -> list[str]:
        # An option that names no column is refused beside the columns that there are.
        self.previews["people"] = table.preview(None, "graph" if table.sheet.layout == "graph" else None)
        roles = people_roles(table, key, self.options, taken)
        self.previews["people"] = replace(self.previews["people"], roles=roles)
        return roles
