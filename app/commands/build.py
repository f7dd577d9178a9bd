"""`friends-who-tell build`: write the static site."""

import argparse
import zipfile
from pathlib import Path
from typing import Any

from ..ui.words import words

say = words("cli").under("build").plain


def add(commands: Any) -> None:
    parser = commands.add_parser("build", help=say("help"), description=say("help"))
    parser.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help=say("out"))
    parser.add_argument("--zip", action="store_true", help=say("zip"))
    parser.add_argument("--url", default="", help=say("url"))
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ..publish.browser_files import archive
    from ..publish.build import build, replace_site

    files = build(args.url)
    replace_site(files, args.out)
    print(say("written", path=args.out))
    if args.zip:
        folder = args.out.resolve()
        path = folder.with_name(f"{folder.name}.zip")
        path.write_bytes(archive(files, zipfile.ZIP_DEFLATED))
        print(say("zipped", path=path))
