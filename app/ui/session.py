"""One live page inside the worker: messages come in from static/js/bridge.js, and document patches go out."""

import asyncio
import json
import traceback
from collections.abc import Awaitable, Callable
from typing import Any

from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import DocumentPatchedEvent, ModelChangedEvent

from .page import Page

#: Takes an event's name, its detail as JSON, and the bytes of a download.
Post = Callable[[str, str, bytes | None], None]
#: Downloads and unpacks a named bundle, or raises.
Install = Callable[[str], Awaitable[None]]


class Session:
    """The `Host` of a page's demos. Changes flow one way, from the Panel panes to the page."""

    def __init__(self, page: Page, post: Post, install: Install) -> None:
        self.reduced_motion = False
        self._post, self._install = post, install
        self._bundles: dict[str, asyncio.Future[None]] = {}
        self._changes: dict[object, DocumentPatchedEvent] = {}
        self._in_view: list[str] = []
        self._later: list[Callable[[], None]] = []
        self.choices = page.choices()
        self.demos = {demo.slug: demo(self.choices, self) for demo in page.demos}
        self.document = Document()
        for demo in self.demos.values():
            self.document.add_root(demo.__panel__().get_root(self.document))
        self._post("document", json.dumps(self.document.to_json(deferred=False)), None)
        self.document.on_change(self._changed)

    def receive(self, text: str, data: bytes | None = None) -> None:
        """Answer one message. `data` is the content of the file that an action was given."""
        try:
            message = json.loads(text)
            self.reduced_motion = message["reduced_motion"]
            if message["kind"] == "choose":
                self._in_view, self._later = message["in_view"], []
                self.choices.take(message["choices"])
                self._flush()
                for redraw in self._later:
                    redraw()
            else:
                if "file" in message["args"]:
                    message["args"]["file"]["data"] = data
                self.demos[message["demo"]].act(message["action"], message["args"])
        except Exception as error:
            self.fail(error)
        self.emit("settled", None)

    def _changed(self, event: Any) -> None:
        if not isinstance(event, DocumentPatchedEvent):
            return
        if not self._changes:
            asyncio.get_running_loop().call_soon(self._flush)
        # Only the newest value of an attribute is worth sending.
        key = (event.model.id, event.attr) if isinstance(event, ModelChangedEvent) else object()
        self._changes.pop(key, None)
        self._changes[key] = event

    def _flush(self) -> None:
        events, self._changes = list(self._changes.values()), {}
        if events:
            serializer = Serializer(references=self.document.models.synced_references, deferred=False)
            self._post("patch", json.dumps({"events": serializer.encode(events)}), None)
            self.document.models.flush_synced()

    def in_turn(self, slug: str, redraw: Callable[[], None]) -> None:
        if slug in self._in_view:
            redraw()
        else:
            self._later.append(redraw)

    def emit(self, name: str, detail: Any) -> None:
        self._flush()
        self._post(name, json.dumps(detail), None)

    def download(self, name: str, data: bytes, media_type: str) -> None:
        self._post("download", json.dumps({"name": name, "type": media_type}), data)

    def fail(self, error: BaseException) -> None:
        self.emit("error", "".join(traceback.format_exception(error)))

    async def need(self, bundle: str) -> None:
        if bundle not in self._bundles:
            self._bundles[bundle] = asyncio.ensure_future(self._install(bundle))
        try:
            # Stop ends the wait and not the download, which the next try picks up.
            await asyncio.shield(self._bundles[bundle])
        except Exception as error:
            self._bundles.pop(bundle, None)
            raise OSError(f"the bundle {bundle} did not arrive") from error
