"""The report as JSON-like data, and its sentences, which the page and the command share. It names no person."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from ...kernels.leak import FEWEST_KNOWN, FEWEST_ON_A_SIDE, Findings
from ...kernels.measures import chance_share, same_share
from ...kernels.network import UNKNOWN
from ..files.cells import quoted
from ..files.encoding import Encoded
from ..files.reading import Reading
from ..ui.charts import percent
from ..ui.words import words

said = words("check")
say = said.plain

FORMAT = 1
#: Smaller groups are pooled, since a figure about two or three people is close to a guess about each.
SMALLEST_GROUP = 5
COLUMNS_SHOWN = 5

Report = Mapping[str, Any]


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(value, 2) for name, value in figures.items()}


def _groups(encoded: Encoded, found: Findings, attack: str) -> list[dict[str, Any]]:
    """From the largest group down. The pooled small ones come last, with no `value`."""
    secret = encoded.case.network.secret
    sizes = np.bincount(secret[secret != UNKNOWN], minlength=len(encoded.values))
    named = [
        (encoded.values[code], [code]) for code in np.argsort(-sizes, kind="stable") if sizes[code] >= SMALLEST_GROUP
    ]
    groups = []
    for value, codes in [*named, (None, np.flatnonzero(sizes < SMALLEST_GROUP))]:
        asked, people = int(found.groups["asked"][codes].sum()), int(sizes[codes].sum())
        if asked and people >= SMALLEST_GROUP:
            right = {
                key: 100 * int(found.groups[name][codes].sum()) / asked
                for key, name in (("right", attack), ("baseline", "common"))
            }
            groups.append({"value": value, "people": people, **_rounded(right)})
    return groups


def make_report(reading: Reading, encoded: Encoded, reveal: int, found: Findings) -> Report:
    network = encoded.case.network
    known = network.secret != UNKNOWN
    attacks = {name: right for name, right in found.attacks.items() if name != "common"}
    strongest = max(attacks, key=attacks.__getitem__, default=None)
    measurable = (known[network.links.owners()] & known[network.links.neighbors]).any()
    return {
        "format": FORMAT,
        "people": network.people,
        "links": network.links.count,
        "secret": encoded.secret,
        "values": len(encoded.values),
        "known": int(known.sum()),
        "reveal": reveal,
        "same_share": round(same_share(network.links, network.secret), 2) if measurable else None,
        "chance_share": round(chance_share(network.secret), 2),
        "baseline": round(found.attacks["common"], 2) if attacks else None,
        "attacks": _rounded(attacks),
        "strongest": strongest,
        "verdict": found.verdict,
        "through": found.routes,
        "columns": _rounded(found.columns),
        "telling_columns": found.telling,
        "unused_columns": encoded.left_out,
        "groups": _groups(encoded, found, strongest) if strongest and found.verdict != "too_small" else [],
        "changes": _rounded(found.changes),
        "notes": [asdict(note) for note in reading.notes],
        "complete": found.complete,
    }


def as_json(report: Report) -> str:
    return json.dumps(report, indent=2)


def verdict_title(report: Report) -> str:
    return say(f"verdict.{'_'.join([report['verdict'], *report['through']])}", secret=quoted(report["secret"]))


def verdict_reason(report: Report) -> str:
    if report["verdict"] == "too_small":
        return say("reason.too_small", known=report["known"], fewest=FEWEST_KNOWN, side=FEWEST_ON_A_SIDE)
    best = report["strongest"]
    figures = {
        "score": percent(report["attacks"][best]),
        "base": percent(report["baseline"]),
        "attack": say(f"attacks.{best}"),
    }
    return say(f"reason.{report['verdict']}", reveal=report["reveal"], **figures)


def alike_sentence(report: Report) -> str:
    if report["same_share"] is None:
        return say("alike.none")
    return say("alike.some", same=percent(report["same_share"]), chance=percent(report["chance_share"]))


def unused_sentence(report: Report) -> str:
    return say("unused", columns=", ".join(map(quoted, report["unused_columns"]))) if report["unused_columns"] else ""


def sections(report: Report) -> dict[str, list[tuple[str, float, float | None]]]:
    """The report's lists of (label, percentage, the baseline to hold it against), by the key of their heading."""
    base = report["baseline"]
    dropped = ", ".join(map(quoted, report["telling_columns"][:3])) + ", …" * (len(report["telling_columns"]) > 3)
    attacks = [(say(f"attacks.{name}"), right, base) for name, right in report["attacks"].items()]
    found = {
        "attacks": attacks and [*attacks, (say("attacks.common"), base, None)],
        "columns": [(name, right, base) for name, right in list(report["columns"].items())[:COLUMNS_SHOWN]],
        "groups": [
            (
                say(
                    "group", value=say("small_groups") if g["value"] is None else g["value"], people=f"{g['people']:,}"
                ),
                g["right"],
                g["baseline"],
            )
            for g in report["groups"]
        ],
        "changes": [
            (say(f"changes.{name}", columns=dropped), right, base) for name, right in report["changes"].items()
        ],
    }
    return {key: rows for key, rows in found.items() if rows}
