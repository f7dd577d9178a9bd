import pkgutil
from functools import cache


@cache
def recomputed(function, *args):
    """A slow result, computed once for all the tests that look at it."""
    return pkgutil.resolve_name(function)(*args)
