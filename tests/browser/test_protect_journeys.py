"""A visitor goes from a leak to a release."""

import io
import json
import zipfile

from playwright.sync_api import expect
from pypdf import PdfReader

from support.access import audit
from support.browser import downloaded, idle, slot

PATH = "check/"


def test_from_the_example_to_a_release(shared, page):
    def button(name):
        return shared.locator("#protect").get_by_role("button", name=name)

    expect(shared.locator("#protect")).to_be_hidden()
    shared.locator("[data-action='files.example']").first.click()
    shared.get_by_role("link", name="Protect my network").click(timeout=120_000)
    idle(shared)
    shared.server.sent.clear()
    shared.locator("#protect").get_by_label("age").first.select_option("keep")
    button("Look for a release").dblclick()
    expect(slot(shared, "protect.verdict")).to_contain_text("on the release", timeout=300_000)

    row = shared.locator("#" + str(button("Hide 25% of links").get_attribute("id")).replace("+", r"\+"))
    row.press("Enter")
    expect(slot(shared, "protect.verdict")).to_contain_text("still leaks", timeout=120_000)
    expect(row).to_be_focused()
    with zipfile.ZipFile(io.BytesIO(downloaded(shared, button("marked as still leaking")))) as archive:
        report, summary = json.loads(archive.read("report.json")), archive.read("summary.html").decode()
        assert archive.read("people.csv").count(b"\n") == 121
    assert (report["still_leaking"], report["keep"], report["chosen"]["links"]["share"]) == (True, ["age"], 0.25)
    assert downloaded(shared, button("Download the key")).startswith(b"id,original\n1,M")
    assert not shared.server.sent and not shared.locator("#notices .notice").count()
    audit(shared, 320)

    page.set_content(summary)
    for paper in ("A4", "Letter"):
        (sheet,) = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        assert "still leaking" in sheet.extract_text()

    shared.locator("#protect").get_by_label("age").first.select_option("drop")
    expect(slot(shared, "protect.notice")).to_contain_text("withdrawn")
    expect(slot(shared, "protect.saving")).to_be_empty()
