"""Files for other people's tools."""

import csv
import io
from collections.abc import Iterable, Sequence

from ...kernels.network import UNKNOWN, Release


def csv_bytes(header: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode()


def release_files(release: Release) -> dict[str, bytes]:
    """people.csv, with the columns exactly as the attackers saw them, and links.csv. An id is a row number from 0."""
    people = (
        [row, *values, "" if secret == UNKNOWN else secret]
        for row, (values, secret) in enumerate(zip(release.columns.tolist(), release.secret.tolist(), strict=True))
    )
    source, target = release.links.pairs()
    return {
        "people.csv": csv_bytes(["id", *release.names, "secret"], people),
        "links.csv": csv_bytes(["source", "target"], zip(source.tolist(), target.tolist(), strict=True)),
    }
