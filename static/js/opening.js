// The opening guess, which needs no Python to answer.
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

  document.addEventListener("click", ({ target }) => target.closest(".decide button") && turnOver(target.closest(".opening")));
})();
