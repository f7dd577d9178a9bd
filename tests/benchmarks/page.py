"""The story in the browser: bytes and time to live, how fast controls answer, and the tab's memory."""

import itertools
import time
import zipfile
from functools import partial

import psutil

from friends_who_tell.app.publish.browser_files import archive, unpacked
from friends_who_tell.app.publish.downloads import npm_files, wheel
from support.browser import idle, live, settled
from support.hosts import hosted

from . import interleaved, show

BARE_PAGE = b"""<!doctype html><html data-state="loading"><script>
new Worker("bare.js", {type: "module"}).onmessage = () => (document.documentElement.dataset.state = "ready");
</script>"""
BARE_WORKER = b"""import { loadPyodide } from "./pyodide.js";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide({ createPyodideModule: (await import("./glue.js")).default, indexURL: "./" });
pyodide.unpackArchive(await wheel, "wheel");
pyodide.runPython("import numpy");
postMessage(0);"""

#: From the event to the frame after `slot` has changed.
ANSWER = """([slot, act]) => new Promise((done) => {
  const began = performance.now();
  const watcher = new MutationObserver(() => {
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
  });
  const changes = { subtree: true, childList: true, characterData: true };
  watcher.observe(document.querySelector(`[data-slot='${slot}']`), changes);
  act.click ? document.querySelector(act.click).click() : fwt.choose(act);
})"""


def bare_files():
    """Pyodide and NumPy's wheel as they are published."""
    pyodide = npm_files("pyodide")
    numpy = archive(unpacked(wheel("numpy")), zipfile.ZIP_DEFLATED)
    scripts = {"pyodide.js": pyodide["pyodide.mjs"], "glue.js": pyodide["pyodide.asm.mjs"], "bare.js": BARE_WORKER}
    return pyodide | scripts | {"index.html": BARE_PAGE, "numpy.whl": numpy}


def visit(browser, server):
    """Seconds to live, with empty caches."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script("""new MutationObserver(() => {
          if (document.documentElement.dataset.state === "ready") window.liveAt ??= performance.now();
        }).observe(document, { subtree: true, attributeFilter: ["data-state"] })""")
        page.goto(server.url)
        return live(page).evaluate("liveAt") / 1000


def sent_on_first_visit(browser, files, plain, offline):
    """(path, bytes) of each answer. The pages kept for `offline` use are fetched once the page is live."""
    workers = "allow" if offline else "block"
    with hosted(files, plain) as server, browser.new_context(service_workers=workers) as context:
        page = context.new_page()
        page.goto(server.url)
        live(page)
        if offline:
            page.evaluate("navigator.serviceWorker.ready.then(() => 0)")
        return server.sent


def startup(browser, files):
    for name, plain in (("our server", False), ("a plain host", True)):
        to_live, kept = (sent_on_first_visit(browser, files, plain, offline) for offline in (False, True))
        first = sum(size for path, size in to_live if ".bin" not in path)
        show(f"{name}: first figures", first / 1e6, "MB", target=1)
        for stage, sent in (("to live", to_live), ("with every page kept for offline", kept)):
            show(f"{name}: {stage}", sum(size for _, size in sent) / 1e6, "MB", target=14, stretch=10)
    with hosted(files, plain=False) as ours, hosted(bare_files(), plain=False) as bare:
        found = interleaved({"ours": partial(visit, browser, ours), "bare": partial(visit, browser, bare)})
    show("time to live", found["ours"], "s")
    show("bare Pyodide importing NumPy", found["bare"], "s")
    show("ours over bare", found["ours"] / found["bare"], target=3, stretch=2)


def controls(browser, files):
    with hosted(files) as server:
        page = browser.new_page()
        page.goto(server.url)
        live(page)
        # Each value is new to the page, so no cache answers for it.
        reveals = itertools.cycle([value for value in range(10, 91, 5) if value != 30])
        splits = itertools.cycle([*range(2, 11), 1])
        columns = itertools.cycle(["Age", "RentsHouse", "LoanAmount", "OwnsHouse", "Single"])

        def answer(slot, name, values):
            page.locator(f"[data-slot='{slot}']").scroll_into_view_if_needed()
            page.wait_for_timeout(900)
            found = page.evaluate(ANSWER, [slot, {name: next(values)}])
            settled(page)
            return found

        def while_training(act, slot):
            page.locator(f"[data-slot='{slot}']").scroll_into_view_if_needed()
            page.evaluate("fwt.act('train', 'ten')")
            page.wait_for_timeout(900)
            found = page.evaluate(ANSWER, [slot, act()])
            page.evaluate("fwt.act('train', 'stop')")
            idle(page)
            return found

        attacks = itertools.cycle(["single", "vote"])
        found = interleaved(
            {
                "friends: split": partial(answer, "friends.source", "split", splits),
                "friends: share revealing": partial(answer, "friends.says", "reveal", reveals),
                "columns: a bar": partial(answer, "columns.says", "column", columns),
                "direction: removed": partial(answer, "direction.says", "removed", itertools.cycle(["yes", "no"])),
                "direction: share revealing": partial(answer, "direction.says", "reveal", reveals),
                "during training: attack": partial(while_training, lambda: {"attack": next(attacks)}, "friends.says"),
                "during training: Stop": partial(
                    while_training, lambda: {"click": "[data-action='train.stop']"}, "train.says"
                ),
            }
        )
    for name, milliseconds in found.items():
        show(name, milliseconds, "ms", target=100)


def tab_megabytes():
    """The resident memory of the largest renderer, less the pages that it shares with the browser's other processes."""
    renderers = [
        child for child in psutil.Process().children(recursive=True) if "--type=renderer" in " ".join(child.cmdline())
    ]
    return max(child.memory_full_info().uss for child in renderers) / 1e6


def memory(browser, files):
    with hosted(files) as server:
        page = browser.new_page()
        page.goto(server.url)
        live(page)
        tools, readings, kept = page.context.new_cdp_session(page), [], {}
        for run in range(1, 51):
            page.click("[data-action='train.run']")
            idle(page)
            time.sleep(0.1)
            readings.append(tab_megabytes())
            if run in (1, 50):
                tools.send("HeapProfiler.collectGarbage")
                time.sleep(2)
                kept[run] = tab_megabytes()
    show("the tab at its highest, over 50 runs", max(readings), "MB", target=450)
    for run, megabytes in kept.items():
        show(f"the tab after run {run}, with garbage collected", megabytes, "MB")
