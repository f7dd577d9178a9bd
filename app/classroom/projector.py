"""The projector view. Every step is drawn at once, so stepping through them needs no Python."""

import asyncio
import time
from collections.abc import Mapping

from markupsafe import Markup

from ...kernels.teaching.challenge import MOST_CHANGES, Challenge, Exposure
from ...kernels.teaching.classroom import Count
from ..ui import charts
from ..ui.demo import Demo
from ..ui.markup import join, tag
from . import drawing
from .choices import IDENTITY, STEPS
from .lesson import Lesson, breakdown, club_name, lesson_of, name, outcome, say, tally_text, total

REST_SECONDS = 0.2


def change_text(challenge: Challenge, change: str) -> Markup:
    return say(f"changes.{change.partition('-')[0]}", other=name(challenge.others[change]))


def jersey_key(lesson: Lesson) -> Markup:
    """What the revealed pupils in each jersey belong to."""
    wearers = {int(jersey): pupil for pupil, jersey in enumerate(lesson.pupils.jersey)}
    return join(
        tag(
            "li",
            drawing.icon(drawing.shirt(jersey)),
            f"{say['jerseys'][jersey]}: {tally_text(lesson.jersey.tally[pupil])}",
        )
        for jersey, pupil in sorted(wearers.items())
    )


def pupil_table(lesson: Lesson) -> Markup:
    pupils = lesson.pupils
    rows = (
        (
            name(pupil),
            club_name(pupils.club[pupil]),
            say["jerseys"][pupils.jersey[pupil]],
            ", ".join(map(name, pupils.links.of(pupil))),
            say("key.reveals") if pupils.reveals[pupil] else say(f"key.{outcome(lesson.vote, pupil)}"),
        )
        for pupil in range(lesson.size)
    )
    return charts.table(say.plain("table.caption"), say["table.head"], rows)


def _bars(label: Markup, count: Count) -> Markup:
    scored = len(count.scored)
    return charts.bars(
        charts.bar(label, count.accuracy, text=say("of", part=count.correct, whole=scored)),
        charts.bar(say("common"), count.base_rate, "muted", text=say("of", part=count.baseline, whole=scored)),
    )


def _verdict(exposure: Exposure, pupil: str) -> Markup:
    kind = {(True, True): "both", (True, False): "vote", (False, True): "jersey", (False, False): "protected"}
    return say(f"exposure.{kind[exposure.by_vote, exposure.by_jersey]}", name=pupil, tally=tally_text(exposure.tally))


def _challenge(challenge: Challenge) -> Markup:
    boxes = (
        tag(
            "label",
            tag("input", type="checkbox", value=change, data_choice="changes"),
            tag("span", change_text(challenge, change)),
        )
        for change in challenge.others
    )
    outcomes = (
        tag(
            "p", _verdict(exposure, name(challenge.pupil)), data_when=f"changes={','.join(chosen)}", hidden=bool(chosen)
        )
        for chosen, exposure in challenge.outcomes().items()
    )
    too_many = tag("p", say("exposure.too_many", most=MOST_CHANGES), class_="too-many")
    return join(
        tag(
            "fieldset", tag("legend", say("changes.legend"), class_="unseen"), tag("div", boxes), class_="control chips"
        ),
        tag("div", outcomes, too_many, class_="outcomes"),
    )


def _captions(lesson: Lesson) -> Markup:
    pupils, vote, challenge = lesson.pupils, lesson.vote, lesson.challenge
    example = int(pupils.private[0])
    blanks = {
        "size": lesson.size,
        "links": pupils.links.count,
        "within": pupils.within,
        "revealed": int(pupils.reveals.sum()),
        "private": len(pupils.private),
        "example": name(example),
        "tally": tally_text(vote.tally[example]),
        "target": name(challenge.pupil),
        "club": club_name(pupils.club[challenge.pupil]),
    }
    jerseys = tag("ul", jersey_key(lesson), class_="key")
    extras = {
        "truth": tag("p", breakdown(vote)),
        "score": join(_bars(say("vote"), vote), tag("p", total(vote))),
        "jersey": jerseys,
        "jersey_truth": join(_bars(say("jersey"), lesson.jersey), tag("p", breakdown(lesson.jersey, "jersey"))),
        "challenge": _challenge(challenge),
    }
    return join(
        tag(
            "div",
            tag("h3", say(f"steps.{step}.title", **blanks)),
            tag("p", say(f"steps.{step}.text", **blanks)),
            extras.get(step),
            data_when=f"step={place}",
            hidden=place > 1,
        )
        for place, step in enumerate(STEPS, 1)
    )


class Projector(Demo):
    slug = "projector"
    uses = IDENTITY

    def changed(self) -> None:
        """Untangling takes a moment, so the figures follow a slider at once and the drawing when it rests."""
        self.moved = time.monotonic()
        if self.busy:
            self.refresh()
        self.start(self._rest)

    async def _rest(self) -> None:
        while time.monotonic() < self.moved + REST_SECONDS:
            await asyncio.sleep(REST_SECONDS / 4)

    def draw(self) -> Mapping[str, Markup]:
        lesson = lesson_of(self.choices)
        if not self.busy:
            self.drawn = join(drawing.network(lesson, "lying"), drawing.network(lesson, "upright", upright=True))
        vote = lesson.vote
        strength = (
            "clear" if vote.accuracy >= vote.base_rate + 25 else "weak" if vote.correct > vote.baseline else "none"
        )
        advice = say("preview.control" if lesson.group == "control" else f"preview.{strength}")
        return {
            "network": tag("div", self.drawn, aria_busy=str(self.busy).lower()),
            "key": join(drawing.club_key(lesson), drawing.sign_key()),
            "captions": _captions(lesson),
            "source": charts.source("live", lesson.title()),
            "preview": join(
                tag("p", tag("b", say("vote"), ". "), breakdown(vote), " ", total(vote), " ", advice),
                tag("p", tag("b", say("jersey"), ". "), total(lesson.jersey)),
            ),
            "data": charts.folded(pupil_table(lesson)),
        }
