"""Speed, size and memory against their targets. Run them with: python3 run.py bench [NAME ...]"""

from statistics import median

ROUNDS = 5


def interleaved(measures, rounds=ROUNDS):
    """The median of each measure, taken in turns so that a busy spell of the machine falls on all alike."""
    results = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: median(result[name] for result in results) for name in measures}


def show(name, value, unit="", target=None, stretch=None):
    goals = (("target", target), ("stretch", stretch))
    verdicts = [f"{kind} {most:g}: {'met' if value <= most else 'MISSED'}" for kind, most in goals if most is not None]
    print(f"  {name:<58}{value:>9.2f} {unit:<3} {'; '.join(verdicts)}".rstrip(), flush=True)
