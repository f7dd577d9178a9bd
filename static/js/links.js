// Makes links, and lands them: on their anchor, with the folds open that hold it or their choices.
//
//   data-copy-link="id"                     a button that copies a link to this figure; with no id, to the page
//   data-result="run=train.ten&split=2"     inside a figure: the action and the choices that made the result it shows
//   data-runs="train.run train.ten"         inside a figure: the actions that a link may start
//   data-lands="train.ten"                  deep in a figure, with an id: where a link to this action's result opens
(() => {
  const { schema, words, all, choices } = fwt;
  const asked = new URLSearchParams(location.search);

  function linkTo(id) {
    const figure = id && document.getElementById(id);
    if (!figure) return fwt.address();
    const { run, ...made } = Object.fromEntries(new URLSearchParams(figure.querySelector("[data-result]")?.dataset.result));
    // The colors are the reader's own, and a link from an embedded figure opens the whole page.
    const url = new URL(fwt.address({ ...choices, ...made, theme: schema.theme.default, embed: schema.embed?.default }));
    url.searchParams.delete("run");
    if (run) url.searchParams.set("run", run);
    url.hash = figure.querySelector(`[data-lands="${run}"]`)?.id ?? id;
    return url.href.replaceAll("%2C", ",");
  }

  async function copy(id) {
    const link = linkTo(id);
    try {
      await navigator.clipboard.writeText(link);
      fwt.notify(id ? words.copied_figure : words.copied, { brief: true });
    } catch {
      // Plain http has no clipboard.
      fwt.notify(fwt.fill(words.copy_by_hand, { link }));
    }
  }

  function uncover(element) {
    for (let fold = element; (fold = fold.closest("details")); fold = fold.parentElement) fold.open = true;
    // Text for a deeper reader has that depth as its class.
    const depth = schema.depth?.options.findLast((name) => element.closest(`.${name}`));
    if (depth && !fwt.showing(element)) fwt.choose({ depth });
  }

  const anchored = () => (location.hash ? document.getElementById(location.hash.slice(1)) : null);

  const content = (target) => target.querySelector(":scope > details.chapter") ?? target;

  function land() {
    const target = anchored();
    if (!target) return;
    uncover(content(target));
    target.scrollIntoView();
  }

  // A choice that came with the link is put in view, near the anchor if it has a control there.
  function showChoice(name) {
    const [near, anywhere] = [anchored(), document].map((within) => (within ? all(`[data-choice="${name}"]`, within) : []));
    const controls = (near.length ? near : anywhere).filter((control) => control.type !== "radio" || control.checked);
    if (controls.length && !controls.some(fwt.showing)) uncover(controls[0]);
  }

  function startRun() {
    const run = asked.get("run");
    if (run === null) return;
    if (!all("[data-runs]").some((element) => element.dataset.runs.split(" ").includes(run))) {
      return fwt.notify(words.unknown_run);
    }
    const buttons = all(`[data-action="${run}"]`);
    if (buttons.length && !buttons.some(fwt.showing)) uncover(buttons[0]);
    const [demo, action] = run.split(".");
    fwt.send({ kind: "act", demo, action, args: {} });
    fwt.notify(words.recomputing);
    document.addEventListener("fwt:quiet", () => fwt.withdraw(words.recomputing), { once: true });
  }

  fwt.whenParsed(() => {
    const fresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    for (const [name, rule] of Object.entries(schema)) if (!rule.mirrored && choices[name] !== rule.default) showChoice(name);
    // After Back or a reload, the browser returns to where the reader was.
    if (fresh) land();
    else if (anchored()) uncover(content(anchored()));
    startRun();
    fwt.emit("arrived");
  });
  window.addEventListener("hashchange", () => {
    // The browser has gone there already, unless it was hidden.
    const target = anchored();
    if (target && (content(target).open === false || !fwt.showing(target))) land();
  });
  document.addEventListener("click", ({ target }) => {
    const id = target.closest("[data-copy-link]")?.dataset.copyLink;
    if (id !== undefined) copy(id);
    // Following the link that is already in the address raises no hashchange.
    if (location.hash && target.closest("a")?.href === location.href) land();
  });
})();
