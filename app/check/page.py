"""The page that attacks a visitor's own network: files in, what was read, and then the report."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import param
from markupsafe import Markup, escape

from ...kernels.leak import Findings, examine
from ...kernels.splits import DEFAULT_REVEAL, REVEALS
from ...kernels.steps import Diverged, Progress
from .. import charts
from ..choices import Choices
from ..demo import Demo, drive
from ..markup import join, tag
from ..page import Page
from . import report as reports
from . import views
from .encoding import candidates, encode, secret_column
from .example import SECRET, example_files
from .graph_file import graph_kind
from .limits import IN_BROWSER, Refused
from .reading import Reading, check_size, read
from .report import said
from .tables import File

ROLES = ("links", "people")


class CheckChoices(Choices):
    """Nothing from a visitor's file is a choice, so none of it reaches the address bar."""

    reveal: Any = param.Integer(DEFAULT_REVEAL, bounds=(REVEALS[0], REVEALS[-1]), step=REVEALS.step)


class Check(Demo):
    slug = "check"

    def prepare(self) -> None:
        self.files: dict[str, File] = {}
        self.is_example = False
        self._forget_reading()

    def _forget_reading(self) -> None:
        self.reading: Reading | None = None
        self.possible: dict[str, int] = {}
        self.secret: str | None = None
        self.problem = ""
        self._forget_report()

    def _forget_report(self) -> None:
        self.report: reports.Report | None = None
        self.picture = Markup()

    def draw(self) -> Mapping[str, Markup]:
        report, ready = self.report, bool(self.possible)
        stop = charts.button(said("stop"), "check.stop", off=not self.busy)
        run = charts.button(said("run"), "check.run", look="primary", off=self.busy or not (ready or self._unread))
        saving = (
            charts.button(said("download"), "check.download"),
            tag("button", said("print"), type="button", data_print=True),
        )
        return {
            **{role: self._file_line(role) for role in ROLES},
            "problem": tag("p", self.problem, class_="problem") if self.problem else Markup(),
            "read": views.what_was_read(self.reading)
            if self.reading
            else tag("p", said("nothing_read"), class_="small"),
            "secret": views.secret_menu(self.possible, self.secret) if ready else Markup(),
            "values": escape(
                reports.values_sentence(self.reading, self.secret) if self.reading and self.secret else ""
            ),
            "buttons": join(run, stop),
            "progress": charts.progress(),
            "verdict": views.verdict(report) if report else Markup(),
            "alike": join(tag("h4", said("alike.title")), tag("p", reports.alike_sentence(report)), self.picture)
            if report
            else Markup(),
            "details": views.details(report) if report else Markup(),
            "saving": join(saving) if report and report["verdict"] else Markup(),
        }

    @property
    def _unread(self) -> bool:
        """Whether there are files whose reading was stopped, or could not start."""
        return "links" in self.files and self.reading is None

    def _file_line(self, role: str) -> Markup:
        if role not in self.files:
            return tag("span", said("no_file"), class_="small")
        name = self.files[role].name
        return join(
            tag("b", name),
            charts.button(
                said("remove"),
                "check.remove",
                {"role": role},
                look="quiet",
                aria_label=said.plain("remove_file", name=name),
            ),
        )

    def _restart(self, work: Callable[[], Awaitable[None]]) -> None:
        async def explained() -> None:
            try:
                await work()
            except Refused as refusal:
                self.problem = str(refusal)
            except OSError:
                self.problem = said.plain("no_reader")
            except MemoryError:
                self.problem = said.plain("no_memory")
            except Diverged:
                self.problem = said.plain("diverged")

        self.on_stop()
        self.problem = ""
        self.start(explained)

    def _progress(self, steps: list[Progress]) -> None:
        last = steps[-1]
        self.put(progress=charts.progress(last.epoch / last.total, said(f"stages.{last.stage}")))

    async def _read(self) -> None:
        if "links" not in self.files:
            return
        if graph_kind(self.files["links"]):
            self._progress([Progress("reader", 0, 1)])
            await self.host.need("networkx")
            self._progress([Progress("graph", 0, 1)])
            # NetworkX reads in one piece, so this message has to leave first.
            await asyncio.sleep(0.01)
        self.reading = await drive(read(self.files["links"], self.files.get("people"), IN_BROWSER), self._progress)
        self.possible = candidates(self.reading)
        self.secret = secret_column(self.reading, next(iter(self.possible), None))

    async def _examine(self) -> None:
        if self.reading is None or self.secret is None:
            return
        reading, reveal, found = self.reading, self.choices.reveal, Findings()
        self._forget_report()
        self.refresh()
        encoded = await drive(encode(reading, self.secret), self._progress)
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

    def on_file(self, role: str, file: Mapping[str, Any]) -> None:
        try:
            check_size(file["name"], file["size"], IN_BROWSER)
        except Refused as refusal:
            self.problem = str(refusal)
            self.refresh()
            return
        if self.is_example:
            self.prepare()
        self.files[role] = File(file["name"], file["data"])
        self._forget_reading()
        self._restart(self._read)

    def on_remove(self, role: str) -> None:
        self.files.pop(role, None)
        self._forget_reading()
        self._restart(self._read)

    def on_secret(self, value: str) -> None:
        self.secret = list(self.possible)[int(value)]
        self._forget_report()
        self.on_stop()
        self.refresh()

    def on_run(self) -> None:
        if not self.busy:
            self._restart(self._read if self._unread else self._examine)

    def on_example(self) -> None:
        async def work() -> None:
            await self._read()
            self.secret = SECRET
            await self._examine()
            self.refresh()
            self.host.emit("show", self.slot("verdict"))

        self.prepare()
        self.files["links"], self.files["people"] = example_files()
        self.is_example = True
        self._restart(work)

    def on_download(self) -> None:
        if self.report:
            self.host.download("leak-report.json", reports.as_json(self.report).encode(), "application/json")


PAGE = Page(__name__, CheckChoices, (Check,))
