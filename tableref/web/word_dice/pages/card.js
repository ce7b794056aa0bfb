// The way in to teaching word dice, on the last step of setting up.

import { get, post } from "/static/api.js";
import { el, fill, reporting } from "/static/dom.js";

export function wordDiceCard(wizard) {
  const { game, camera } = wizard.setup.choices;
  if (game !== "pocket-afl" || !camera) return null;
  const card = el("section", { class: "card stack" });
  const onchange = async (event) => draw(await post("/word-dice/api/use", { used: event.target.checked }));

  function draw({ whole, used }) {
    const tick = el("input", { type: "checkbox", checked: used, onchange });
    fill(
      card,
      el("h2", {}, "Word dice"),
      whole.length
        ? el("label", { class: "field flag" }, el("span", {}, "Read the dice that you taught"), tick, el("small", {}, whole.join(", ")))
        : el("p", {}, "Dice with pips need nothing. If yours have words, show each face to the camera once."),
      el("div", { class: "row" }, el("a", { class: "button", href: "/word-dice/" }, "Teach dice, or print stickers")),
    );
  }

  reporting(async () => draw(await get("/word-dice/api/dice")))();
  return card;
}
