"""A visitor checks their own files."""

import io
import json

import networkx as nx
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from support.access import audit
from support.browser import downloaded, idle, slot
from support.networks import as_files, planted

PATH = "check/"


def give(page, role, name, data):
    page.locator("input[type=file]").nth(["links", "people"].index(role)).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )
    expect(slot(page, f"check.{role}")).to_contain_text(name)
    idle(page)


def test_the_example_in_one_click(shared):
    shared.get_by_role("button", name="Try an example").click()
    idle(shared)
    expect(slot(shared, "check.verdict")).to_contain_text("leaks through both links and columns")
    expect(slot(shared, "check.verdict")).to_be_in_viewport()
    report = json.loads(downloaded(shared, shared.get_by_role("button", name="Download the report")))
    assert (report["format"], report["people"], report["complete"]) == (1, 120, True)
    text = "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(shared.pdf())).pages)
    assert "Who is exposed" in text and "Choose a" not in text
    audit(shared, 320)
    shared.evaluate("fwt.choose({theme: 'dark'})")
    audit(shared, 1280)


@pytest.mark.parametrize(
    ("write", "name"),
    [(nx.write_gml, "karate.gml"), (nx.write_graphml, "karate.graphml"), (nx.write_gexf, "karate.gexf")],
)
def test_a_graph_file(shared, write, name):
    file = io.BytesIO()
    write(nx.karate_club_graph(), file)
    give(shared, "links", name, file.getvalue())
    expect(slot(shared, "check.read")).to_contain_text("34 people and 78 links")
    expect(slot(shared, "check.verdict")).to_be_empty()
    give(shared, "links", f"cut-{name}", file.getvalue()[:700])
    expect(slot(shared, "check.problem")).to_contain_text("is not readable")


def test_two_files_stay_on_the_device_and_stop_keeps_the_quick_verdict(shared):
    links, people = as_files(planted(4000, 30_000))
    shared.server.sent.clear()
    give(shared, "links", "links.csv", links + b"p1,p1\n")
    give(shared, "people", "people.csv", people.replace(b"group", b"<img src=x>"))
    expect(slot(shared, "check.read")).to_contain_text("to themselves, set aside: 1")
    shared.get_by_label("The secret column").select_option(label="<img src=x> (2 values)")
    shared.get_by_role("button", name="Run the check").click()
    expect(slot(shared, "check.progress")).to_contain_text("Training the GCN")
    shared.get_by_role("button", name="Stop").click()
    idle(shared)
    expect(slot(shared, "check.verdict")).to_contain_text("“<img src=x>” leaks through the links")
    expect(slot(shared, "check.verdict")).to_contain_text("has not finished")
    assert not shared.server.sent and not shared.locator("#notices .notice").count()


def test_a_file_past_the_limit_is_refused(shared, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(61_000_000)
    shared.locator("input[type=file]").first.set_input_files(tmp_path / "huge.csv")
    expect(slot(shared, "check.problem")).to_contain_text("huge.csv is larger than 60 MB")
