// The opening guess, and picking a square in the grid. Neither needs Python to answer.
(() => {
  function turnOver(opening) {
    const told = opening.toggleAttribute("data-told");
    const score = { right: 0, guessed: 0 };
    for (const card of opening.querySelectorAll("[data-truth]")) {
      const guess = card.querySelector("input:checked");
      card.dataset.result = !guess ? "unguessed" : guess.value === card.dataset.truth ? "right" : "wrong";
      score.guessed += Boolean(guess);
      score.right += card.dataset.result === "right";
      card.disabled = told;
      if (guess && !told) guess.checked = false;
    }
    const sentence = score.guessed ? opening.dataset.scored : opening.dataset.unscored;
    opening.querySelector(".outcome b").textContent = sentence.replace(/\{(\w+)\}/g, (_, key) => score[key]);
  }

  const pick = (square) => square && fwt.choose({ person: square.dataset.person });

  // `step` takes the number of squares in a row, and gives how many to move by.
  function move(step) {
    const squares = [...document.querySelectorAll(".pickable [data-person]")];
    // The choice runs ahead of the drawing when a key is held down.
    const current = squares.find((square) => square.dataset.person === fwt.choices.person) ?? document.querySelector(".pickable .picked");
    const across = getComputedStyle(current.parentElement).gridTemplateColumns.split(" ").length;
    pick(squares[Math.min(Math.max(squares.indexOf(current) + step(across), 0), squares.length - 1)]);
  }

  document.addEventListener("click", ({ target }) => {
    if (target.closest(".decide button")) turnOver(target.closest(".opening"));
    if (target.dataset.move) move(() => Number(target.dataset.move));
    pick(target.closest(".pickable [data-person]"));
  });

  const KEYS = { ArrowLeft: () => -1, ArrowRight: () => 1, ArrowUp: (row) => -row, ArrowDown: (row) => row, Home: () => -Infinity, End: () => Infinity };
  document.addEventListener("keydown", (event) => {
    if (!event.target.matches(".pickable") || !KEYS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(KEYS[event.key]);
  });
})();
