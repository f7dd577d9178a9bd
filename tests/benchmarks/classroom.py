"""The pictures of many classes: `python -m benchmarks.classroom [CLASSES]`, from tests/."""

import sys
import time

import numpy as np

from friends_who_tell.kernels.teaching.challenge import make_challenge
from friends_who_tell.kernels.teaching.classroom import make_class
from friends_who_tell.kernels.teaching.picture import make_picture
from support.pictures import clearance, clustered, crossings

KINDS = {
    "28 pupils, 2 clubs": {},
    "28 pupils, 4 clubs": {"clubs": 4},
    "40 pupils, 3 clubs": {"size": 40, "clubs": 3},
    "40 pupils, control": {"size": 40, "control": True},
}


def measure(pupils):
    start = time.process_time()
    picture = make_picture(make_challenge(pupils))
    seconds = time.process_time() - start
    gap = clearance(picture.routes, picture.places)
    return crossings(picture, pupils.links), 100 * clustered(picture, pupils), seconds, gap


def main(classes=10):
    for kind, settings in KINDS.items():
        found = np.array([measure(make_class(str(code), **settings)) for code in range(classes)])
        crossed, together, seconds, _ = found.mean(axis=0)
        print(f"{kind}: {crossed:.0f} crossings, {together:.0f}% with their club, {seconds:.2f} s", end=", ")
        print(f"least gap {found[:, 3].min():.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
