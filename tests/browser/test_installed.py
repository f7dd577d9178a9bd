"""Installed outside the checkout, from a wheel and from a git URL, the command serves the working site."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from support import CHECKOUT
from support.browser import live, require, slot


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_serves_the_site(site, page, tmp_path, source):
    if source == "wheel":
        uv("build", CHECKOUT, "--out-dir", tmp_path)
        (target,) = tmp_path.glob("*.whl")
    else:
        require((CHECKOUT / ".git").exists(), "The git history")
        target = f"git+{CHECKOUT.as_uri()}"
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", target)
    (program,) = tmp_path.glob("venv/*/friends-who-tell*")
    with subprocess.Popen(
        [program, "--port", "0", "--no-browser"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = re.search(r"http://localhost:\d+/", server.stdout.readline())[0].replace("localhost", "127.0.0.1")
            page.goto(url + "?model=plain")
            live(page).get_by_role("button", name="Train and attack").click()
            expect(slot(page, "train.says")).to_contain_text("88.9%")
            assert all(page.request.get(url + path).ok for path in site if not path.startswith("assets/"))
        finally:
            server.terminate()
