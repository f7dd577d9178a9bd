"""The story's state and demos, without a browser."""

import asyncio
import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from friends_who_tell.app import german
from friends_who_tell.app.story.choices import StoryChoices
from friends_who_tell.app.story.columns import Columns
from friends_who_tell.app.story.direction import Direction
from friends_who_tell.app.story.friends import Friends
from friends_who_tell.app.story.page import PAGE
from friends_who_tell.app.story.train import Train
from friends_who_tell.app.ui.choices import as_text
from friends_who_tell.app.ui.session import Session
from friends_who_tell.kernels.paper import runs
from friends_who_tell.kernels.splits import REVEALS
from friends_who_tell.kernels.steps import Diverged
from support.demos import Stage


def stage(demo, **texts):
    return Stage(demo, StoryChoices, **texts)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("split", "11"),
        ("split", "1.5"),
        ("reveal", "33"),
        ("alpha", "nan"),
        ("beta", "inf"),
        ("model", "x"),
        ("keep", "Age,x"),
    ],
)
def test_a_bad_value_falls_back_to_its_default(name, text):
    choices = StoryChoices(split=4, reveal=50, alpha=2, model="plain", keep=[])
    assert choices.take({name: text}) == {name: text}
    assert as_text(getattr(choices, name)) == StoryChoices.schema()[name]["default"]


@given(st.sampled_from(list(StoryChoices.schema())), st.text())
def test_any_text_is_taken_or_refused(name, text):
    choices = StoryChoices()
    choices.take({name: text})
    assert not StoryChoices().take({name: as_text(getattr(choices, name))})


def test_friends_follows_the_choices():
    friends = stage(Friends)
    assert "320 of 350" in friends["says"] and "67.1%" in friends["says"]
    assert "88.6%" in friends["scores"] and "69.0%" in friends["scores"]
    assert (friends.html("grid").count("<i "), friends.html("grid").count("hit")) == (350, 320)
    friends.choices.take({"attack": "single", "person": "48"})
    assert "86.6%" in friends["says"] and friends["person"].count("Applicant 48") == 1


@given(
    st.integers(1, 10),
    st.sampled_from(REVEALS),
    st.integers(0, 1000),
    st.sampled_from(list(german.network().names)),
)
def test_every_setting_draws_whole_figures(split, reveal, person, column):
    texts = {"split": split, "reveal": reveal, "person": person, "column": column, "removed": "yes"}
    friends, columns, direction = (stage(demo, **texts) for demo in (Friends, Columns, Direction))
    private = 500 - 5 * reveal
    assert friends.html("grid").count("<i ") == len(re.findall("<i[ >]", columns.html("sides"))) == private
    assert friends.html("grid").count("picked") == 1
    assert direction.html("plot").count("<i ") + direction.html("plot").count("h.1") == 1000
    assert not re.search(
        r"\bnan\b", " ".join(each.html(piece) for each in (friends, columns, direction) for piece in each.demo.panes)
    )


def test_the_correlation_removal_puts_everyone_on_one_spot():
    direction = stage(Direction, direction="correlation", removed="yes")
    assert "67.1%" in direction["says"] and "are at right angles" in direction["theorem"]
    assert len(set(re.findall(r"<i class=\w+ style=left:([\d.]+)", direction.html("plot")))) == 1


def test_a_double_click_makes_one_run_and_its_csv_has_the_settings():
    train = stage(Train, prediction="base").act("run", "run")
    assert "92.0%" in train["says"] and "You predicted no better" in train["says"]
    train.choices.take({"model": "plain", "split": "2", "beta": "7"})
    train.act("run").act("download")
    first, second = csv.DictReader(io.StringIO(train.host.files["runs.csv"].decode()))
    assert (first["model"], first["beta"], first["attack_accuracy"], first["task_accuracy"]) == (
        "dpgcn",
        "5.0",
        "92",
        "74.5",
    )
    assert (second["model"], second["split"], second["beta"], second["orthogonality_end"]) == ("plain", "2", "", "")


def test_the_paced_curves_hold_every_fifth_epoch():
    train = stage(Train)
    train.host.reduced_motion = False
    sources = train.act("run").demo.curves.sources
    assert sources["classifier"].data["x"] == sources["orthogonality"].data["x"] == [1, *range(5, 301, 5)]
    assert sources["attacker"].data["x"][-1] == 200


def test_stop_keeps_nothing_and_frees_the_button():
    train = stage(Train).act("run", "stop")
    assert "Stopped" in train["says"] and not train["history"]
    assert "92.0%" in train.act("run")["says"]


def test_all_ten_splits():
    train = stage(Train, model="plain").act("ten")
    assert "88.2 ± 3.8" in train["result"] and "paper 92.2%" in train["result"]
    assert len(train.demo.records) == 10


def test_a_diverged_run_is_explained(monkeypatch):
    def runaway(*_):
        raise Diverged("attacker", 17)
        yield

    monkeypatch.setattr(runs, "run", runaway)
    assert "diverged: in round 17" in stage(Train).act("run")["says"]


def test_a_unanimous_split_is_explained(monkeypatch):
    network = german.network()
    secret = network.secret.copy()
    secret[german.setting(1, 10)[0].revealed] = 0
    monkeypatch.setattr(
        "friends_who_tell.app.datasets.load",
        lambda name: type(network)(network.values, network.names, network.links, secret, label=network.label),
    )
    assert "gave the same answer" in stage(Train, reveal=10).act("run")["says"]


def test_a_session_draws_what_is_on_screen_first_and_survives_an_error():
    heard = []

    async def use():
        session = Session(PAGE, lambda name, detail, data: heard.append((name, detail)), None)
        message = {"kind": "choose", "reduced_motion": True, "in_view": ["direction"], "choices": {"split": "2"}}
        session.receive(json.dumps(message))
        session.receive(json.dumps(message | {"kind": "act", "demo": "train", "action": "fly", "args": {}}))

    asyncio.run(use())
    assert [name for name, _ in heard] == ["document", "patch", "patch", "settled", "error", "settled"]
    assert "swarm" in heard[1][1] and "squares" not in heard[1][1] and "squares" in heard[2][1]
