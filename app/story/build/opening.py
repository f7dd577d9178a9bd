"""The story's opening."""

from typing import Any

import numpy as np

from ....kernels.splits import DEFAULT_REVEAL
from ... import german
from ...ui import charts
from ...ui.markup import tag
from ...ui.words import words
from .. import marks
from ..friends import revealed_answers

story, say = words("story"), words("opening")

#: The opening's applicants have few enough revealed links to count at a glance.
FEWEST, MOST = 4, 10


def opening() -> dict[str, Any]:
    """The first three men and two women of split 1 with a few links and no tie, whether the vote is right or not."""
    split, release = german.setting(1, DEFAULT_REVEAL)
    truth, guesses = german.network().secret.tolist(), german.score("vote", 1, DEFAULT_REVEAL).guesses
    places = {german.MAN: 3, german.WOMAN: 2}
    cards = []
    for person in split.private.tolist():
        answers = revealed_answers(release, person)
        men, women = np.bincount(answers, minlength=2).tolist()
        if FEWEST <= len(answers) <= MOST and men != women and places[truth[person]]:
            places[truth[person]] -= 1
            label = say.plain("opening.linked", men=story.count("men", men), women=story.count("women", women))
            group = marks.GROUPS[truth[person]]
            center = tag("text", "?", class_="asked"), tag("text", story(f"letter.{group}"), class_="told")
            cards.append(
                {"row": person, "truth": story(f"answer.{group}"), "drawing": marks.ego(answers, center, label)}
            )
    # How they were chosen would give the answers away, so it shows with the truth.
    chosen = tag("span", say("opening.source", low=FEWEST, high=MOST), class_="told")
    return {
        "cards": cards,
        "vote": say("opening.vote", right=sum(guesses[c["row"]] == truth[c["row"]] for c in cards), count=len(cards)),
        "source": charts.source("build", (say("opening.real"), " ", chosen)),
    }
