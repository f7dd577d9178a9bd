"""A teacher projects, prints and draws."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from support.access import audit
from support.browser import idle, live, settled, slot

PATH = "class/"
SHAPE = """(svg) => [...svg.querySelectorAll(".links path:not(.new), .pupil")]
  .map((part) => part.getAttribute("d") ?? part.getAttribute("transform"))"""
#: How each private pupil looks, apart from their name and place.
LOOKS = """(svg) => [...svg.querySelectorAll(".private")]
  .map((pupil) => [...pupil.querySelectorAll("circle, path, text")]
  .filter((part) => part.getBoundingClientRect().width)
  .map((part) => [getComputedStyle(part).fill, getComputedStyle(part).stroke]).join())"""


def printed(page, paper):
    return [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format=paper))).pages]


def test_the_default_class_needs_no_python(host, page):
    host.faults[".bin"] = "missing"
    page.goto(host.url + PATH)
    page.locator("#status").get_by_role("button", name="Dismiss").click()
    captions, network = slot(page, "projector.captions"), page.locator(".network.lying")
    titles = [
        "Some reveal",
        "Your guess",
        "Count the friends",
        "The truth",
        "Better than",
        "hide the links",
        "jersey tells",
        "Protect",
    ]
    for step, title in enumerate(titles, 2):
        page.keyboard.press("PageDown" if step % 2 else "ArrowRight")
        expect(captions.locator("h3:visible")).to_contain_text(title)
        if step in (2, 3, 5):
            assert (len(set(network.evaluate(LOOKS))) == 1) == (step < 5)

    for change, outcome in [
        ("hide", "both tell"),
        ("quiet", "jersey still tells"),
        ("jersey", "Neither attack"),
        ("join-same", "at most 3"),
    ]:
        captions.locator(f"[value={change}]").check()
        expect(page.locator(".outcomes p:visible")).to_contain_text(outcome)

    shape = network.evaluate(SHAPE)
    for name in ("worksheet", "key"):
        page.goto(f"{host.url}class/{name}.html")
        assert live(page).locator(".network").evaluate(SHAPE) == shape
        assert (len(set(page.locator(".network").evaluate(LOOKS))) == 1) == (name == "worksheet")


@pytest.mark.parametrize("name", ["worksheet.html", "key.html", "guide.html"])
def test_each_sheet_prints_on_two_pages(host, page, name):
    page.goto(f"{host.url}class/{name}")
    for paper in ("A4", "Letter"):
        assert len(printed(live(page), paper)) == 2
    audit(page, 320)


def test_the_largest_class_is_the_same_on_screen_and_paper(shared):
    shared.get_by_label("Pupils", exact=True).fill("40")
    shared.get_by_label("4", exact=True).check()
    shared.get_by_label("Class code").fill("Room 12")
    shared.keyboard.press("Enter")
    expect(slot(shared, "projector.source")).to_contain_text("“Room 12”: 40 pupils, 4 clubs")
    expect(shared.locator(".stage [aria-busy=false] .lying .pupil")).to_have_count(40)
    paper = shared.context.new_page()
    paper.goto(shared.get_by_role("link", name="Worksheet", exact=True).evaluate("(link) => link.href"))
    assert live(paper).locator(".network").evaluate(SHAPE) == shared.locator(".network.lying").evaluate(SHAPE)
    assert [len(printed(paper, size)) for size in ("A4", "Letter")] == [2, 2]
    paper.close()

    shared.get_by_role("button", name="Reset").click()
    shared.get_by_label("Control class").check()
    expect(slot(shared, "projector.source")).to_contain_text("34 of them within a club")
    shared.keyboard.press("ArrowRight")
    expect(shared).to_have_url(re.compile(r"\?group=control&step=2$"))


def test_draw_your_own(shared):
    board, says = slot(shared, "sketch.board"), slot(shared, "sketch.says")
    board.click(position={"x": 100, "y": 100})
    shared.get_by_role("button", name="Add a dot").press("Enter")
    dots = board.get_by_role("button")
    dots.nth(0).press("Enter")
    dots.nth(1).click()
    expect(says).to_contain_text("2 dots, 1 link.")
    shared.get_by_role("button", name="Set cards").click()
    for dot in range(2):
        dots.nth(dot).click()
        settled(shared)
        shared.get_by_role("button", name="Dogs", exact=True).click()
    shared.get_by_role("button", name="Hide this card").click()
    shared.get_by_label("Alias").fill("<i>Ox</i>")
    shared.get_by_role("button", name="Add a dot").click()
    shared.get_by_role("button", name="Undo").click()
    idle(shared)
    audit(shared, 320)
    shared.evaluate("fwt.choose({step: 9, theme: 'dark'})")
    audit(shared, 1280)

    shared.reload()
    live(shared).get_by_role("button", name="3. Guess").click()
    expect(says).to_contain_text("Right: 1. Wrong: 0.")
    expect(dots.locator("b")).to_have_text(["Otter", "<i>Ox</i>"])
    assert "Ox" not in shared.url

    shared.get_by_role("button", name="Erase everything").click()
    expect(dots).to_have_count(0)
    assert shared.evaluate("localStorage.length") == 0
