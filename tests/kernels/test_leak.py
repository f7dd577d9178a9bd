from dataclasses import replace

import numpy as np
import pytest

from friends_who_tell.kernels.leak import Findings, examine
from friends_who_tell.kernels.network import UNKNOWN, Links
from friends_who_tell.kernels.steps import finish
from support.networks import as_case, false_alarm, planted


def examined(network, reveal=30):
    return finish(examine(as_case(network), reveal, Findings()))


@pytest.mark.parametrize(
    ("alike", "signal", "routes"),
    [(0.8, 0, ["links"]), (0, 3, ["columns"]), (0.8, 3, ["links", "columns"]), (0, 0, [])],
)
def test_the_verdict_names_the_route(alike, signal, routes):
    found = examined(planted(200, 800, alike=alike, signal=signal))
    assert (found.verdict, found.routes) == ("leaks" if routes else "not_found", routes)
    assert found.telling == ["c0"] * bool(signal)


def test_links_between_unlike_people_leak_too():
    network = planted(200, 800, alike=0)
    source, target = network.links.pairs()
    unlike = network.secret[source] != network.secret[target]
    found = examined(replace(network, links=Links.between(200, source[unlike], target[unlike])))
    assert found.attacks["vote"] < found.attacks["common"]
    assert found.routes == ["links"]


def test_a_leak_that_only_the_gcn_finds_counts():
    network = planted(800, 0, columns=2)
    found = examined(replace(network, secret=(network.values.prod(axis=1) > 0).astype(np.intp)))
    assert max(found.attacks["line"], found.attacks["column"]) < 60 < found.attacks["gcn"]
    assert (found.verdict, found.routes) == ("leaks", ["columns"])


def test_only_both_changes_close_a_double_leak():
    found = examined(planted(300, 1500, signal=3))
    assert min(found.changes["hide"], found.changes["drop"]) > 80 > 60 > found.changes["both"]


@pytest.mark.parametrize(("known", "reveal"), [(29, 30), (2, 10), (30, 10), (30, 90)])
def test_too_few_known_values(known, reveal):
    network = planted(100, 400)
    network.secret[known:] = UNKNOWN
    assert examined(network, reveal).verdict == "too_small"


def test_random_secrets_seldom_raise_an_alarm():
    assert sum(false_alarm(60, 2 + seed % 3, seed, with_gcn=False) for seed in range(200)) <= 10
