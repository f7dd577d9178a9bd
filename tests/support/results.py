from functools import cache

from friends_who_tell.app.publish.results import evaluated


@cache
def recomputed(function, *args):
    """A slow result, computed once for all the tests that look at it."""
    return evaluated(function, args)
