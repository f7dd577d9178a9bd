"""What Panel and Bokeh need not do in the worker. app/publish/lazy_packages.py spares them their unused imports."""

import sys
from types import ModuleType


def take_shortcuts() -> None:
    """Call this before Panel is imported."""
    # Panel's own bridge to the page calls JavaScript's eval as it is imported, which the page's policy forbids.
    # `Session` does its job, so Panel is given a module with only the one name that it imports from there.
    bridge = ModuleType("panel.io.pyodide")
    vars(bridge)["serve"] = None
    sys.modules[bridge.__name__] = bridge

    # Bokeh works out each model's signature as the class is defined, and only help() reads it.
    from bokeh.core.has_props import HasProps

    HasProps.parameters = classmethod(lambda cls: [])  # pyright: ignore[reportAttributeAccessIssue]
