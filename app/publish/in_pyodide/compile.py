"""Runs in Pyodide, so that pyodide-build writes the bytecode of the browser's Python whatever the host's is."""

import importlib
import sys

sys.path.insert(0, "/work/packages")
command = importlib.import_module("pyodide_build.cli.py_compile").main
command(["/work/archives", "--silent", "--compression-level", "0"], standalone_mode=False)
