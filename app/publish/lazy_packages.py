"""Rewrites the `__init__.py` of Panel's and Bokeh's packages so that each name is imported when it is first used.

As published, they import every widget, pane and glyph, which takes longer than starting Python does.
"""

import ast
import posixpath
from collections.abc import Mapping

from .browser_files import parsed

PACKAGES = (
    *("panel", "panel/layout", "panel/models", "panel/pane", "panel/widgets", "bokeh/embed", "bokeh/io"),
    *("bokeh/models", "bokeh/models/annotations", "bokeh/models/renderers", "bokeh/models/ui", "bokeh/models/widgets"),
)
#: `panel.config` is both a module and an object in it. Only an early import, after `panel.io`, makes it the object.
FIRST = {"panel/__init__.py": "from . import io\nfrom .config import config"}
LOOK_UP = """
def __getattr__(name):
    from importlib import import_module

    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    path, attribute = _LAZY[name]
    module = import_module(path, __name__)
    globals()[name] = found = getattr(module, attribute) if attribute else module
    return found
"""


def _names(files: Mapping[str, bytes], path: str) -> dict[str, tuple[str, str]]:
    """The module and the attribute behind each name that `path` imports from its own project."""
    names: dict[str, tuple[str, str]] = {}
    for node in parsed(files[path]).body:
        if not isinstance(node, ast.ImportFrom) or not node.level:
            continue
        module = "." * node.level + (node.module or "")
        for alias in node.names:
            if alias.name == "*":
                stem = posixpath.normpath(posixpath.join(path, *[".."] * node.level, *module.split(".")))
                names |= {name: (module, name) for name in _offered(files, stem)}
            else:
                names[alias.asname or alias.name] = (module, alias.name) if node.module else (module + alias.name, "")
    return names


def _offered(files: Mapping[str, bytes], stem: str) -> list[str]:
    """What `import *` finds in a module or package."""
    if f"{stem}.py" not in files:
        return list(_names(files, f"{stem}/__init__.py"))
    assignments = (node for node in parsed(files[f"{stem}.py"]).body if isinstance(node, ast.Assign))
    return ast.literal_eval(next(node.value for node in assignments if ast.unparse(node.targets[0]) == "__all__"))


def made_lazy(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The new source of each of PACKAGES, by path. Besides their imports, the old ones only prepare notebooks."""
    paths = (f"{package}/__init__.py" for package in PACKAGES)
    return {path: f"_LAZY = {_names(files, path)!r}\n{LOOK_UP}\n{FIRST.get(path, '')}\n".encode() for path in paths}
