"""Build a defense: the reader picks what is released, and five attackers refit on it."""

from collections.abc import Mapping
from dataclasses import replace

from markupsafe import Markup

from ...kernels.attempts import Attempt, attempt
from ...kernels.defenses import COLUMN_DEFENSES, LINK_DEFENSES, keeping
from ...kernels.splits import SPLITS
from ...kernels.steps import Diverged, Progress
from .. import german
from ..files.exports import release_files
from ..ui import charts
from ..ui.demo import Demo, drive
from ..ui.markup import join, tag
from . import defend_views as views
from .defend_views import Outcome, Plan, say

#: The guided steps, as (columns, links).
STEPS = (("no-single", "kept"), ("all", "hidden"), ("no-single", "rebuilt"), ("safest", "rebuilt"))
#: About how many steps one attempt takes, for the progress bar.
EXPECTED_STEPS = 720


class Defend(Demo):
    slug = "defend"

    def prepare(self) -> None:
        self.outcomes: list[Outcome] = []
        #: The attempt behind the squares and the downloads, and its split.
        self.latest: tuple[Attempt, int] | None = None
        self.says = say("says.idle")

    def draw(self) -> Mapping[str, Markup]:
        pieces = {
            "steps": join(self._step(place, *step) for place, step in enumerate(STEPS, 1)),
            "buttons": join(
                charts.button(say("start_ten"), "defend.ten", off=self.busy),
                charts.button(say("stop"), "defend.stop", off=not self.busy),
            ),
            "play": charts.button(say("start"), "defend.run", look="primary", off=self.busy),
            "progress": charts.progress(),
            "says": self.says,
            "marks": views.chart_marks(self.outcomes),
        }
        return pieces | dict.fromkeys(("attackers", "exposed", "history", "files"), Markup()) | self._results()

    def _results(self) -> dict[str, Markup]:
        if self.latest is None:
            return {}
        outcome = self.outcomes[-1]
        named = {
            join(f"{place}. ", each.plan.name(), tag("small", each.plan.where())): each
            for place, each in reversed(list(enumerate(self.outcomes, 1)))
        }
        files = (charts.button(name, "defend.download", {"name": name}) for name in ("people.csv", "links.csv"))
        return {
            "attackers": views.attackers(outcome),
            "exposed": views.exposed(outcome, *self.latest),
            "history": join(views.outcome_table(say.plain("history.caption"), named), views.numbers(outcome)),
            "files": join(tag("span", say("files", place=len(self.outcomes), split=self.latest[1])), files),
        }

    def _step(self, place: int, columns: str, links: str) -> Markup:
        tried = [each for each in self.outcomes if (each.plan.columns, each.plan.links) == (columns, links)]
        note = say("steps.tried", auc=charts.number(tried[-1].leak.auc, 2)) if tried else say(f"steps.{place}.hint")
        return charts.button(
            join(tag("b", say(f"steps.{place}.title")), " ", tag("small", note)),
            "defend.run",
            look="tried" if tried else None,
            off=self.busy,
            data_set=f"columns={columns}&links={links}",
            aria_current="step" if tried and tried[-1] is self.outcomes[-1] else None,
        )

    def plan(self) -> Plan:
        chosen = self.choices
        keep = tuple(chosen.keep) if chosen.columns == "custom" else ()
        return Plan(chosen.columns, chosen.links, chosen.split, chosen.reveal, keep)

    def on_run(self) -> None:
        self._begin(self.plan())

    def on_ten(self) -> None:
        self._begin(replace(self.plan(), split=None))

    def on_stop(self) -> None:
        if self.busy:
            self.says = say("says.stopped")
        super().on_stop()

    def on_download(self, name: str) -> None:
        if self.latest:
            self.host.download(name, release_files(self.latest[0].release)[name], "text/csv")

    def _begin(self, plan: Plan) -> None:
        if not self.busy:
            self.says = say("says.busy", plan=plan.name())
            shown = self.choices.split
            self.start(lambda: self._try(plan, shown))

    async def _try(self, plan: Plan, shown: int) -> None:
        numbers = [plan.split] if plan.split else list(SPLITS)
        columns = keeping(plan.keep) if plan.columns == "custom" else COLUMN_DEFENSES[plan.columns]
        attempts: list[Attempt] = []
        steps = 0

        def report(batch: list[Progress]) -> None:
            nonlocal steps
            steps += len(batch)
            done = (len(attempts) + min(steps / EXPECTED_STEPS, 1)) / len(numbers)
            text = say("progress", split=numbers[len(attempts)], stage=say(f"stage.{batch[-1].stage}"))
            self.put(progress=charts.progress(done, text))

        self.says = say("says.stopped")
        try:
            for number in numbers:
                steps, (split, _) = 0, german.setting(number, plan.reveal)
                attempts.append(
                    await drive(attempt(german.network(), split, columns, LINK_DEFENSES[plan.links]), report)
                )
        except Diverged:
            self.says = say("says.diverged")
            return
        self.outcomes.append(Outcome.of(plan, attempts))
        self.latest = attempts[numbers.index(shown)], shown
        unanimous = any(each.release.unanimous for each in attempts)
        self.says = views.story("unanimous") if unanimous else views.verdict(self.outcomes[-1])
