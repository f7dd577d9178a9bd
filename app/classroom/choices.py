"""What a teacher can choose."""

from typing import Any

import param

from ...kernels.teaching.challenge import CHANGES
from ..ui.choices import Choices

STEPS = ("network", "reveal", "guess", "tally", "truth", "score", "jersey", "jersey_truth", "challenge")
#: The choices that say which class it is.
IDENTITY = ("code", "size", "clubs", "alike", "group")


class ClassChoices(Choices):
    mirrored = ("theme", "step", "changes")

    code: Any = param.String("maple", regex=r"^[^\x00-\x1f\x7f]{1,60}$")
    size: Any = param.Integer(28, bounds=(10, 40))
    clubs: Any = param.Selector(objects=[2, 3, 4])
    alike: Any = param.Integer(85, bounds=(25, 100), step=5)
    group: Any = param.Selector(objects=["class", "control"])
    step: Any = param.Integer(1, bounds=(1, len(STEPS)))
    changes: Any = param.ListSelector(default=[], objects=list(CHANGES))
