"""Recidivism's file is not in the repository, so the tests make one up."""

import contextlib

import numpy as np
import pytest

from friends_who_tell.app import datasets


def made_up_table(people=400):
    random = np.random.default_rng(0)
    secret = random.integers(2, size=people)
    columns = random.integers(4, size=(people, 4)) + secret[:, None]
    rows = np.column_stack([secret, columns, columns[:, 0] > 1])
    return "\n".join(["WHITE,AGE,TIME,FILE,PRIORS,RECID", *(",".join(map(str, row)) for row in rows)]).encode()


@contextlib.contextmanager
def data_folder(folder, table=None):
    """Look for data in `folder` alone, which holds `table` as Recidivism's file if that is given."""

    def forget():
        datasets.load.cache_clear()
        datasets._table.cache_clear()

    if table is not None:
        (folder / datasets.RECIDIVISM_FILE).write_bytes(table)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FRIENDS_WHO_TELL_DATA", str(folder))
        forget()
        try:
            yield
        finally:
            forget()


def loaded_or_skipped(name):
    try:
        return datasets.load(name)
    except FileNotFoundError as absent:
        pytest.skip(str(absent))
