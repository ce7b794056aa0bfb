// The roster, picked from with a tap.

import { get } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";
import { addStyles, change, name } from "./parts.js";

const SEARCH_FROM = 24;

export const activePlayers = async () => (await get("/api/players")).players.filter((player) => !player.retired);

/** Returns { element, redraw() }. `mark(player)` is false, true, or a note to show on a chosen chip. */
export function chips(players, mark, onpick, onnew) {
  const list = el("div", { class: "chips" });
  const search = el("input", { class: "grow", maxlength: 60, placeholder: onnew ? "Find or add a name" : "Find a name", "aria-label": onnew ? "Find or add a name" : "Find a name", autocomplete: "off", oninput: redraw, onkeydown });

  function chip(player) {
    const marked = mark(player);
    const pick = async () => {
      await onpick(player);
      search.value = "";
      redraw();
    };
    return button([typeof marked === "string" && el("i", { "aria-hidden": "true" }, marked), name(player.name)], pick, { "aria-pressed": String(Boolean(marked)) });
  }

  function redraw() {
    const typed = search.value.trim().toLowerCase();
    fill(list, players.filter((player) => player.name.toLowerCase().includes(typed)).map(chip));
  }

  async function add() {
    if (!search.value.trim()) return search.focus();
    const [player] = (await change("POST", "/api/players", { names: [search.value] })).players;
    if (!players.some(({ id }) => id === player.id)) players.push(player);
    search.value = "";
    if (!mark(player)) await onnew(player);
    return redraw();
  }

  function onkeydown(event) {
    if (event.key !== "Enter") return null;
    event.preventDefault();
    return onnew && add();
  }

  redraw();
  const bar = (onnew || players.length >= SEARCH_FROM) && el("div", { class: "row" }, search, onnew && button("Add", add));
  return { element: el("div", { class: "stack" }, bar, list), redraw };
}

/** Returns chips to put under a form of names. A tap fills the field last touched, or else the first empty one. */
export function rosterPicker(fields) {
  addStyles();
  const element = el("div", { class: "roster-picker" });
  const inputs = () => [...fields.querySelectorAll("input")];
  let touched = null;
  let turn = 0;

  function put(input, text) {
    input.value = text;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function pick(player) {
    const seated = inputs().find((input) => input.value.trim() === player.name);
    const free = inputs().includes(touched) ? touched : inputs().find((input) => !input.value.trim());
    if (seated) put(seated, "");
    else put(free || inputs()[turn++ % inputs().length], player.name);
    touched = null;
  }

  reporting(async () => {
    const players = await activePlayers();
    if (!players.length) return;
    const picker = chips(players, (player) => inputs().some((input) => input.value.trim() === player.name), pick);
    fields.addEventListener("input", picker.redraw);
    fields.addEventListener("pointerdown", (event) => (touched = event.target));
    fill(element, picker.element);
  })();
  return element;
}
