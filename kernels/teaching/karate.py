"""Zachary's karate club: 34 members, their 78 friendships, and the side that each took when the club split.

From Wayne W. Zachary, "An Information Flow Model for Conflict and Fission in Small Groups", Journal of Anthropological
Research 33 (1977), as NetworkX ships it. It is written out here since the browser has no NetworkX.
Members keep Zachary's numbers, from 1; member m is row m − 1.
"""

from functools import cache

import numpy as np

from ..network import Links, Network
from ..splits import choose_revealed

MEMBERS = 34
#: The rows of the two who quarreled. A side's code is its leader's place here.
LEADERS = (0, 33)
SIDES = ("coach", "president")

#: Each member's friends with a higher number.
_FRIENDS = {
    1: (2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 18, 20, 22, 32),
    2: (3, 4, 8, 14, 18, 20, 22, 31),
    3: (4, 8, 9, 10, 14, 28, 29, 33),
    4: (8, 13, 14),
    5: (7, 11),
    6: (7, 11, 17),
    7: (17,),
    9: (31, 33, 34),
    10: (34,),
    14: (34,),
    15: (33, 34),
    16: (33, 34),
    19: (33, 34),
    20: (34,),
    21: (33, 34),
    23: (33, 34),
    24: (26, 28, 30, 33, 34),
    25: (26, 28, 32),
    26: (32,),
    27: (30, 34),
    28: (34,),
    29: (32, 34),
    30: (33, 34),
    31: (33, 34),
    32: (33, 34),
    33: (34,),
}
_WITH_THE_PRESIDENT = (10, 15, 16, 19, 21, *range(23, 35))

#: Every friendship, as a pair of rows with the lower first.
FRIENDSHIPS = tuple((member - 1, friend - 1) for member, friends in _FRIENDS.items() for friend in friends)


@cache
def club() -> Network:
    """The whole club, with no columns. The secret is a member's side."""
    numbers = np.arange(1, MEMBERS + 1)
    links = Links.between(MEMBERS, *np.array(FRIENDSHIPS).T)
    side = np.isin(numbers, _WITH_THE_PRESIDENT).astype(np.intp)
    ids = tuple(map(str, numbers.tolist()))
    return Network(np.zeros((MEMBERS, 0)), (), links, side, ids=ids, secret_name="side", answers=SIDES)


@cache
def showing() -> tuple[int, ...]:
    """The rows of the half who show their side: the two leaders, and the others as the first split draws them."""
    others, _ = choose_revealed(np.setdiff1d(np.arange(MEMBERS), LEADERS), 1, 100)
    return tuple(sorted([*LEADERS, *others[: MEMBERS // 2 - len(LEADERS)].tolist()]))
