"""`friends-who-tell check`: the attacks of check/, on files from the shell."""

import argparse
import sys
from typing import Any

from ...kernels.leak import Findings, examine
from ..check import report as reports
from ..check.report import said, say
from ..files.encoding import encode
from ..files.limits import Refused
from ..progress import shown
from ._reading import add_files, read_files
from ._shared import add_reveal_and_json, print_table


def add(commands: Any) -> None:
    parser = commands.add_parser("check", help=say("command.help"), description=say("command.help"))
    add_files(parser)
    add_reveal_and_json(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    try:
        reading, secret = read_files(args)
        encoded = shown(encode(reading, secret))
    except Refused as refusal:
        sys.exit(str(refusal))
    report = reports.make_report(reading, encoded, args.reveal, shown(examine(encoded.case, args.reveal, Findings())))
    if args.json:
        print(reports.as_json(report))
        return

    print("", reports.verdict_title(report), reports.verdict_reason(report), reports.alike_sentence(report), sep="\n")
    for key, rows in reports.sections(report).items():
        lines = ([label, f"{right:.1f}", "" if base is None else f"{base:.1f}"] for label, right, base in rows)
        print_table([say(f"sections.{key}.title"), *said["command.head"]], lines)
    if unused := reports.unused_sentence(report):
        print(f"\n{unused}")
