"""Train and attack: one run with its curves, all ten splits, or a run that forces orthogonality."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from bokeh.models import Plot
from markupsafe import Markup

from ...kernels.gcn.recipes import ATTACKER, CLASSIFIER, Settings
from ...kernels.paper import runs
from ...kernels.splits import SPLITS, make_split
from ...kernels.steps import Diverged, Progress
from .. import datasets
from ..ui import charts
from ..ui.demo import FRAME_SECONDS, Demo, drive
from ..ui.markup import join, tag
from . import train_views as views
from .curves import Curves
from .run_log import Order, Record, runs_csv

say = views.say

EPOCHS = CLASSIFIER.epochs + ATTACKER.epochs
#: However fast the computing, a curve takes this long to unfold.
UNFOLD_SECONDS = 1.0


class Train(Demo):
    slug = "train"

    def prepare(self) -> None:
        self.curves = Curves()
        self.records: list[Record] = []
        #: The order that the curves belong to.
        self.plotted: Order | None = None
        #: The figure that asked last, "" or "force_", which is also how its pieces' names begin.
        self.asker = ""
        self.shown = {
            "says": say("says.idle"),
            "result": tag("p", say("waiting"), class_="waiting"),
            "force_says": say("force.idle"),
            "force_result": tag("p", say("waiting"), class_="waiting"),
        }

    def plots(self) -> Mapping[str, Plot]:
        return self.curves.plots

    def draw(self) -> Mapping[str, Markup]:
        stop = charts.button(say("stop"), "train.stop", off=not self.busy)
        download = charts.button(say("download"), "train.download", look="quiet")
        curves = "none" if self.plotted is None else "both" if self.plotted.disentangles else "loss"
        return self.shown | {
            "buttons": join(
                charts.button(say("start"), "train.run", look="primary", off=self.busy),
                charts.button(say("start_ten"), "train.ten", off=self.busy),
                stop,
            ),
            "force_buttons": join(
                charts.button(say("force.start"), "train.force", look="primary", off=self.busy), stop
            ),
            "progress": charts.progress(),
            "force_progress": charts.progress(),
            "curves": tag("div", views.curve_table(self.curves.steps), data_curves=curves),
            "force_data": charts.folded(views.history(self.records)) if self.records else Markup(),
            "history": join(views.history(self.records), download) if self.records else Markup(),
        }

    def order(self) -> Order:
        chosen = self.choices
        order = Order(chosen.data, chosen.model, chosen.split, chosen.reveal)
        return (
            replace(order, settings=Settings(chosen.alpha, chosen.beta, chosen.gamma)) if order.disentangles else order
        )

    def on_run(self) -> None:
        order, prediction = self.order(), self.choices.prediction
        self._begin("", lambda: self._one(order, prediction))

    def on_ten(self) -> None:
        order = self.order()
        self._begin("", lambda: self._ten(order))

    def on_force(self) -> None:
        chosen = self.choices
        settings = Settings(chosen.alpha, chosen.beta, chosen.gamma, chosen.repeats, chosen.rate)
        order = Order("german", "dpgcn", chosen.split, chosen.reveal, settings)
        self._begin("force_", lambda: self._forced(order))

    def on_stop(self) -> None:
        if self.busy:
            self._tell(says=say("says.stopped"))
        super().on_stop()

    def on_download(self) -> None:
        self.host.download("runs.csv", runs_csv(self.records), "text/csv")

    def _tell(self, **pieces: Markup) -> None:
        self.shown |= {self.asker + name: html for name, html in pieces.items()}

    def _begin(self, asker: str, work: Callable[[], Awaitable[None]]) -> None:
        async def explained() -> None:
            try:
                await work()
            except Diverged as error:
                self._tell(says=say("says.diverged", stage=say(f"stage.{error.stage}"), epoch=error.epoch))
            except OSError:
                self._tell(says=say("says.no_data"))
            except Exception:
                self._tell(says=say("says.stopped"))
                raise

        if not self.busy:
            self.asker = asker
            self._tell(says=say("says.busy"), result=tag("p", say("waiting"), class_="waiting"))
            self.start(explained)

    def _progress(self, done: float, text: object) -> None:
        self.put(**{f"{self.asker}progress": charts.progress(done, text)})

    def _step(self, steps: list[Progress], count: int) -> None:
        last = steps[count - 1]
        self._progress(
            count / EPOCHS, say("progress", stage=say(f"stage.{last.stage}"), epoch=last.epoch, total=last.total)
        )

    async def _compute(self, order: Order, report: Callable[[list[Progress]], None]) -> Record:
        """`report` hears all the steps so far."""
        if not datasets.available(order.data):
            self._progress(0, say("fetching"))
            await self.host.need(order.data)
        network = datasets.load(order.data)
        steps: list[Progress] = []

        def heard(batch: list[Progress]) -> None:
            steps.extend(batch)
            report(steps)

        split = make_split(network.people, order.split, order.reveal)
        return Record.of(order, await drive(runs.run(network, split, order.model, order.settings), heard))

    async def _one(self, order: Order, prediction: str) -> None:
        self.curves.clear()
        self.plotted = order
        self.refresh()
        began = time.monotonic()
        computed: list[Progress] = []

        def unfold(steps: list[Progress]) -> None:
            computed[:] = steps
            if self.host.reduced_motion:
                self._step(steps, len(steps))
                return
            due = min(len(steps), 1 + int(EPOCHS * (time.monotonic() - began) / UNFOLD_SECONDS))
            self.curves.extend(steps[len(self.curves.steps) : due])
            self._step(steps, due)

        record = await self._compute(order, unfold)
        while len(self.curves.steps) < len(computed) and not self.host.reduced_motion:
            await asyncio.sleep(FRAME_SECONDS / 2)
            unfold(computed)
        self.curves.extend(computed[len(self.curves.steps) :])
        self.records.append(record)
        self._tell(says=views.sentence(record, prediction), result=views.result(record))

    async def _ten(self, order: Order) -> None:
        self.plotted = None
        self.refresh()
        records: list[Record] = []

        def report(steps: list[Progress]) -> None:
            done = (len(records) + len(steps) / EPOCHS) / len(SPLITS)
            self._progress(done, say("ten.progress", split=len(records) + 1, splits=len(SPLITS)))

        for number in SPLITS:
            records.append(await self._compute(replace(order, split=number), report))
            self.records.append(records[-1])
            self._tell(result=views.ten(records))
            self.put(result=self.shown["result"])
        self._tell(says=views.ten_sentence(records))

    async def _forced(self, order: Order) -> None:
        record = await self._compute(order, lambda steps: self._step(steps, len(steps)))
        self.records.append(record)
        self._tell(says=views.forced_sentence(record), result=views.forced(record))
