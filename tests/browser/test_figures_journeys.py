"""A reader guesses at the club, looks inside the GCN and defends."""

import re

import pytest
from playwright.sync_api import expect

from friends_who_tell.app.story.page import PAGE
from support.browser import downloaded, idle, slot

PATH = ""


@pytest.fixture
def story(shared):
    shared.evaluate(
        "(texts) => fwt.choose(texts)", {name: rule["default"] for name, rule in PAGE.choices.schema().items()}
    )
    idle(shared)
    yield shared
    expect(shared.locator("#notices .notice")).to_have_count(0)


def test_the_guided_defense_and_its_downloads(story):
    steps = story.locator(".steps button")
    for place, lesson in enumerate(["links still tell", "columns still tell", "still", "find no leak"]):
        steps.nth(place).click()
        idle(story)
        expect(slot(story, "defend.says")).to_contain_text(lesson)
    expect(story.locator(".pin")).to_have_count(4)
    expect(story).to_have_url(re.compile("columns=safest&links=rebuilt"))
    story.get_by_role("button", name="Repeat on all ten splits").click()
    idle(story)
    expect(slot(story, "defend.says")).to_contain_text("you have reached the goal")
    people = downloaded(story, story.get_by_role("button", name="people.csv")).decode().splitlines()
    assert len(people) == 1001 and sum(not line.endswith(",") for line in people[1:]) == 150


def test_free_play_with_nothing_released(story):
    story.get_by_text("Free play").click()
    story.get_by_label("No columns").check()
    story.get_by_label("No links").check()
    story.get_by_role("button", name="Release and attack").click()
    expect(slot(story, "defend.says")).to_contain_text("credit AUC is only 0.50")
