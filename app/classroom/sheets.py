"""The parts of the worksheet and the answer key that depend on the class. The worker mounts them as a page."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from markupsafe import Markup

from ..ui import charts
from ..ui.demo import Demo
from ..ui.markup import join, tag
from ..ui.page import Page
from . import drawing
from .choices import IDENTITY, ClassChoices
from .lesson import Lesson, breakdown, club_name, lesson_of, name, outcome, say, total
from .projector import change_text, jersey_key


def _side_by_side(
    lesson: Lesson, head: Sequence[object], row: Callable[[int], Sequence[object]], parts: int = 2
) -> Markup:
    """A row for each private pupil, in several tables across the page."""
    heading = tag("thead", tag("tr", (tag("th", cell, scope="col") for cell in (say("sheet.pupil"), *head))))
    return join(
        tag("table", heading, tag("tbody", (charts.table_row((name(pupil), *row(pupil))) for pupil in part.tolist())))
        for part in np.array_split(lesson.pupils.private, parts)
    )


def _solution(lesson: Lesson) -> Markup:
    challenge = lesson.challenge
    found = next((chosen for chosen, exposure in challenge.outcomes().items() if exposure.protected), None)
    if not found:
        return say("sheet.no_solution" if found is None else "sheet.no_need", name=name(challenge.pupil))
    return say(
        "sheet.solution",
        name=name(challenge.pupil),
        changes=Markup("; ").join(change_text(challenge, c) for c in found),
    )


class Sheets(Demo):
    slug = "sheets"
    uses = IDENTITY

    def draw(self) -> Mapping[str, Markup]:
        lesson = lesson_of(self.choices)
        pupils, vote, jersey = lesson.pupils, lesson.vote, lesson.jersey
        clubs = [club_name(club) if lesson.clubs == 2 else club_name(club)[0] for club in range(lesson.clubs)]

        def guessed(pupil: int) -> tuple[object, ...]:
            kind = outcome(vote, pupil)
            guess = club_name(vote.guesses[pupil]) if kind in ("right", "wrong") else "–"
            return *vote.tally[pupil].tolist(), guess, club_name(pupils.club[pupil]), say(f"sheet.marks.{kind}")

        def worn(pupil: int) -> Markup:
            return join(drawing.icon(drawing.shirt(int(pupils.jersey[pupil]))), say["jerseys"][pupils.jersey[pupil]])

        def by_jersey(pupil: int) -> tuple[object, ...]:
            kind = outcome(jersey, pupil)
            guess = club_name(jersey.guesses[pupil]) if kind in ("right", "wrong") else "–"
            return worn(pupil), join(guess, " ", say(f"sheet.marks.{kind}"))

        vote_head, jersey_head = [*clubs, *say["sheet.vote_head"]], say["sheet.jersey_head"]
        return {
            "title": lesson.title(),
            "network": join(drawing.network(lesson, "asking"), tag("ul", drawing.club_key(lesson), class_="key")),
            "solved": join(
                drawing.network(lesson, "solved"), tag("ul", drawing.club_key(lesson), drawing.sign_key(), class_="key")
            ),
            "votes": _side_by_side(lesson, vote_head, lambda pupil: [""] * len(vote_head)),
            "votes_solved": _side_by_side(lesson, vote_head, guessed),
            "jersey_key": jersey_key(lesson),
            "jerseys": _side_by_side(lesson, jersey_head, lambda pupil: (worn(pupil), ""), 3),
            "jerseys_solved": _side_by_side(lesson, jersey_head, by_jersey, 3),
            "score": join(breakdown(vote), " ", total(vote)),
            "jersey_score": join(breakdown(jersey, "jersey"), " ", total(jersey)),
            "challenge": say("sheet.challenge", name=name(lesson.challenge.pupil)),
            "solution": _solution(lesson),
        }


PAGE = Page(__name__, ClassChoices, (Sheets,))
