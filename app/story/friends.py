"""Links tell: a square for each private applicant, and one applicant's links up close."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from ...kernels.network import UNKNOWN, Release
from .. import german
from ..ui import charts
from ..ui.charts import percent
from ..ui.demo import Demo
from ..ui.markup import join, tag
from ..ui.words import words
from . import marks

say = words("story")


def revealed_answers(release: Release, person: int) -> np.ndarray:
    answers = release.secret[release.links.of(person)]
    return answers[answers != UNKNOWN]


class Friends(Demo):
    slug = "friends"
    uses = ("split", "reveal", "attack", "person")

    def draw(self) -> Mapping[str, Markup]:
        number, reveal, attack = self.choices.split, self.choices.reveal, self.choices.attack
        split, release = german.setting(number, reveal)
        score = german.score(attack, number, reveal)
        person = self.choices.person - 1
        if person not in split.private:
            person = int(split.private[0])
        right = int(german.right_by_group(score.guesses, split.private)[:, 0].sum())
        figures = {"right": right, "private": len(split.private), "score": percent(score.accuracy)}
        return {
            "says": say(f"friends.says.{attack}", **figures, base=percent(score.base_rate)),
            "grid": marks.squares(score.guesses, split.private, person),
            "scores": marks.score_bars(say(f"choices.attack.options.{attack}"), score, attack, reveal),
            "person": self._close_up(release, person, int(score.guesses[person])),
            "data": charts.folded(marks.group_table(score.guesses, split.private), self._attack_table()),
            "source": marks.setting_line(number, reveal),
        }

    def _close_up(self, release: Release, person: int, guess: int) -> Markup:
        answers = revealed_answers(release, person)
        men, women = np.bincount(answers, minlength=2).tolist()
        truth = int(german.network().secret[person])
        tally = say("friends.tally", men=say.count("men", men), women=say.count("women", women))
        why = self.choices.attack
        if why == "vote" and men == women:
            why = "tie" if men else "nobody"
        elif why == "single" and release.columns[person, release.names.index("Single")] < 0:
            why = "not_single"
        outcome = "right" if guess == truth else "wrong"
        text = join(
            tag("b", say("friends.applicant", number=person + 1)),
            " ",
            say.count("friends.links", len(release.links.of(person))),
            " ",
            tally if len(answers) else None,
            " ",
            say(f"friends.why.{why}", guess=say(f"answer.{marks.GROUPS[guess]}")),
            " ",
            say(f"friends.outcome.{outcome}", truth=say(f"answer.{marks.GROUPS[truth]}")),
        )
        return join(marks.ego(answers, tag("text", "?"), tally.striptags()), tag("p", text))

    def _attack_table(self) -> Markup:
        number, reveal = self.choices.split, self.choices.reveal
        rows = (
            (
                say(f"choices.attack.options.{attack}"),
                charts.number(german.score(attack, number, reveal).accuracy, 2),
                marks.mean_sd_text(*german.over_splits(attack, reveal), 2),
            )
            for attack in self.choices.param.attack.objects
        )
        return charts.table(say.plain("friends.caption"), say["friends.head"], rows)
