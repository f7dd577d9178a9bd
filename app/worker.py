"""Where static/js/worker.js enters Python."""

import gc
from collections.abc import Callable
from importlib import import_module
from typing import Any

from .panel_shortcuts import take_shortcuts


def start(module: str, post: Any, install: Any, restarted: bool) -> Callable[[str, Any], None]:
    """Mount the `PAGE` of `module`, and return the function that takes the page's messages."""
    take_shortcuts()
    from .ui.session import Session

    session = Session(import_module(module).PAGE, post, install, restarted)
    # Frozen objects are left out of later collections, which keeps those short.
    gc.freeze()
    gc.enable()
    return lambda text, data: session.receive(text, None if data is None else data.to_bytes())
