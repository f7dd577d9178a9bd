"""The defend chapter, without a browser."""

import pytest

from friends_who_tell.app.story.choices import StoryChoices
from friends_who_tell.app.story.defend import Defend
from support.demos import Stage


def stage(demo, **texts):
    return Stage(demo, StoryChoices, **texts)


@pytest.mark.parametrize(
    ("columns", "links", "lesson"),
    [
        ("no-single", "kept", "The links still tell"),
        ("all", "hidden", "The columns still tell"),
        ("all", "kept", "both still tell"),
        ("safest", "rebuilt", "find no leak"),
        ("none", "none", "short of the goal"),
    ],
)
def test_each_release_teaches_its_lesson(columns, links, lesson):
    defend = stage(Defend, columns=columns, links=links).act("run")
    assert lesson in defend["says"]
    assert defend.html("marks").count("pin") == 1 and defend.html("exposed").count("<i ") == 350


def test_picked_columns_are_the_ones_released():
    defend = stage(Defend, columns="custom", keep="LoanAmount,Age").act("run").act("download", name="people.csv")
    assert defend.host.files["people.csv"].startswith(b"id,Age,LoanAmount,secret\n")
