// Making a competition: the format, who is in, and the rules.

import { commandId, get } from "/static/api.js";
import { button, el, fill } from "/static/dom.js";
import { entrantPicker, handicapInput } from "./entrants.js";
import { card, change, day, field, muted, name, plural, row, select } from "./parts.js";
import { activePlayers } from "./picker.js";
import { rulesForm } from "./rules.js";

const SEEDINGS = [["as-listed", "In the order tapped"], ["rating", "By rating"], ["random", "At random"]];

function shuffled(items) {
  return items.map((item) => [Math.random(), item]).sort(([one], [other]) => one - other).map(([, item]) => item);
}

export async function newCompetitionPage() {
  const [choices, players] = await Promise.all([get("/api/club/choices"), activePlayers()]);
  const id = commandId();
  const [tiles, rulesPart, handicapPart, count] = ["tiles", "", "stack", "muted grow"].map((style) => el("div", { class: style }));
  const game = select(choices.games.map((one) => [one.name, one.title]), choices.table.game, { onchange: showRules });
  const sides = select([[1, "Singles"], [2, "Doubles"]], 1, { onchange: () => (picker.redraw(), showEntrants()) });
  const seeding = select(SEEDINGS, "as-listed");
  const title = el("input", { maxlength: 60, autocomplete: "off" });
  const picker = entrantPicker(players, () => sides.value === "2", showEntrants);
  const handicaps = new Map();
  let format = choices.formats[1];
  let rules;

  function showRules() {
    const tile = (one) => button([el("b", {}, one.title), el("small", {}, one.help)], () => ((format = one), showRules()), { "aria-pressed": String(one === format) });
    const options = game.value === choices.table.game ? choices.table.options : {};
    rules = rulesForm(choices, { game: game.value, format: format.key, options }, showEntrants);
    title.placeholder = `${format.title}, ${day(new Date().toISOString())}`;
    fill(tiles, choices.formats.map(tile));
    fill(rulesPart, rules.element);
    showEntrants();
  }

  function showEntrants() {
    const entrants = picker.entrants();
    const kind = rules.handicap();
    const line = (people) => {
      if (!handicaps.has(people[0].id)) handicaps.set(people[0].id, handicapInput(0));
      return el("label", { class: "row" }, handicaps.get(people[0].id), name(people.map((one) => one.name).join(" & ")));
    };
    fill(count, sides.value === "2" ? `${plural(entrants.length, "pair")}. Tap partners one after the other.` : `${plural(entrants.length, "player")}. Others can join later.`);
    fill(handicapPart, kind && entrants.length > 0 && [el("h3", {}, kind.label), muted(kind.help), el("div", { class: "fields" }, entrants.map(line))]);
  }

  async function onsubmit(event) {
    event.preventDefault();
    const entrants = picker.entrants().map((people) => ({ players: people.map((one) => one.id), handicap: rules.handicap() ? Number(handicaps.get(people[0].id).value) : 0 }));
    await change("POST", "/api/competitions", {
      id,
      name: title.value.trim() || title.placeholder,
      rules: { ...rules.value(), game: game.value, format: format.key, doubles: sides.value === "2" },
      entrants: seeding.value === "random" ? shuffled(entrants) : entrants,
      seeding: seeding.value === "rating" ? "rating" : "as-listed",
    });
    location.replace("#/");
  }

  showRules();
  return el(
    "form",
    { class: "stack narrow", onsubmit },
    el("h1", {}, "A new competition"),
    card("1. What is played", el("div", { class: "fields" }, field("Game", game), field("Sides", sides)), tiles),
    card("2. Who is in", picker.element, row(count, button("Everyone", picker.everyone)), field("Seeding", seeding)),
    card("3. The rules", rulesPart, handicapPart, field("Name", title)),
    el("button", { class: "primary large" }, "Make the draw"),
  );
}
