// The roster, the names of past games that are nobody's yet, and the ratings.

import { commandId, get, ApiError } from "/static/api.js";
import { button, dialog, el, fill } from "/static/dom.js";
import { entrantPicker } from "./entrants.js";
import { scoreFields } from "./fixture.js";
import { openImport } from "./import.js";
import { badge, card, change, field, muted, name, organiser, plural, row, select, sheetForm, signed, table } from "./parts.js";
import { activePlayers, chips } from "./picker.js";

// These outlast a redrawing of the page, and so does whatever is being typed.
const newName = el("input", { class: "grow", maxlength: 60, required: true, placeholder: "A new player’s name", "aria-label": "A new player’s name", autocomplete: "off" });
const addForm = el("form", { class: "row organiser", onsubmit: addPlayer }, newName, el("button", { class: "primary" }, "Add"));

async function addPlayer(event) {
  event.preventDefault();
  const typed = newName.value;
  await change("POST", "/api/players", { names: [typed] });
  if (newName.value === typed) newName.value = "";
}

/** Resolves when `onpick` has dealt with the player who was tapped. */
export async function pickPlayer(title, help, onpick, except = null) {
  const players = (await get("/api/players")).players.filter(({ id }) => id !== except);
  const sheet = dialog(title, muted(help), chips(players, () => false, async (player) => (await onpick(player), sheet.close())).element);
}

function unmatchedCard({ names, total }) {
  const confirm = (player, other) => change("POST", `/api/players/${player.id}/names`, { name: other });
  const line = (one) =>
    row(
      el("span", { class: "grow who" }, el("b", {}, name(one.name)), " ", el("small", {}, plural(one.games, "game"))),
      one.like.map((player) => button(["Is ", name(player.name)], () => confirm(player, one.name), { class: "primary" })),
      button("New player", () => change("POST", "/api/players", { names: [one.name] })),
      button("Someone else", () => pickPlayer(`Who is ${one.name}?`, "Their games go to the player that you tap.", (player) => confirm(player, one.name)), { class: "quiet" }),
    );
  const plain = unlikeAnyOther(names);
  const addPlain = button(`Add the ${plain.length} that are like no other`, () => change("POST", "/api/players", { names: plain }));
  const help = muted(`${plural(total, "name")} in past games ${total === 1 ? "is" : "are"} not on the roster. Say who they are, and their games count.`);
  return total > 0 && el("section", { class: "card stack organiser unmatched" }, el("h2", {}, "Names from past games"), help, plain.length > 1 && row(addPlain), names.map(line));
}

const unlikeAnyOther = (names) => names.filter((one) => !one.like.length && !one.variant).map((one) => one.name);

function ratingsCard({ game, title, players }) {
  const line = (player, index) => [
    el("a", { href: `#/players/${player.id}/${game}` }, el("small", {}, player.provisional ? "– " : `${index + 1} `), name(player.name)),
    player.games,
    el("small", {}, signed(player.change)),
    el("b", {}, `${player.rating}${player.provisional ? "?" : ""}`),
  ];
  const unsettled = players.some(({ provisional }) => provisional) && muted("A rating with a question mark rests on fewer than five games.");
  return card(`${title} ratings`, table(["Player", "Games", "Last", "Rating"], players.map(line)), unsettled);
}

async function typeFriendly() {
  const [choices, players] = await Promise.all([get("/api/club/choices"), activePlayers()]);
  const game = select(choices.games.map((one) => [one.name, one.title]), choices.table.game);
  const scores = el("div", { class: "stack" });
  const id = commandId();
  let sides = null;
  let fields;
  const picker = entrantPicker(players, () => false, () => {
    const people = picker.entrants().flat();
    sides = [2, 4].includes(people.length) ? [people.slice(0, people.length / 2), people.slice(people.length / 2)] : null;
    fields = sides && scoreFields(sides.map((side) => side.map((one) => one.name).join(" & ")));
    fill(scores, fields && fields.element);
  });
  const save = () => {
    if (!sides) throw new ApiError("Tap two players, or four for doubles.", 400);
    return change("POST", "/api/results", { id, game: game.value, players: sides.map((side) => side.map((one) => one.id)), ...fields.value() });
  };
  sheetForm("A friendly at another table", [field("Game", game), muted("Tap two players, or four with partners first and second."), picker.element, scores], "Save the result", save);
}

export async function playersPage() {
  const [{ players }, unmatched, { ratings }] = await Promise.all(["/api/players", "/api/players/unmatched", "/api/ratings"].map((url) => get(url)));
  const chip = (player) => el("a", { class: "button", href: `#/players/${player.id}` }, name(player.name), player.retired && badge("retired"));
  const roster = card(
    `The roster: ${plural(players.filter(({ retired }) => !retired).length, "player")}`,
    addForm,
    el("div", { class: "chips" }, [false, true].map((retired) => players.filter((player) => player.retired === retired).map(chip))),
    organiser(button("Paste or import a list", openImport), players.length > 1 && button("Type a friendly’s result", typeFriendly)),
  );
  return [el("h1", {}, "Players"), el("div", { class: "columns" }, el("div", { class: "stack" }, roster, unmatchedCard(unmatched)), el("div", { class: "stack" }, ratings.map(ratingsCard)))];
}
