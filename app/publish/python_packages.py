"""The standard library and the packages for the browser: only the files that are used, as bytecode."""

import io
import json
import logging
import re
import tempfile
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .browser_files import archive, unpacked
from .cache import PACKAGE, digest, files_digest, remembered
from .downloads import PINS_FILE, call, node, npm_files, say, wheel

SHIPPED = (
    *("numpy", "bokeh", "panel", "param", "jinja2", "markupsafe", "packaging"),
    *("pyviz-comms", "pyyaml", "openpyxl", "et-xmlfile"),
)
COMPILER = ("pyodide-build", "click", "rich", "markdown-it-py", "mdurl", "pygments", "platformdirs", "packaging")
NEVER_USED = re.compile(r"/tests/|^panel/dist/(?!css/|assets/)|^bokeh/server/static/|\.data/|linux-gnu\.so$|\.pyi$")
#: Panel checks that these exist, and never opens them.
STYLES = "panel/theme/css/"
WORKER = PACKAGE / "app/worker.py"
SCRIPTS = Path(__file__).with_name("in_pyodide")

log = logging.getLogger(__name__)


def write(files: Mapping[str, bytes], folder: Path) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def _wheel_files(names: Iterable[str]) -> dict[str, bytes]:
    wheels = [wheel(name) for name in names]
    return {
        path: w.read(path) for w in wheels for path in w.namelist() if path[-1] != "/" and not NEVER_USED.search(path)
    }


def _in_pyodide(script: str, given: Mapping[str, bytes], wanted: Iterable[str], optimize: int = 0) -> list[bytes]:
    """Run a script among the `given` files, and return the `wanted` ones."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(npm_files("pyodide"), folder / "pyodide")
        write(given, folder)
        call([node(), SCRIPTS / "run.mjs", folder, SCRIPTS / script, str(optimize)], say("no_pyodide"))
        return [(folder / path).read_bytes() for path in wanted]


def _under(prefix: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {prefix + path: data for path, data in files.items()}


def _used(imports: Sequence[str]) -> dict[str, bytes]:
    """Source archives: the `stdlib`, the `packages` that every page needs, and `openpyxl`."""
    log.info(say("tracing"))
    packages = _wheel_files(SHIPPED)
    given = _under("packages/", packages | {"worker.py": WORKER.read_bytes()})
    given["imports.json"] = json.dumps(imports).encode()
    traced = json.loads(_in_pyodide("trace.py", given, ["used.json"])[0])
    first, every = (
        {re.sub(r"^/work/packages/|^/lib/python\d+\.zip/", "", p) for p in traced[k]} for k in ("first", "all")
    )
    stdlib = unpacked(zipfile.ZipFile(io.BytesIO(npm_files("pyodide")["python_stdlib.zip"])))
    # A visitor's file may name any encoding, and Pyodide's own modules load each other late.
    whole = ("encodings/", "pyodide/", "_pyodide/")
    return {
        "stdlib": archive({path: data for path, data in stdlib.items() if path in every or path.startswith(whole)}),
        "packages": archive({path: packages[path] for path in packages if path in first or path.startswith(STYLES)}),
        "openpyxl": archive({path: packages[path] for path in (every - first) & packages.keys()}),
    }


def _compiled(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """The same archives with bytecode for source, and no docstrings."""
    log.info(say("compiling"))
    paths = {f"archives/{name}.zip": data for name, data in sources.items()}
    results = _in_pyodide("compile.py", _under("packages/", _wheel_files(COMPILER)) | paths, paths, optimize=2)
    return {
        name: archive(unpacked(zipfile.ZipFile(io.BytesIO(data)))) for name, data in zip(sources, results, strict=True)
    }


def python_archives(imports: Sequence[str]) -> dict[str, bytes]:
    """The three archives that serve an app with these imports."""
    recipe = files_digest([PINS_FILE, WORKER, Path(__file__), *SCRIPTS.glob("*.*")])
    sources = remembered("traced", digest(recipe, *imports), lambda: _used(imports))
    return remembered("compiled", digest(recipe, *sources.values()), lambda: _compiled(sources))
