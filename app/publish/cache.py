"""The folder where downloads and slow results wait for the next build."""

import hashlib
import os
import pickle
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

Result = TypeVar("Result")

#: The installed package, or the checkout.
PACKAGE = Path(__file__).parents[2]


def cache_folder() -> Path:
    return Path(os.environ.get("FRIENDS_WHO_TELL_CACHE") or user_cache_path("friends-who-tell")).absolute()


def digest(*parts: bytes | str) -> str:
    """A short name for some content."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hashed.hexdigest()[:16]


def files_digest(paths: Iterable[Path]) -> str:
    return digest(*(path.read_bytes() for path in sorted(paths) if path.is_file()))


def kept(name: str, make: Callable[[], bytes]) -> Path:
    """The cached file `name`, made if it is missing. Builds that run side by side make it once, and whole."""
    path = cache_folder() / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            if not path.exists():
                partial = Path(f"{path}.partial")
                partial.write_bytes(make())
                partial.replace(path)
    return path


def remembered(name: str, key: str, compute: Callable[[], Result]) -> Result:
    """What `compute` returned the last time that it was asked for under this name and key."""
    return pickle.loads(kept(f"results/{name}-{key}.pickle", lambda: pickle.dumps(compute())).read_bytes())
