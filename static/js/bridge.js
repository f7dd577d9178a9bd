// Keeps the URL, the controls and the worker in step. It runs before the first paint, and without Python.
//
//   data-choice="split"               an input that shows and sets a choice
//   data-shows="split"                text that repeats a choice, through data-format
//   data-set="split=1&reveal=30"      a button that sets choices; an empty data-set resets them all
//   data-action="train.stop"          a button or an input that calls a demo's action, with JSON in data-args
//   data-when="model=plain,dpgcn"     an element that is hidden unless the choice has one of these values
//   data-uses="split reveal"          a figure that is "stale" while it cannot yet show these choices
//   data-copy-link                    a button that copies the address; data-print, one that prints
window.fwt = (() => {
  const { schema, words } = JSON.parse(document.getElementById("choices").textContent);
  const all = (selector) => document.querySelectorAll(selector);
  const choices = Object.fromEntries(Object.entries(schema).map(([name, rule]) => [name, rule.default]));

  // The tidy form of a valid value, or null.
  function tidy(rule, text) {
    text = String(text).trim();
    if (rule.options) {
      const picked = rule.many ? text.split(",").map((part) => part.trim()).filter(Boolean) : [text];
      if (!picked.every((part) => rule.options.includes(part))) return null;
      return rule.options.filter((option) => picked.includes(option)).join(",");
    }
    if ("pattern" in rule) return new RegExp(rule.pattern).test(text) ? text : null;
    const number = /^-?\d*\.?\d+$/.test(text) ? Number(text) : NaN;
    const steps = (number - rule.min) / rule.step;
    return number >= rule.min && number <= rule.max && Math.abs(steps - Math.round(steps)) < 1e-6 ? String(number) : null;
  }

  // One message is in flight at a time, and waiting changes of choice merge, so a fast drag never piles up work.
  const queue = [];
  let post = null;
  let inFlight = false;
  let live = false;
  let failure = null;

  function send(message) {
    const last = queue.at(-1);
    if (message.kind === "choose" && last?.kind === "choose") queue.pop();
    queue.push(message);
    pump();
  }

  function pump() {
    if (post && !inFlight && queue.length) {
      inFlight = true;
      post(queue.shift());
    }
    document.documentElement.toggleAttribute("data-settled", live && !inFlight);
  }

  function whenParsed(work) {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", work);
    else work();
  }

  function withdraw(text) {
    for (const old of all("#notices p")) if (old.textContent === text) old.parentElement.remove();
  }

  function notify(text) {
    whenParsed(() => {
      const notice = document.getElementById("notice").content.firstElementChild.cloneNode(true);
      notice.querySelector("p").textContent = text;
      notice.querySelector("button").onclick = () => notice.remove();
      withdraw(text);
      document.getElementById("notices").append(notice);
    });
  }

  function refuse(name, text) {
    const blanks = { name, value: text.length > 40 ? `${text.slice(0, 40)}…` : text, fallback: schema[name].default };
    notify(words.refused.replace(/\{(\w+)\}/g, (_, key) => blanks[key]));
  }

  function take(texts) {
    for (const [name, text] of Object.entries(texts)) {
      if (!Object.hasOwn(schema, name)) continue;
      const value = tidy(schema[name], text);
      if (value === null) refuse(name, text);
      choices[name] = value ?? schema[name].default;
      if (schema[name].mirrored) document.documentElement.setAttribute(`data-${name}`, choices[name]);
    }
  }

  function address() {
    const url = new URL(location.href);
    for (const [name, rule] of Object.entries(schema)) {
      url.searchParams.delete(name);
      if (choices[name] !== rule.default) url.searchParams.set(name, choices[name]);
    }
    url.search = url.search.replaceAll("%2C", ",");
    return url.href;
  }

  // Safari refuses more than about three history writes a second, which a slider exceeds.
  let cooling = false;
  function writeAddress() {
    if (cooling || address() === location.href) return;
    history.replaceState(null, "", address());
    cooling = true;
    setTimeout(() => {
      cooling = false;
      writeAddress();
    }, 350);
  }

  // A text box that is being typed in is left alone, unless its own choice is among those just `made`.
  function reflect(made = {}) {
    for (const input of all("[data-choice]")) {
      if (input.type === "text" && input === document.activeElement && !(input.dataset.choice in made)) continue;
      const value = choices[input.dataset.choice];
      if (["radio", "checkbox"].includes(input.type)) input.checked = value.split(",").includes(input.value);
      else if (input.value !== value) input.value = value;
    }
    for (const shown of all("[data-shows]")) {
      const text = (shown.dataset.format ?? "{}").replace("{}", choices[shown.dataset.shows]);
      if (shown.textContent !== text) shown.textContent = text;
    }
    for (const element of all("[data-when]")) {
      const conditions = [...new URLSearchParams(element.dataset.when)];
      const met = conditions.every(([name, values]) => (schema[name].many ? [values] : values.split(",")).includes(choices[name]));
      element.toggleAttribute("hidden", !met);
    }
    for (const figure of all("[data-uses]")) {
      const differs = figure.dataset.uses.split(" ").some((name) => choices[name] !== schema[name]?.default);
      figure.classList.toggle("stale", !live && differs);
    }
  }

  const emit = (name, detail) => document.dispatchEvent(new CustomEvent(`fwt:${name}`, { detail }));

  function choose(texts) {
    take(texts);
    writeAddress();
    reflect(texts);
    send({ kind: "choose", choices: { ...choices } });
    emit("chosen", texts);
  }

  function act(demo, action, args = {}) {
    if (failure) return notify(failure);
    if (!live) notify(words.waiting);
    send({ kind: "act", demo, action, args });
  }

  async function copyLink() {
    try {
      await navigator.clipboard.writeText(address());
      notify(words.copied);
    } catch {
      // Plain http has no clipboard.
      notify(`${words.copy_by_hand} ${address()}`);
    }
  }

  function onInput({ target: input, type }) {
    const name = input.dataset.choice;
    if (!name || (input.type === "text") !== (type === "change")) return;
    if (input.type !== "checkbox") return choose({ [name]: input.value });
    const ticked = input.closest("fieldset").querySelectorAll("input:checked");
    choose({ [name]: Array.from(ticked, (box) => box.value).join(",") });
  }

  async function onChange({ target: input }) {
    if (!input.dataset.action) return;
    const call = (args) => act(...input.dataset.action.split("."), { ...JSON.parse(input.dataset.args ?? "{}"), ...args });
    if (input.type !== "file") return call({ value: input.value });
    for (const file of [...input.files]) {
      // Python words the refusal of a file past data-limit; its bytes are never read.
      const data = file.size > Number(input.dataset.limit ?? Infinity) ? null : new Uint8Array(await file.arrayBuffer());
      call({ file: { name: file.name, size: file.size, data } });
    }
    input.value = "";
  }

  function onClick({ target }) {
    const button = target.closest("[data-set], button[data-action], [data-copy-link], [data-print]");
    if (!button || button.getAttribute("aria-disabled") === "true") return;
    const { set, action, args, copyLink: copies } = button.dataset;
    if (copies !== undefined) copyLink();
    if ("print" in button.dataset) print();
    if (set) choose(Object.fromEntries(new URLSearchParams(set)));
    if (set === "") {
      const resettable = Object.entries(schema).filter(([, rule]) => !rule.mirrored);
      choose(Object.fromEntries(resettable.map(([name, rule]) => [name, rule.default])));
    }
    if (action) act(...action.split("."), JSON.parse(args ?? "{}"));
  }

  take({ ...choices, ...Object.fromEntries(new URLSearchParams(location.search)) });
  send({ kind: "choose", choices: { ...choices } });
  document.addEventListener("input", onInput);
  document.addEventListener("change", onInput);
  document.addEventListener("change", onChange);
  document.addEventListener("click", onClick);
  // A browser may restore old form values after the page has been parsed.
  window.addEventListener("pageshow", () => reflect());
  whenParsed(() => reflect());

  document.addEventListener("fwt:drawn", () => reflect());
  document.addEventListener("fwt:notice", ({ detail }) => notify(detail));
  document.addEventListener("fwt:show", ({ detail }) => all(`[data-slot="${detail}"]`)[0].scrollIntoView({ block: "center" }));
  document.addEventListener("fwt:failed", ({ detail }) => {
    failure = detail;
    live = false;
    withdraw(words.waiting);
  });
  document.addEventListener("fwt:settled", () => {
    inFlight = false;
    if (!live) {
      live = true;
      withdraw(words.waiting);
      reflect();
    }
    pump();
  });
  document.addEventListener("fwt:download", ({ detail: { name, data, type } }) => {
    const link = Object.assign(document.createElement("a"), { download: name });
    link.href = URL.createObjectURL(new Blob([data], { type }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });

  // The loader calls this once the worker can take messages. Each is answered by the event fwt:settled.
  function connect(poster) {
    post = poster;
    inFlight = false;
    queue.unshift({ kind: "choose", choices: { ...choices } });
    pump();
  }

  return { choices, choose, act, send, notify, emit, connect };
})();
