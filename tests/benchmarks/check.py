"""The check of a visitor's network, at its limits."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from support.browser import idle, live
from support.hosts import hosted
from support.networks import as_files, planted

from . import show
from .page import tab_megabytes
from .release import beside, released_site

RUN_IS_OVER = "[data-action='check.run']:not([aria-disabled])"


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


def visit(browser, files, links, people):
    """The seconds to read, to the quick verdict and to the whole report, and the tab's peak in megabytes."""
    with hosted(files) as server, browser.new_page() as page:
        page.goto(server.url + "check/")
        live(page).locator("input[type=file]").nth(1).set_input_files(people)
        idle(page)
        times, peak = [], 0
        for start, ends in (
            (lambda: page.locator("input[type=file]").first.set_input_files(links), ["#secret"]),
            (lambda: page.click("[data-action='check.run']"), [".verdict", RUN_IS_OVER]),
        ):
            began = time.perf_counter()
            start()
            for end in ends:
                while not page.locator(end).count():
                    peak = max(peak, tab_megabytes())
                    page.wait_for_timeout(200)
                times.append(time.perf_counter() - began)
        return *times, peak


def limits(browser, files):
    """Three rounds in the browser, and single runs of the command."""
    with tempfile.TemporaryDirectory() as folder:
        paths, sites = written(folder, 20_000, 500_000), (files, released_site())
        rounds = [[visit(browser, site, *paths) for site in sites] for _ in range(3)]
        reading, verdict, report, memory = np.median(rounds, axis=0).T
        beside("browser, 20,000 people: reading", *reading, "s")
        beside("browser: quick verdict", *verdict, "s", target=3)
        beside("browser: whole report", *report, "s")
        show("browser: the tab's peak", memory[0], "MB", target=450)

        for size in (20_000, 200_000):
            seconds, megabytes = command(written(folder, size, 25 * size))
            show(f"command, {size:,} people and {25 * size:,} links", seconds, "s")
            show("command: memory", megabytes, "MB")
