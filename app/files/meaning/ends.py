"""Which columns of a list hold the two ends of its links: those whose values are people. Titles break ties."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..cells import quoted, whole
from ..limits import Answer, Doubt, Refused
from ..options import Options, place, places
from ..titles import named_ends, sounds_like, stem
from .header import Table
from .matching import Evidence


@dataclass(frozen=True)
class Ends:
    """Each row links its `person` to each of its `friends`. With a `doubt`, this is only the likeliest reading."""

    person: int | None
    friends: Sequence[int]
    doubt: Refused | None = None


def shortly(columns: Sequence[int], titles: Sequence[str]) -> list[str]:
    """Columns as an option names them: by title, or as a run of places."""
    if len(columns) > 3 and list(columns) == list(range(columns[0], columns[-1] + 1)):
        return [f"{columns[0] + 1}-{columns[-1] + 1}"]
    return [titles[at] for at in columns]


class _Columns:
    def __init__(self, table: Table, evidence: Sequence[Evidence]) -> None:
        self.table, self.evidence = table, evidence
        fullest = max(evidence, key=lambda column: column.share * column.different)
        self.least_share = fullest.share / 2
        #: The columns with any people in them, and of those the ones that are mostly people, and many different ones.
        self.some = [at for at, found in enumerate(evidence) if found.people and not self.called(at, "no_person")]
        mostly = [at for at in self.some if evidence[at].share >= self.least_share]
        # A long column of zeros and ones names nobody, though two people have those ids.
        varied = (at for at in mostly if evidence[at].different > 2 or fullest.different < 6 or evidence[at].names < 10)
        strong = {at for at in varied if evidence[at].variety >= fullest.variety / 4}
        self.strong = [at for at in mostly if not evidence[at].numeric or at in strong]
        self.weak = [at for at in mostly if at not in self.strong]
        while len(self.strong) > 2 and self._numbers_rows(self.strong[0], self.strong[1:]):
            self.some.remove(self.strong.pop(0))

    def called(self, at: int, *kinds: str) -> bool:
        return sounds_like(self.table.title(at), *kinds)

    def is_full(self, at: int) -> bool:
        codes = self.table.sheet.column(at, self.table.plain_rows)
        return int(np.count_nonzero(codes)) > 0.95 * len(codes)

    def is_unique(self, at: int) -> bool:
        """Whether each person has one row, as in a list of friends and unlike in a list of pairs."""
        codes = self.table.sheet.column(at, self.table.plain_rows)
        return len(np.unique(codes)) > 0.9 * len(codes)

    def _numbers_rows(self, at: int, others: list[int]) -> bool:
        """A count of the rows looks like a column of people until it runs past them, or the titles say otherwise."""
        table = self.table
        stems = Counter(stem(table.title(other)) for other in others)
        if table.counts_rows(at):
            past = self.evidence[at].share < 0.9 * min(self.evidence[other].share for other in others[-2:])
            if past or any(self.called(o, "person") and stems[stem(table.title(o))] == 1 for o in others):
                return True
        titled = table.header is not None and self.called(at, "row_number") and self.evidence[at].numeric
        pair = len(others) == 2 and all(map(self.is_full, others)) and not all(self.called(o, "friend") for o in others)
        return titled and pair

    def by_title(self) -> list[int]:
        """The columns titled like "Best friend", or like "Q1", "Q2" and so on. The fullest speaks for its kin."""
        families: dict[str, list[int]] = {}
        for at, title in enumerate(self.table.written):
            if not sounds_like(title, "made_up"):
                families.setdefault(stem(title), []).append(at)
        kin = [found for found in families.values() if len(found) > 1 or self.called(found[0], "friend")]
        names = [column.names for column in self.evidence]
        fullest = {max(found, key=lambda at: names[at : at + 1]): found for found in kin}
        varieties = {at: self.evidence[at].variety for at in fullest if at in self.strong}
        # Beside columns titled as friends, answers on a scale name too few people to be more of them.
        least = 0.6 * max((variety for at, variety in varieties.items() if self.called(at, "friend")), default=0)
        sure = (at for at in varieties if self.called(at, "friend") or not self.evidence[at].numeric)
        kept = {*sure, *(at for at, variety in varieties.items() if variety >= least)}
        return sorted(at for best in kept for at in fullest[best])

    def left_out(self, ends: Sequence[int]) -> list[int]:
        """Other columns of people beside the titled ends, such as Cc. Numbers need gaps, or a title to match."""
        table, rows = self.table, self.table.plain_rows[:200]
        cells, titles = [table.cells(at, rows) for at in ends[:20]], {stem(table.title(at)) for at in ends}
        others = (at for at in self.strong if at not in ends and table.title(at) and table.cells(at, rows) not in cells)

        kin = Counter(map(stem, table.written))

        def names_people(at: int) -> bool:
            found, alone = self.evidence[at], kin[stem(table.title(at))] == 1
            gappy = len(ends) > 2 and alone and not self.is_full(at)
            like_friends = gappy and found.share > 0.95 and found.variety > 0.4
            return not found.numeric or like_friends or self.called(at, "copy") or stem(table.title(at)) in titles

        return list(filter(names_people, others))

    def after(self, person: int) -> list[int]:
        """Every other column of people, and the untitled tail of long rows, which is too thin to judge."""
        table, evidence = self.table, self.evidence
        found = [at for at in self.strong if at != person]
        first = min(found, default=person + 1)
        if table.header is None and person + 1 in (*found, *self.weak):
            # Next to the person is their first friend, or else the number of their friends.
            rows = table.plain_rows[:200]
            counts = list(map(whole, table.cells(person + 1, rows))) == (table.sheet.widths[rows] - person - 2).tolist()
            first = person + 1 + counts
            found = [at for at in found if at != person + 1 or not counts]
        tail = (at for at in range(first, len(self.table.titles)) if at != person and self.called(at, "made_up"))
        thin = (at for at in tail if at >= len(evidence) or evidence[at].names < 10 or at in self.weak)
        return sorted({*found, *thin})

    def doubt(self, among: list[int]) -> Ends:
        titles, answers = self.table.titles, []
        for one, other in combinations(among[:4], 2):
            options = {"person": titles[one], "friends": [titles[other]]}
            answers.append(Answer("pairs", options, {"one": quoted(titles[one]), "other": quoted(titles[other])}))
        options = {"person": titles[among[0]], "friends": shortly(sorted({*among[1:], *self.after(among[0])}), titles)}
        answers.append(Answer("lists", options, {"one": quoted(titles[among[0]])}))
        columns = [quoted(titles[at]) for at in among[:4]]
        return Ends(among[0], among[1:2], Doubt("which_ends", *answers, file=self.table.sheet.file, columns=columns))


def _of_many(columns: _Columns) -> Ends:
    """Three or more columns hold people, and no title tells them apart."""
    table, strong, evidence = columns.table, columns.strong, columns.evidence
    person, untitled = strong[0], all(columns.called(at, "made_up") for at in strong[2:])
    unique, ragged = columns.is_unique(person), not columns.is_full(strong[-1])
    if not evidence[person].numeric:
        is_list = unique or (untitled and ragged)
    else:
        # Any number may be somebody's id, so the shape of the rows has to tell.
        only_counts = table.counts_rows(person) and evidence[person].variety < 1
        long = len(strong) > 3 and not only_counts and all(evidence[at].variety > 0.5 for at in strong)
        is_list = untitled and ((unique and (ragged or long)) or (ragged and len(strong) > 4))
        least = min(evidence[at].variety for at in strong[:2])
        if not is_list and not unique and all(evidence[at].variety < 0.6 * least for at in strong[2:]):
            return Ends(person, strong[1:2])
    return Ends(person, columns.after(person)) if is_list else columns.doubt(strong)


def _by_evidence(columns: _Columns, layout: str | None) -> Ends:
    table, strong, evidence = columns.table, columns.strong, columns.evidence
    named = named_ends([title if at in strong else "" for at, title in enumerate(table.written)])
    named = named or named_ends(table.written)
    if named and layout != "lists" and (set(named) <= set(strong) or len(set(strong) - set(named)) < 2):
        beyond = [
            at for at in strong if at >= len(table.written) and 10 * evidence[at].names > evidence[named[0]].names
        ]
        if set(named) <= set(strong) and (more := columns.left_out(named)):
            return columns.doubt([*named, *more])
        ends = Ends(named[0], columns.after(named[0]) if beyond else named[1:])
        return ends if all(evidence[at].people or not evidence[at].names for at in named) else _alone(table, ends)

    friends = columns.by_title()
    others = [at for at in strong if at not in friends and at < len(table.written)]
    if friends and others:
        called = [at for at in others if columns.called(at, "person", "id")] or others
        sure = len(called) == 1 or not evidence[called[0]].numeric
        a_pair_too = len(friends) == 2 and all(map(columns.is_full, friends)) and evidence[called[0]].numeric
        if sure and (columns.called(friends[0], "friend") or (columns.is_unique(called[0]) and not a_pair_too)):
            friends = sorted({*friends, *(at for at in columns.after(called[0]) if not table.title(at))})
            if more := columns.left_out([called[0], *friends]):
                return columns.doubt([called[0], *friends, *more])
            return Ends(called[0], friends)
        return columns.doubt(strong)
    if layout == "lists" and strong:
        return Ends(strong[0], columns.after(strong[0]))
    if len(strong) > 2:
        return _of_many(columns)

    if len(strong) == 2:
        # A few people with many friends each, beside a column of weights, look like a weak column and a strong one.
        least = min(evidence[at].variety for at in strong)
        rivals = [at for at in columns.weak if at < strong[1] and evidence[at].variety > 0.3 * least]
        if rivals and not columns.called(strong[0], "person", "id"):
            return columns.doubt(sorted([*strong, *rivals]))
        return Ends(strong[0], strong[1:])
    found = sorted([*strong, *columns.weak]) if len(strong) + len(columns.weak) > 1 else columns.some
    if len(found) > 2:
        return columns.doubt(found)
    return Ends(found[0], found[1:]) if len(found) == 2 else _alone(table, Ends(0, [1][: len(table.titles) - 1]))


def _alone(table: Table, ends: Ends) -> Ends:
    return replace(ends, doubt=Refused("one_column" if len(table.titles) > 1 else "no_links", file=table.sheet.file))


def choose_ends(table: Table, evidence: Sequence[Evidence], options: Options) -> Ends:
    """The visitor's word comes first, then the format's, and then the evidence."""
    file, titles, layout = table.sheet.file, table.titles, options.layout or table.sheet.layout
    if not evidence:
        return Ends(None, [], Refused("no_links", file=file))
    columns = _Columns(table, evidence)
    if table.sheet.layout in ("graph", "pairs") and len(titles) > 1:
        ends = Ends(0, [1])
    elif table.sheet.layout == layout == "lists":
        ends = Ends(0, range(1, len(titles)))
    else:
        ends = _by_evidence(columns, layout)
    if layout == "pairs" and len(ends.friends) > 1:
        ends = columns.doubt(columns.strong) if len(columns.strong) > 2 else replace(ends, friends=ends.friends[:1])

    if options.person is not None or options.friends is not None:
        # The page says 0 while a visitor has taken the role from one column and not yet given it to another.
        person = place(options.person, titles, "person", file) if options.person else None
        friends = places(options.friends or (), titles, "friends", file)
        rest = [at for at in columns.strong or columns.some if at != person and at not in friends]
        if options.person is None:
            person = ends.person if ends.person in rest else next(iter(rest), None)
        elif options.friends is None and person is not None:
            friends = ends.friends if person == ends.person and not ends.doubt else rest
            if len(friends) > 1 and friends is rest and layout != "lists" and not columns.is_unique(person):
                return columns.doubt([person, *rest])
        ends = Ends(person, [at for at in friends if at != person])
    if ends.person is None or not ends.friends:
        return replace(ends, doubt=ends.doubt or Refused("no_ends", file=file))
    return ends
