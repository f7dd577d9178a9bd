// The projector's keys, links that carry the class along, and the drawing's place on the device.
(() => {
  const { schema } = JSON.parse(document.getElementById("choices").textContent);
  const one = (selector) => document.querySelector(selector);
  const STORE = "friends-who-tell:drawing";
  const changed = (names) => names.split(" ").filter((name) => name in schema && fwt.choices[name] !== schema[name].default);

  function carry() {
    for (const link of document.querySelectorAll("[data-carries]")) {
      link.search = new URLSearchParams(changed(link.dataset.carries).map((name) => [name, fwt.choices[name]]));
    }
  }

  function stepBy(steps) {
    const step = Number(fwt.choices.step) + steps;
    const exists = step >= 1 && step <= Number(one(".projector").dataset.steps);
    if (exists) fwt.choose({ step });
    return exists;
  }

  // A clicker sends Page Down and Page Up, which scroll as usual while the projector is out of sight.
  function onKey(event) {
    const steps = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    const { top, bottom } = one(".projector").getBoundingClientRect();
    const typing = event.target.matches("input:is([type=text], [type=range]), .scrolls");
    const choosing = event.target.matches("[type=radio]:focus-visible") && event.key.startsWith("Arrow") && !pointed;
    if (!steps || typing || choosing || event.altKey || event.ctrlKey || event.metaKey || bottom < 0 || top > innerHeight) return;
    if (stepBy(steps) || event.target.matches("[type=radio]")) event.preventDefault();
  }

  // After a click on the control class, the arrow keys should still turn the pages and not undo the click.
  let pointed = false;
  document.addEventListener("pointerdown", () => (pointed = true));
  document.addEventListener("keydown", ({ key }) => key === "Tab" && (pointed = false));

  function keep(text) {
    try {
      if (text === null) localStorage.removeItem(STORE);
      else localStorage.setItem(STORE, text);
    } catch {
      fwt.notify(one(".board").dataset.unsaved);
    }
  }

  document.addEventListener("click", ({ target, clientX, clientY }) => {
    if (target.dataset.stepBy) stepBy(Number(target.dataset.stepBy));
    if (target.matches("[data-new-code]")) fwt.choose({ code: Math.random().toString(36).slice(2, 7) });
    if (target.matches("[data-fullscreen]")) document.fullscreenElement ? document.exitFullscreen() : one(".projector").requestFullscreen();
    // Erasing must not wait for Python.
    if (target.matches("[data-action='sketch.erase']")) keep(null);
    if (target.matches(".board")) {
      const { left, top, width, height } = target.getBoundingClientRect();
      fwt.act("sketch", "add", { place: [(100 * (clientX - left)) / width, (100 * (clientY - top)) / height] });
    }
  });
  document.addEventListener("fwt:sketch", ({ detail }) => keep(detail));
  document.addEventListener("fwt:chosen", ({ detail }) => {
    carry();
    // The challenge's changes belong to one class.
    const projector = one(".projector");
    if (fwt.choices.changes && projector?.dataset.uses.split(" ").some((name) => name in detail)) fwt.choose({ changes: "" });
  });

  document.addEventListener("DOMContentLoaded", () => {
    carry();
    const sheets = one(".sheets[data-uses]");
    if (sheets && !changed(sheets.dataset.uses).length) document.documentElement.toggleAttribute("data-still", true);
    if (!one(".projector")) return;
    document.addEventListener("keydown", onKey);
    one("[data-fullscreen]").hidden = !document.fullscreenEnabled;
    try {
      const text = localStorage.getItem(STORE);
      if (text) fwt.send({ kind: "act", demo: "sketch", action: "restore", args: { text } });
    } catch {
      // Storage is switched off. The first change to the drawing will say so.
    }
  });
})();
