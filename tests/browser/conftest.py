import contextlib

import pytest
from playwright.sync_api import sync_playwright

from support.browser import SCHOOL, chromium, live
from support.hosts import hosted


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, chromium(playwright) as launched:
        yield launched


@contextlib.contextmanager
def watched(browser, **options):
    """A page that fails its test on an uncaught error, a broken policy or a request to another host."""
    problems = []
    with browser.new_context(**options) as context:
        own = ("http://127.0.0.1:", f"http://{SCHOOL}:", "blob:", "data:", "file:")
        context.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("console", lambda said: "Content Security Policy" in said.text and problems.append(said.text))
        yield context.new_page()
    assert not problems


@pytest.fixture
def page(browser):
    with watched(browser) as opened:
        yield opened


@pytest.fixture
def host(site):
    with hosted(site) as server:
        yield server


@pytest.fixture(scope="module")
def shared(request, browser, site):
    """One live page for a whole module, at the module's PATH, since starting Python takes seconds."""
    with hosted(site) as server, watched(browser) as opened:
        opened.server = server
        opened.goto(server.url + request.module.PATH)
        yield live(opened)
