"""`friends-who-tell defend`: make a release of German credit, attack it, and write it out."""

import argparse
import json
from pathlib import Path
from typing import Any

from ...kernels.attempts import attempt, strongest
from ...kernels.defenses import COLUMN_DEFENSES, LINK_DEFENSES, Defense, keeping
from ...kernels.measures import Score
from ...kernels.steps import finish
from .. import german
from ..datasets import GERMAN_COLUMNS
from ..files.exports import release_files
from ..ui.words import words
from ._shared import add_setting, print_table

said = words("commands").under("defend")
say = said.plain


def column_defense(text: str) -> Defense:
    """A defense by name, or a list of the columns to keep."""
    if text in COLUMN_DEFENSES:
        return COLUMN_DEFENSES[text]
    known = {name.casefold(): name for name in GERMAN_COLUMNS}
    names = [name.strip() for name in text.split(",") if name.strip()]
    if unknown := [name for name in names if name.casefold() not in known]:
        choices = {"defenses": ", ".join(COLUMN_DEFENSES), "columns": ", ".join(GERMAN_COLUMNS)}
        raise argparse.ArgumentTypeError(say("unknown", name=unknown[0], **choices))
    return keeping([known[name.casefold()] for name in names])


def add(commands: Any) -> None:
    parser = commands.add_parser("defend", help=say("help"), description=say("help"))
    add_setting(parser)
    columns_help = say("columns", defenses=", ".join(COLUMN_DEFENSES))
    parser.add_argument("--columns", type=column_defense, default="all", help=columns_help)
    parser.add_argument("--links", choices=LINK_DEFENSES, default="kept", help=say("links"))
    parser.add_argument("--out", type=Path, metavar="DIR", help=say("out"))
    parser.set_defaults(run=run)


def _figures(score: Score) -> dict[str, float]:
    return {"accuracy": round(score.accuracy, 2), "auc": round(score.auc, 4), "base_rate": round(score.base_rate, 2)}


def run(args: argparse.Namespace) -> None:
    split, _ = german.setting(args.split, args.reveal)
    result = finish(attempt(german.network(), split, args.columns, LINK_DEFENSES[args.links]))
    release, best = result.release, strongest([result])
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
        for name, data in release_files(release).items():
            (args.out / name).write_bytes(data)
    if args.json:
        report = {
            "split": args.split,
            "reveal": args.reveal,
            "columns": release.names,
            "links": release.links.count,
            "attacks": {name: _figures(score) for name, score in result.attacks.items()},
            "strongest": best,
            "chance_band": [round(edge, 4) for edge in result.chance_band],
            "credit": _figures(result.credit),
        }
        print(json.dumps(report, indent=2))
        return

    print(say("title", split=args.split, columns=len(release.names), links=release.links.count))
    scores = {**result.attacks, "credit": result.credit}
    rows = ([say(f"rows.{n}"), f"{s.accuracy:.2f}", f"{s.base_rate:.2f}", f"{s.auc:.3f}"] for n, s in scores.items())
    print_table(said["head"], rows)
    auc, edge = result.attacks[best].auc, result.chance_band[1]
    print("\n" + say("leaks" if auc > edge else "not_found", name=say(f"rows.{best}"), auc=auc, edge=edge))
    if args.out:
        print(say("written", path=args.out))
