"""What the tests and the benchmarks share."""

import json
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
EXPECTED = json.loads((CHECKOUT / "tests/expected/german.json").read_text())
AUTHORS = json.loads((CHECKOUT / "tests/expected/authors-recipe.json").read_text())
