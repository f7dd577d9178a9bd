// Starts Python in a worker, reports progress, and turns every failure into a plain message.
(() => {
  const { root, module, files, first, words } = JSON.parse(document.getElementById("runtime").textContent);
  const html = document.documentElement;
  const part = (name) => document.querySelector(`#status .${name}`);
  const script = (data) => URL.createObjectURL(new Blob([data], { type: "text/javascript" }));
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  let worker;

  function say(text, detail = "") {
    if (part("stage").textContent !== text) part("stage").textContent = text;
    part("detail").textContent = detail;
  }

  function fail(kind, cause) {
    if (html.dataset.state === "failed") return;
    if (cause) console.error(cause);
    worker?.terminate();
    html.dataset.state = "failed";
    say(words.faults[kind], words.still_readable);
    part("retry").hidden = ["file", "old"].includes(kind);
    fwt.emit("failed", words.faults[kind]);
  }

  const arrived = {};
  const total = first.reduce((sum, name) => sum + files[name].size, 0);
  function count(name, bytes) {
    if (html.dataset.state !== "loading") return;
    arrived[name] = bytes;
    const sum = Object.values(arrived).reduce((a, b) => a + b);
    Object.assign(part("bytes"), { max: total, value: sum });
    if (sum < total) say(words.stages.download, words.bytes.replace("{here}", megabytes(sum)).replace("{all}", megabytes(total)));
    else say(words.stages.python);
  }

  const hand = (name, data) => worker.postMessage({ kind: "file", name, data }, data ? [data.buffer] : []);

  const run = (data) =>
    new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src: script(data), onload, onerror })));

  async function hear({ name, detail, data }) {
    if (name === "crash") fail("python", detail);
    else if (name === "stage") say(words.stages[detail]);
    else if (name === "need") fwt.download(detail).catch(() => null).then((bytes) => hand(detail, bytes));
    else if (name === "document") await fwt.mount.open(detail);
    else if (name === "patch") fwt.mount.patch(detail);
    else if (name === "started") connect();
    else if (name === "error") {
      console.error(detail);
      fwt.notify(`${words.error} ${detail.trim().split("\n").at(-1)}`);
    } else fwt.emit(name, data ? { ...detail, data } : detail);
  }

  function connect() {
    const calm = matchMedia("(prefers-reduced-motion: reduce)");
    document.addEventListener("fwt:settled", live, { once: true });
    // Python redraws the demos that are on screen first.
    const watcher = new IntersectionObserver((entries) => entries.forEach((e) => e.target.toggleAttribute("data-in-view", e.isIntersecting)));
    document.querySelectorAll("[data-slot]").forEach((slot) => watcher.observe(slot));
    const inView = () => [...document.querySelectorAll("[data-in-view]")].map((slot) => slot.dataset.slot.split(".")[0]);
    fwt.connect((message) => worker.postMessage({ ...message, reduced_motion: calm.matches, in_view: inView() }));
  }

  function live() {
    html.dataset.state = "ready";
    // With the runtime stored, the pages are worth keeping for a visit with no network.
    navigator.serviceWorker?.register(`${root}offline.js`).catch(() => {});
  }

  async function start() {
    const downloads = Object.fromEntries(first.map((name) => [name, fwt.download(name, (bytes) => count(name, bytes))]));
    Promise.all(Object.values(downloads)).catch((error) => fail(error.kind ?? "python", error));
    const { worker: source, drawing, ...forPython } = downloads;
    // A worker made from a blob inherits the page's Content-Security-Policy.
    worker = new Worker(script(await source), { type: "module" });
    worker.onerror = (event) => fail("python", event.message);
    worker.postMessage({ kind: "boot", module });
    // Messages are heard in order, and only once there is something to draw with.
    let turn = drawing.then(run).catch((error) => fail(error.kind ?? "python", error));
    worker.onmessage = ({ data }) => (turn = turn.then(() => html.dataset.state === "failed" || hear(data)).catch((error) => fail("python", error)));
    await Promise.all(Object.entries(forPython).map(async ([name, data]) => hand(name, await data)));
  }

  document.addEventListener("DOMContentLoaded", () => {
    part("retry").onclick = () => location.reload();
    part("close").onclick = () => (document.getElementById("status").hidden = true);
    // A page that the build has drawn whole needs no Python.
    if (html.hasAttribute("data-still")) html.dataset.state = "ready";
    else if (location.protocol === "file:") fail("file");
    else if (!self.WebAssembly || !self.DecompressionStream) fail("old");
    else start().catch((error) => fail(error.kind ?? "python", error));
  });
})();
