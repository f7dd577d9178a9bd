"""The files that bring a page to life, gzipped here so that they travel small from any host."""

import gzip
import json
import lzma

from .. import datasets
from .browser_files import archive, imported, installed_path, own_files
from .cache import PACKAGE, digest, kept
from .downloads import npm_files, wheel
from .python_packages import python_archives

#: Fetched only when a demo asks for them, through `Host.need`.
ON_DEMAND = ("openpyxl", "recidivism")
#: How long no byte may arrive before a download counts as stalled.
STALL_SECONDS = 30


def _drawing() -> bytes:
    """BokehJS, Panel's models, and the script that mounts them."""
    bokeh = wheel("bokeh")
    parts = [bokeh.read(f"bokeh/server/static/js/bokeh{part}.min.js") for part in ("", "-widgets", "-tables")]
    parts += [wheel("panel").read("panel/dist/panel.min.js")]
    return b"\n;\n".join([*parts, (PACKAGE / "static/js/mount.js").read_bytes()])


def _data(name: str) -> dict[str, bytes]:
    return {installed_path(datasets.prepared_path(name)): datasets.prepared(name)}


def _gzipped(data: bytes) -> bytes:
    return kept(f"gzipped/{digest(data)}", lambda: gzip.compress(data, mtime=0)).read_bytes()


def _xz(data: bytes) -> bytes:
    return kept(f"xz/{digest(data)}", lambda: lzma.compress(data)).read_bytes()


def runtime_files() -> dict[str, bytes]:
    """Each file by the name that the loader knows, in the order that Python needs them."""
    pyodide, own = npm_files("pyodide"), own_files()
    python = python_archives(imported(own))
    lock = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    files = {
        "worker": (PACKAGE / "static/js/worker.js").read_bytes(),
        "lock": json.dumps(lock).encode(),
        "pyodide": pyodide["pyodide.mjs"],
        "glue": pyodide["pyodide.asm.mjs"],
        "wasm": pyodide["pyodide.asm.wasm"],
        "stdlib": python["stdlib"],
        "packages": _xz(python["packages"]),
        "app": _xz(archive(own | _data("german"))),
        "drawing": _drawing(),
        "openpyxl": _xz(python["openpyxl"]),
        "recidivism": _xz(archive(_data("recidivism"))),
    }
    return {name: _gzipped(data) for name, data in files.items()}
