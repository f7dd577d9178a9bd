"""Runs in Pyodide: calls the function that asked.json names, and pickles what it returns."""

import json
import pickle
import pkgutil
import sys
from pathlib import Path

sys.path.insert(0, "/work/packages")
function, args = json.loads(Path("/work/asked.json").read_bytes())
Path("/work/result.pickle").write_bytes(pickle.dumps(pkgutil.resolve_name(function)(*args)))
