// One class on every page: links carry it along, and a figure of any other class is marked stale.
(() => {
  const { schema, choices, all, on } = fwt;
  const IDENTITY = ["code", "size", "clubs", "alike", "group"];
  const CARRIED = [...IDENTITY, "step"];
  const STORE = "friends-who-tell:class";
  const inClass = (url) => url.origin === location.origin && /\/class\/((index|worksheet|key|guide)\.html)?$/.test(url.pathname);

  // What a link's own address says, such as a step of the plan, goes before the current choices.
  const written = new WeakMap();
  function carry() {
    for (const link of all("a[href]:not([href^='#'])").filter(inClass)) {
      if (!written.has(link)) written.set(link, Object.fromEntries(new URLSearchParams(link.search)));
      const wanted = { ...choices, ...written.get(link) };
      link.search = new URLSearchParams(CARRIED.filter((name) => wanted[name] !== schema[name].default).map((name) => [name, wanted[name]]));
    }
  }

  function markStale() {
    for (const figure of all("[data-of-class]")) {
      const drawn = JSON.parse(figure.querySelector("[data-drawn]").dataset.drawn);
      figure.classList.toggle("stale", IDENTITY.some((name) => drawn[name] !== choices[name]));
    }
  }

  // The plan sends a teacher to the story, whose links know no class. So the tab remembers it for the way back.
  function remember() {
    try {
      sessionStorage.setItem(STORE, JSON.stringify(Object.fromEntries(IDENTITY.map((name) => [name, choices[name]]))));
    } catch {
      // Storage is switched off, and the class lives in the address alone.
    }
  }

  function recall() {
    const from = document.referrer && new URL(document.referrer);
    const followed = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    const named = IDENTITY.some((name) => new URLSearchParams(location.search).has(name));
    if (named || !followed || from.origin !== location.origin || inClass(from)) return;
    try {
      const kept = JSON.parse(sessionStorage.getItem(STORE));
      if (kept) fwt.choose({ ...kept, group: schema.group.default });
    } catch {
      // There is nothing to go back to.
    }
  }

  function follow() {
    carry();
    markStale();
    remember();
  }

  on("drawn", markStale);
  on("chosen", (made) => {
    follow();
    // The challenge's changes belong to one class.
    if (choices.changes && IDENTITY.some((name) => name in made)) fwt.choose({ changes: "" });
  });
  window.addEventListener("pageshow", remember);
  document.addEventListener("DOMContentLoaded", () => {
    recall();
    follow();
    // The build has drawn the default class's sheets, and its control's.
    const usual = IDENTITY.every((name) => name === "group" || choices[name] === schema[name].default);
    if (usual && document.querySelector(".sheets[data-of-class]")) document.documentElement.toggleAttribute("data-still", true);
  });
})();
