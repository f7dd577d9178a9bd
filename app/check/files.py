"""The first part of check/: files in, what was read, and the choice of the secret."""

import asyncio
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup, escape

from ...kernels.steps import Progress
from ..files.graph_file import graph_kind
from ..files.limits import IN_BROWSER, Refused
from ..files.reading import Reading, check_size, read
from ..files.tables import File
from ..files.values import candidates, secret_column
from ..ui import charts
from ..ui.demo import Demo, drive
from ..ui.markup import join, tag
from ..ui.words import words
from . import account
from .desk import Subject
from .example import SECRET, example_files

said = words("check-files")

ROLES = ("links", "people")


def what_was_read(reading: Reading) -> Markup:
    notes = [tag("li", account.note_sentence(note)) for note in reading.notes]
    return join(tag("p", account.read_sentence(reading), class_="says"), notes and tag("ul", notes, class_="small"))


def secret_menu(possible: dict[str, int], chosen: str | None) -> Markup:
    options = (
        tag("option", said("option", name=name, n=count), value=place, selected=name == chosen)
        for place, (name, count) in enumerate(possible.items())
    )
    menu = tag("select", options, id="secret", data_action="files.secret")
    return tag("div", tag("label", said("secret"), for_="secret"), menu, class_="control")


class Files(Demo):
    slug = "files"

    def prepare(self) -> None:
        self.files: dict[str, File] = {}
        self.is_example = False
        self._forget_reading()

    def _forget_reading(self) -> None:
        self.reading: Reading | None = None
        self.possible: dict[str, int] = {}
        self.secret: str | None = None
        self.problem = ""
        self.choices.desk.subject = None

    def draw(self) -> Mapping[str, Markup]:
        reading = self.reading
        return {
            **{role: self._file_line(role) for role in ROLES},
            "problem": tag("p", self.problem, class_="problem") if self.problem else Markup(),
            "read": what_was_read(reading) if reading else tag("p", said("nothing_read"), class_="small"),
            "secret": secret_menu(self.possible, self.secret) if self.possible else Markup(),
            "values": escape(account.values_sentence(reading, self.secret) if reading and self.secret else ""),
            "progress": charts.progress(),
        }

    def _file_line(self, role: str) -> Markup:
        if role not in self.files:
            return tag("span", said("no_file"), class_="small")
        name = self.files[role].name
        return join(
            tag("b", name),
            charts.button(
                said("remove"),
                "files.remove",
                {"role": role},
                look="quiet",
                aria_label=said.plain("remove_file", name=name),
            ),
        )

    def _restart(self) -> None:
        async def explained() -> None:
            try:
                await self._read()
            except Refused as refusal:
                self.problem = str(refusal)
            except OSError:
                self.problem = said.plain("no_reader")
            except MemoryError:
                self.problem = said.plain("no_memory")

        self.on_stop()
        self._forget_reading()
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
        self.secret = secret_column(self.reading, SECRET if self.is_example else next(iter(self.possible), None))
        self.choices.desk.param.update(subject=Subject(self.reading, self.secret))
        if self.is_example:
            self.choices.desk.run = True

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
        self._restart()

    def on_remove(self, role: str) -> None:
        self.files.pop(role, None)
        self._restart()

    def on_secret(self, value: str) -> None:
        if self.reading:
            self.secret = secret = list(self.possible)[int(value)]
            self.choices.desk.subject = Subject(self.reading, secret)
            self.refresh()

    def on_example(self) -> None:
        self.files["links"], self.files["people"] = example_files()
        self.is_example = True
        self._restart()
