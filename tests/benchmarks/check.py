"""The check of a visitor's network, at its limits."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from support.browser import idle, live
from support.hosts import hosted
from support.networks import as_files, planted

from . import show
from .page import tab_megabytes


def written(folder, people, links):
    paths = Path(folder, "links.csv"), Path(folder, "people.csv")
    for path, data in zip(paths, as_files(planted(people, links, signal=1)), strict=True):
        path.write_bytes(data)
    return paths


def command(paths):
    began, peak = time.perf_counter(), 0
    program = Path(sys.executable).with_name("friends-who-tell")
    with psutil.Popen([program, "check", *paths, "--secret", "group", "--json"], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        assert json.load(process.stdout)["verdict"] == "leaks"
    return time.perf_counter() - began, peak / 1e6


def limits(browser, files):
    """Single runs, since each is long."""
    with tempfile.TemporaryDirectory() as folder, hosted(files) as server:
        links, people = written(folder, 20_000, 500_000)
        page = browser.new_page()
        page.goto(server.url + "check/")
        live(page).get_by_label("People A row").set_input_files(people)
        began = time.perf_counter()
        page.get_by_label("Links Two people").set_input_files(links)
        page.wait_for_selector("#secret", timeout=600_000)
        show("browser, 20,000 people and 500,000 links: read", time.perf_counter() - began, "s")
        began = time.perf_counter()
        page.click("[data-action='check.run']")
        page.wait_for_selector(".verdict", timeout=600_000)
        show("browser: verdict of the quick attacks", time.perf_counter() - began, "s")
        idle(page)
        show("browser: whole report", time.perf_counter() - began, "s")
        show("browser: the tab", tab_megabytes(), "MB")
        page.close()

        for size in (20_000, 200_000):
            seconds, megabytes = command(written(folder, size, 25 * size))
            show(f"command, {size:,} people and {25 * size:,} links", seconds, "s")
            show("command: memory", megabytes, "MB")
