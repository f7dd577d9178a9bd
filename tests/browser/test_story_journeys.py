"""A reader uses every demo, on a plain static host under a sub-path."""

import re

import pytest
from playwright.sync_api import expect

from friends_who_tell.app.story.page import PAGE
from support import EXPECTED
from support.browser import downloaded, idle, python, settled, slot

PATH = ""


@pytest.fixture
def story(shared):
    shared.evaluate(
        "(texts) => fwt.choose(texts)", {name: rule["default"] for name, rule in PAGE.choices.schema().items()}
    )
    idle(shared)
    yield shared
    expect(shared.locator("#notices .notice")).to_have_count(0)


def test_the_browser_draws_what_the_build_drew(story):
    drawn = """(html) => Object.assign(document.createElement("div"), {innerHTML: html}).innerHTML"""
    for name, html in PAGE.first_pieces().items():
        if name != "direction.theorem":  # Its figure is rounding error, which differs between machines.
            assert slot(story, name).inner_html() == story.evaluate(drawn, html), name


def test_friends(story):
    demo = story.locator("#friends .demo")
    demo.get_by_label("Split").select_option("7")
    demo.get_by_label("One column: Single").check()
    expect(slot(story, "friends.says")).to_contain_text(f"{EXPECTED['splits']['7']['attacks']['single']:.1f}%")
    expect(story.locator("#train").get_by_label("Split")).to_have_value("7")
    expect(story).to_have_url(re.compile(r"\?attack=single&split=7$"))

    squares = demo.locator(".squares i")
    squares.nth(3).click()
    story.keyboard.press("ArrowRight")
    story.keyboard.press("ArrowRight")
    expect(slot(story, "friends.person")).to_contain_text(f"Applicant {squares.nth(5).get_attribute('data-person')} ")
    expect(slot(story, "friends.grid")).to_be_focused()

    demo.get_by_role("button", name="Reset").click()
    expect(slot(story, "friends.says")).to_contain_text("320 of 350")
    expect(story).to_have_url(story.server.url)


def test_fast_dragging_ends_on_the_controls_value(story):
    slider = story.locator("#friends .demo").get_by_label("Share revealing")
    slider.focus()
    for key in ["Home", *["ArrowRight"] * 14, *["ArrowLeft"] * 3]:
        story.keyboard.press(key)
    settled(story)
    assert slider.input_value() == "65"
    for demo in ("friends", "columns", "direction"):
        assert "65% revealing" in slot(story, f"{demo}.source").inner_text()
    expect(story.locator(".leak .says")).to_contain_text("With 65% revealing", use_inner_text=True)


def test_columns_and_the_shadow(story):
    story.locator("#columns").get_by_label("Rents a home").check()
    expect(slot(story, "columns.says")).to_contain_text("Rents a home")
    story.get_by_label("Turn the light").fill("30")
    expect(slot(story, "shadow.says")).to_contain_text("like a coin toss")


def test_the_same_dots_move_when_a_direction_is_removed(story):
    dot = story.locator(".swarm i").first.element_handle()
    before = dot.get_attribute("style")
    story.locator("#direction").get_by_label("Removed", exact=True).check()
    expect(slot(story, "direction.says")).to_contain_text("83.1%")
    story.locator("#direction").get_by_label("Correlation direction", exact=True).check()
    expect(slot(story, "direction.says")).to_contain_text("the same score")
    assert dot.evaluate("(dot) => dot.isConnected") and dot.get_attribute("style") != before


def test_training(story):
    story.get_by_label("Far better").check()
    story.get_by_role("button", name="Train and attack").dblclick()
    expect(slot(story, "train.says")).to_contain_text(
        "92.0% right, far above the base rate of 67.1%. You predicted that."
    )
    expect(slot(story, "train.orthogonality").locator("canvas").first).to_be_visible()
    lengths = """[...Bokeh.documents[0].all_models]
      .filter((model) => model.type == "ColumnDataSource").map((source) => source.get_length()).sort()"""
    assert story.evaluate(lengths) == [41, 61, 61]
    runs = downloaded(story, story.get_by_role("button", name="Download these runs")).decode().splitlines()
    assert len(runs) == 2 and runs[1].startswith("german,dpgcn,1,30,1.0,5.0,1.0,1,0.001,92,")


def test_stop(story):
    story.get_by_role("button", name="All ten splits", exact=True).click()
    expect(slot(story, "train.progress")).to_contain_text("Split 2 of 10")
    story.locator("#train").get_by_role("button", name="Stop").click()
    expect(slot(story, "train.says")).to_contain_text("Stopped")
    expect(story.get_by_role("button", name="Train and attack")).to_be_enabled()


def test_all_ten_splits(story):
    story.get_by_role("button", name="All ten splits", exact=True).click()
    idle(story)
    expect(slot(story, "train.result")).to_contain_text("92.3 ± 2.2")
    expect(slot(story, "train.result").locator(".area .exposed")).to_have_count(10)


def test_forcing_orthogonality(story):
    story.get_by_label("Steps in each round").fill("5")
    story.get_by_label("Large", exact=True).check()
    story.get_by_role("button", name="Force it and attack").click()
    expect(slot(story, "train.force_says")).to_contain_text(re.compile("all but at right angles.*still guesses [89]"))


def test_recidivism_loads_on_demand_and_a_failed_download_can_be_tried_again(story):
    assert not any("recidivism" in path or "openpyxl" in path for path, _ in story.server.sent)
    story.get_by_label("Researcher").first.check()
    story.get_by_label("Recidivism").check()
    story.server.faults["recidivism"] = "missing"
    story.get_by_role("button", name="Train and attack").click()
    expect(slot(story, "train.says")).to_contain_text("did not download")
    story.server.faults.clear()
    story.get_by_role("button", name="Train and attack").click()
    idle(story)
    figures = python(story, "import sys\nsys.modules['friends_who_tell.app.datasets'].load('recidivism').links.count")
    assert figures == 311_870
    scores = [float(text.rstrip("%")) for text in slot(story, "train.result").locator(".bar > b").all_inner_texts()]
    assert scores == pytest.approx([54.03, 88.69], abs=0.15)  # 0.1, and the page's rounding.


def test_an_error_in_python_is_reported_and_the_page_goes_on(story):
    python(story, "from friends_who_tell.kernels.paper import runs\nkept, runs.run = runs.run, None\n0")
    story.get_by_role("button", name="Train and attack").click()
    expect(story.locator("#notices")).to_contain_text("Something went wrong")
    story.locator("#notices").get_by_role("button").click()
    python(story, "runs.run = kept\n0")
    story.get_by_role("button", name="Train and attack").click()
    expect(slot(story, "train.says")).to_contain_text("92.0%")
