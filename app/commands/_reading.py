"""A visitor's files on the command line, for `check` and `protect`."""

import argparse
from pathlib import Path

from ..check import account
from ..check.account import say
from ..files.limits import IN_COMMAND, Refused
from ..files.reading import Reading, check_size, read
from ..files.tables import File
from ..files.values import secret_column
from ..progress import shown


def add_files(parser: argparse.ArgumentParser) -> None:
    """LINKS, PEOPLE, --secret, and the options that say how to read them."""
    parser.add_argument("links", type=Path, metavar="LINKS", help=say("command.links"))
    parser.add_argument("people", type=Path, nargs="?", metavar="PEOPLE", help=say("command.people"))
    parser.add_argument("--secret", metavar="COLUMN", help=say("command.secret"))


def _open(path: Path) -> File:
    try:
        check_size(path.name, path.stat().st_size, IN_COMMAND)
        return File(path.name, path.read_bytes())
    except OSError as error:
        raise Refused("unreadable", file=path, cause=error.strerror) from None


def read_files(args: argparse.Namespace) -> tuple[Reading, str]:
    """The network and the name of its secret column. Says what was read, unless --json. Raises `Refused`."""
    reading = shown(read(_open(args.links), args.people and _open(args.people), IN_COMMAND))
    if not args.json:
        print(account.read_sentence(reading), *(f"  {account.note_sentence(n)}" for n in reading.notes), sep="\n")
    secret = secret_column(reading, args.secret)
    if not args.json:
        print(account.values_sentence(reading, secret), flush=True)
    return reading, secret
