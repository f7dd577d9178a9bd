"""`friends-who-tell build`: write the static site."""

import argparse
from pathlib import Path
from typing import Any

from ..words import words

say = words("cli").under("build").plain


def add(commands: Any) -> None:
    parser = commands.add_parser("build", help=say("help"), description=say("help"))
    parser.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help=say("out"))
    parser.add_argument("--url", default="", help=say("url"))
    parser.add_argument("--only", action="append", help=argparse.SUPPRESS)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ..publish.build import PARTS, build, write

    write(build(args.url, args.only or PARTS), args.out)
    print(say("written", path=args.out))
