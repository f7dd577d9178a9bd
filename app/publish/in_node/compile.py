"""Runs in Pyodide, so that pyodide-build writes the bytecode of the browser's Python whatever the host's is."""

import importlib
import sys
from pathlib import Path

sys.path.insert(0, "/work/packages")
compile_archive = importlib.import_module("pyodide_build._py_compile")._compile
compile_archive(Path("/work/source.zip"), Path("/work/bytecode.zip"), verbose=False, compression_level=0)
