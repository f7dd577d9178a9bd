"""Where static/js/worker.js enters Python."""

import gc
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any


def set_aside_panels_bridge() -> None:
    """Panel's own bridge to the page calls JavaScript's eval as it is imported, which the page's policy forbids.

    `Session` does its job, so Panel is given a module with only the one name that it imports from there.
    """
    bridge = ModuleType("panel.io.pyodide")
    vars(bridge)["serve"] = None
    sys.modules[bridge.__name__] = bridge


def start(module: str, post: Any, install: Any) -> Callable[[str, Any], None]:
    """Mount the `PAGE` of `module`, and return the function that takes the page's messages."""
    set_aside_panels_bridge()
    from .ui.session import Session

    session = Session(import_module(module).PAGE, post, install)
    # Frozen objects are left out of later collections, which keeps those short.
    gc.freeze()
    gc.enable()
    return lambda text, data: session.receive(text, None if data is None else data.to_bytes())
