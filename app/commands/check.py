"""`friends-who-tell check`: the attacks of check/, on files from the shell."""

import argparse
import sys
from pathlib import Path
from typing import Any, TypeVar

from ...kernels.leak import Findings, examine
from ...kernels.steps import Steps, finish
from ..check import report as reports
from ..check.encoding import encode, secret_column
from ..check.limits import IN_COMMAND, Refused
from ..check.reading import check_size, read
from ..check.report import said, say
from ..check.tables import File
from ._shared import add_reveal_and_json, print_table

T = TypeVar("T")


def add(commands: Any) -> None:
    parser = commands.add_parser("check", help=say("command.help"), description=say("command.help"))
    parser.add_argument("links", type=Path, metavar="LINKS", help=say("command.links"))
    parser.add_argument("people", type=Path, nargs="?", metavar="PEOPLE", help=say("command.people"))
    parser.add_argument("--secret", metavar="COLUMN", help=say("command.secret"))
    add_reveal_and_json(parser)
    parser.set_defaults(run=run)


def _open(path: Path) -> File:
    try:
        check_size(path.name, path.stat().st_size, IN_COMMAND)
        return File(path.name, path.read_bytes())
    except OSError as error:
        raise Refused("unreadable", file=path, cause=error.strerror) from None


def _shown(steps: Steps[T]) -> T:
    """Run the steps, with one line of progress if someone is watching."""
    if not sys.stderr.isatty():
        return finish(steps)
    try:
        while True:
            step = next(steps)
            print(
                f"\r{say(f'stages.{step.stage}')} {step.epoch / step.total:.0%}".ljust(72)[:72], end="", file=sys.stderr
            )
    except StopIteration as end:
        return end.value
    finally:
        print("\r".ljust(72) + "\r", end="", file=sys.stderr)


def run(args: argparse.Namespace) -> None:
    try:
        reading = _shown(read(_open(args.links), args.people and _open(args.people), IN_COMMAND))
        if not args.json:
            print(
                reports.read_sentence(reading),
                *(f"  {reports.note_sentence(n)}" for n in reading.notes),
                sep="\n",
                flush=True,
            )
        encoded = _shown(encode(reading, secret_column(reading, args.secret)))
    except Refused as refusal:
        sys.exit(str(refusal))
    if not args.json:
        print(reports.values_sentence(reading, encoded.secret), flush=True)
    report = reports.make_report(reading, encoded, args.reveal, _shown(examine(encoded.case, args.reveal, Findings())))
    if args.json:
        print(reports.as_json(report))
        return

    print("", reports.verdict_title(report), reports.verdict_reason(report), reports.alike_sentence(report), sep="\n")
    for key, rows in reports.sections(report).items():
        lines = ([label, f"{right:.1f}", "" if base is None else f"{base:.1f}"] for label, right, base in rows)
        print_table([say(f"sections.{key}.title"), *said["command.head"]], lines)
    if unused := reports.unused_sentence(report):
        print(f"\n{unused}")
