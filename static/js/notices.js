// Messages to the reader. They lie on the page in a gap between its controls, so they cover none and move nothing.
window.fwt = (() => {
  const { schema, words } = JSON.parse(document.getElementById("choices").textContent);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const emit = (name, detail) => document.dispatchEvent(new CustomEvent(`fwt:${name}`, { detail }));
  const on = (name, hear) => document.addEventListener(`fwt:${name}`, ({ detail }) => hear(detail));
  const fill = (sentence, blanks) => sentence.replace(/\{(\w+)\}/g, (_, key) => blanks[key]);
  const CONTROLS = "a, button, input, select, textarea, summary, [role=application], [role=button], [data-action], [data-set], .dock";
  const BRIEF_MS = 4000;
  const GAP = 6;

  function whenParsed(work) {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", work);
    else work();
  }

  // Some browsers give a box to the content of a closed fold.
  const folded = (element) => element.closest("details:not([open]) > :not(summary)");
  const showing = (element) => element.getClientRects().length > 0 && !folded(element);

  // The lowest gap on the screen, or else the nearest one. A notice that is well placed stays where it is.
  function place({ bring }) {
    const box = document.querySelector(".messages");
    if (!box.querySelector(".notice")) return;
    const { left, right, top: now, height } = box.getBoundingClientRect();
    const taken = all(CONTROLS)
      .filter((control) => !box.contains(control) && showing(control))
      .map((control) => control.getBoundingClientRect())
      .filter((rect) => rect.right > left && rect.left < right);
    const free = (top) => top + scrollY >= 0 && taken.every((rect) => rect.bottom <= top || rect.top >= top + height);
    if (!bring && free(now)) return;
    const lowest = innerHeight - height - GAP;
    const offScreen = (top) => Math.max(-top, top - lowest, 0);
    const tops = [lowest, ...taken.flatMap((rect) => [rect.top - height - GAP, rect.bottom + GAP])].filter(free);
    const [top] = tops.sort(bring ? (a, b) => offScreen(a) - offScreen(b) || b - a : (a, b) => Math.abs(a - now) - Math.abs(b - now));
    box.style.top = `${box.offsetTop + top - now}px`;
    if (bring && offScreen(top)) box.scrollIntoView({ block: "nearest" });
  }

  function withdraw(text) {
    for (const old of all("#notices p")) if (old.textContent === text) old.parentElement.remove();
  }

  // A `brief` notice is a confirmation, and goes by itself. One with `undo` has a button that calls it.
  function notify(text, { brief = false, undo = null } = {}) {
    whenParsed(() => {
      const notice = document.getElementById("notice").content.firstElementChild.cloneNode(true);
      const button = notice.querySelector("button");
      notice.querySelector("p").textContent = text;
      if (undo) button.textContent = words.undo;
      button.onclick = () => {
        notice.remove();
        undo?.();
      };
      withdraw(text);
      document.getElementById("notices").append(notice);
      if (brief) setTimeout(() => notice.remove(), undo ? 3 * BRIEF_MS : BRIEF_MS);
      place({ bring: true });
    });
  }

  on("notice", notify);
  on("confirm", (text) => notify(text, { brief: true }));
  on("arrived", () => place({ bring: true }));
  whenParsed(() => new ResizeObserver(() => place({ bring: false })).observe(document.body));

  return { schema, words, all, emit, on, fill, whenParsed, showing, notify, withdraw };
})();
