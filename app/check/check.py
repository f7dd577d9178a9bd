"""The second part of check/: the audit of the subject on the desk, and its report."""

from collections.abc import Mapping

from markupsafe import Markup

from ...kernels.leak import Findings, examine
from ...kernels.steps import Progress
from ..files.encoding import encode
from ..ui import charts
from ..ui.demo import Demo, drive
from ..ui.markup import join, tag
from . import report as reports
from . import views
from .report import said


class Check(Demo):
    slug = "check"
    uses = ("reveal",)

    def prepare(self) -> None:
        self.report: reports.Report | None = None
        self.picture = Markup()
        self.choices.desk.param.watch(lambda _: self.changed(), "subject")
        self.choices.desk.param.watch(lambda _: self.on_run(), "run")

    def changed(self) -> None:
        self.report = None
        self.on_stop()
        self.refresh()

    def draw(self) -> Mapping[str, Markup]:
        report = self.report
        stop = charts.button(said("stop"), "check.stop", off=not self.busy)
        run = charts.button(said("run"), "check.run", look="primary", off=self.busy or not self.choices.desk.subject)
        saving = (
            charts.button(said("download"), "check.download"),
            tag("button", said("print"), type="button", data_print=True),
        )
        return {
            "buttons": join(run, stop),
            "progress": charts.progress(),
            "verdict": views.verdict(report) if report else Markup(),
            "alike": join(tag("h4", said("alike.title")), tag("p", reports.alike_sentence(report)), self.picture)
            if report
            else Markup(),
            "details": views.details(report) if report else Markup(),
            "saving": join(saving) if report and report["verdict"] else Markup(),
        }

    def _progress(self, steps: list[Progress]) -> None:
        last = steps[-1]
        self.put(progress=charts.progress(last.epoch / last.total, said(f"stages.{last.stage}")))

    async def _examine(self) -> None:
        subject = self.choices.desk.subject
        reading, reveal, found = subject.reading, self.choices.reveal, Findings()
        self.report = None
        self.refresh()
        encoded = await drive(encode(reading, subject.secret), self._progress)
        self.picture = views.drawing(encoded)
        stage = ""

        def report(steps: list[Progress]) -> None:
            nonlocal stage
            if found.attacks and steps[-1].stage != stage:
                stage, self.report = steps[-1].stage, reports.make_report(reading, encoded, reveal, found)
                self.refresh()
            self._progress(steps)

        await drive(examine(encoded.case, reveal, found), report)
        self.report = reports.make_report(reading, encoded, reveal, found)

    def on_run(self) -> None:
        if self.choices.desk.subject:
            self.start(self._examine)

    def on_download(self) -> None:
        if self.report:
            self.host.download("leak-report.json", reports.as_json(self.report).encode(), "application/json")
