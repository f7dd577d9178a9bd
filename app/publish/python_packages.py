"""The standard library and the packages for the browser: only the files that are used, as bytecode."""

import io
import json
import logging
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from . import lazy_packages
from .browser_files import archive, unpacked
from .cache import PACKAGE, digest, keep, kept, lock, recall
from .downloads import PINS, download_all, in_node, npm_files, say, wheel

SHIPPED = (
    *("numpy", "bokeh", "panel", "param", "markupsafe", "packaging"),
    *("pyviz-comms", "openpyxl", "et-xmlfile"),
)
#: Packages that are bundles of their own, fetched on demand. Each has a warm-up in in_node/trace.py.
LATE = ("openpyxl",)
COMPILER = ("pyodide-build", "rich", "packaging", "platformdirs")
NEVER_USED = re.compile(r"/tests/|^panel/dist/(?!css/|assets/)|^bokeh/server/static/|\.data/|linux-gnu\.so$|\.pyi$")
#: A visitor's file may name any encoding, and Pyodide's own modules load each other late.
WHOLE = ("stdlib/encodings/", "stdlib/pyodide/", "stdlib/_pyodide/")
SHORTCUTS = PACKAGE / "app/panel_shortcuts.py"
SCRIPTS = Path(__file__).with_name("in_node")

log = logging.getLogger(__name__)


def _under(prefix: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {prefix + path: data for path, data in files.items()}


def _within(prefix: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {path.removeprefix(prefix): data for path, data in files.items() if path.startswith(prefix)}


def _unzipped(data: bytes) -> dict[str, bytes]:
    return unpacked(zipfile.ZipFile(io.BytesIO(data)))


def _wheel_files(names: Sequence[str]) -> dict[str, bytes]:
    download_all("pypi", names)
    wheels = [wheel(name) for name in names]
    return {
        path: w.read(path) for w in wheels for path in w.namelist() if path[-1] != "/" and not NEVER_USED.search(path)
    }


def _in_pyodide(script: str, given: Mapping[str, bytes], wanted: str, optimize: int = 0) -> bytes:
    files = _under("pyodide/", npm_files("pyodide")) | dict(given)
    return in_node(SCRIPTS / "python.mjs", files, [wanted], str(SCRIPTS / script), str(optimize))[0]


def _trace(imports: Sequence[str], warm_up: bool) -> bytes:
    log.info(say("tracing"))
    packages = _wheel_files(SHIPPED)
    packages = _under("packages/", packages | lazy_packages.made_lazy(packages))
    asked = json.dumps({"imports": imports, "warm_up": warm_up, "late": LATE if warm_up else ()}).encode()
    given = packages | {"asked.json": asked, "packages/panel_shortcuts.py": SHORTCUTS.read_bytes()}
    found = json.loads(_in_pyodide("trace.py", given, "used.json"))

    sources = packages | _under("stdlib/", _unzipped(npm_files("pyodide")["python_stdlib.zip"]))
    bundles = {path: "packages" for path in sources if path.startswith(WHOLE)}
    for bundle, paths in found["files"].items():
        for path in paths:
            bundles.setdefault(re.sub(r"^/lib/python\d+\.zip/", "stdlib/", path.removeprefix("/work/")), bundle)
    used = {
        re.sub("^packages/", f"{bundle}/", path): sources[path] for path, bundle in bundles.items() if path in sources
    }
    return archive(used | {"names.json": json.dumps(found["names"]).encode()})


def _traced(imports: Sequence[str], warm_up: bool) -> dict[str, bytes]:
    """The sources that these imports need, each under the name of its bundle, and the names that they define."""
    recipe = (path.read_bytes() for path in (SHORTCUTS, SCRIPTS / "trace.py", Path(lazy_packages.__file__)))
    settings = repr([PINS["npm"]["pyodide"], [PINS["pypi"][name] for name in SHIPPED], LATE, NEVER_USED, WHOLE])
    key = digest(*recipe, settings, repr(warm_up), *imports)
    return _unzipped(kept(f"traced/{key}", lambda: _trace(imports, warm_up)))


@cache
def _compiler() -> str:
    return digest(repr([PINS["npm"]["pyodide"], PINS["pypi"]["pyodide-build"]]), (SCRIPTS / "compile.py").read_bytes())


def compiled(bundles: Mapping[str, Mapping[str, bytes]]) -> dict[str, dict[str, bytes]]:
    """The same bundles with bytecode for source, and no docstrings. Only files new to the cache are compiled."""
    sources = {path: data for files in bundles.values() for path, data in files.items() if path.endswith(".py")}
    names = {path: f"bytecode/{digest(_compiler(), path, data)}" for path, data in sources.items()}
    with lock("bytecode"):
        code = {path: found for path, name in names.items() if (found := recall(name))}
        if new := {path: sources[path] for path in sources.keys() - code.keys()}:
            log.info(say("compiling"))
            given = _under("packages/", _wheel_files(COMPILER)) | {"source.zip": archive(new)}
            made = _unzipped(_in_pyodide("compile.py", given, "bytecode.zip", optimize=2))
            code |= {path: keep(names[path], made[f"{path}c"]) for path in new}
    return {
        bundle: dict((f"{path}c", code[path]) if path in code else (path, data) for path, data in files.items())
        for bundle, files in bundles.items()
    }


def used_sources(imports: Iterable[str]) -> dict[str, dict[str, bytes]]:
    """The `stdlib`, the `packages` that every page needs, and each of LATE, for an app with these imports.

    The long trace does not depend on the app. A short one adds what the app imports beyond it.
    """
    files = _traced([], warm_up=True)
    known = set(json.loads(files["names.json"]))
    if beyond := [name for name in imports if name not in known and not name.startswith(LATE)]:
        files |= _traced(beyond, warm_up=False)
    return {bundle: _within(f"{bundle}/", files) for bundle in ("stdlib", "packages", *LATE)}
