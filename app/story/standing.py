"""Where a score stands against another. Sentences are picked by the figures as printed, so the two always agree."""

#: Points above the base rate at which "a little better" and "far better" begin.
LITTLE, FAR = 3, 12


def gap(score: float, other: float) -> float:
    """The difference of two percentages, each rounded to one decimal."""
    return round(round(score, 1) - round(other, 1), 1)


def band(score: float, base_rate: float) -> str:
    """One of `base`, `little` and `far`."""
    gain = gap(score, base_rate)
    return "base" if gain < LITTLE else "little" if gain < FAR else "far"
