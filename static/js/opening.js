// The opening's guesses, which need no Python to answer.
document.addEventListener("DOMContentLoaded", () => {
  const opening = document.getElementById("opening");
  const { says, letters } = JSON.parse(opening.dataset.words);
  const one = (selector) => opening.querySelector(selector);
  const asked = [...opening.querySelectorAll("[data-truth]")];
  const picked = () => asked.find((member) => member.control.checked);
  const fill = (sentence, blanks) => sentence.replace(/\{(\w+)\}/g, (_, key) => blanks[key]);

  // Sides by member's number, and whether the truth is showing.
  let guesses = {};
  let told = false;

  // They last as long as the tab, so the next reader of a shared laptop starts afresh.
  const KEY = "friends-who-tell:opening";
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    const sound = Object.entries(kept.guesses).filter(([, side]) => one(`[data-guess="${side}"]`));
    if (kept.format === 1) [guesses, told] = [Object.fromEntries(sound), kept.told === true];
  } catch {
    // Nothing readable is kept.
  }

  function keep() {
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ format: 1, guesses, told }));
    } catch {
      // Storage is switched off, and the guesses last as long as the page.
    }
  }

  function result({ dataset: { member, truth } }) {
    return !guesses[member] ? "unguessed" : guesses[member] === truth ? "right" : "wrong";
  }

  function lightFriends(number) {
    const friends = new Set();
    for (const link of opening.querySelectorAll("[data-ends]")) {
      const ends = link.dataset.ends.split(" ");
      if (link.classList.toggle("lit", ends.includes(number))) ends.forEach((end) => friends.add(end));
    }
    for (const member of opening.querySelectorAll(".member")) member.classList.toggle("lit", friends.has(member.dataset.member));
  }

  function draw() {
    for (const member of asked) {
      const side = told ? member.dataset.truth : guesses[member.dataset.member];
      member.className = ["member", side, told ? result(member) : side && "guessed"].filter(Boolean).join(" ");
      member.querySelector(".face").textContent = letters[side ?? "unknown"];
    }
    lightFriends(picked().dataset.member);
    const count = (kind) => asked.filter((member) => result(member) === kind).length;
    const score = { right: count("right"), guessed: asked.length - count("unguessed"), count: asked.length };
    const stage = !score.guessed ? "first" : score.guessed < score.count ? "next" : "all";
    one(".prompt").textContent = fill(told ? says[result(picked())][picked().dataset.truth] : says[stage], score);
    one(".outcome b").textContent = told ? fill(score.guessed ? says.scored : says.unscored, score) : "";
    // The button stays where it is, and does nothing more: the second half of a double click lands on it.
    one("[data-tell]").setAttribute("aria-disabled", told);
    opening.toggleAttribute("data-told", told);
  }

  function moveOn() {
    const place = asked.indexOf(picked());
    const next = [...asked.slice(place), ...asked].find((member) => result(member) === "unguessed");
    if (next) next.control.checked = true;
  }

  function tell() {
    told = true;
    const first = ["wrong", "right"].map((kind) => asked.find((member) => result(member) === kind)).find(Boolean);
    if (first) first.control.checked = true;
  }

  opening.addEventListener("change", draw);
  opening.addEventListener("click", ({ target, detail }) => {
    const asks = target.closest("button")?.dataset;
    if (!asks) return;
    // After a guess the ring moves on, so the second half of a double click would guess for someone unseen.
    if (asks.guess && detail !== 2) {
      guesses[picked().dataset.member] = asks.guess;
      moveOn();
    }
    if ("tell" in asks && !told) tell();
    if ("again" in asks) [guesses, told, asked[0].control.checked] = [{}, false, true];
    draw();
    keep();
    if ("again" in asks) asked[0].control.focus({ preventScroll: true });
  });
  (told ? tell : moveOn)();
  draw();
});
