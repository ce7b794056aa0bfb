// The form for a competition's rules.

import { el, fill } from "/static/dom.js";
import { form } from "/static/forms.js";
import { field, select } from "./parts.js";

const ALL_PLAY_ALL = ["round-robin", "groups", "league"];
const WITH_FINALS = ["round-robin", "league", "swiss"];
const TIE_BREAK_STEPS = 4;
const LENGTHS = [1, 2, 3, 5, 7, 9].map((games) => [games, games === 1 ? "One game" : `Best of ${games}`]);
const numbers = (values, none) => values.map((value) => [value, value === 0 ? none : String(value)]);
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Returns { element, value() }. `rules` has at least the game and the format; `onchange` hears of any change. */
export function rulesForm(choices, rules, onchange = () => {}) {
  const { format } = rules;
  const game = choices.games.find(({ name }) => name === rules.game);
  const inputs = {};

  function choose(key, label, offered, usual) {
    const now = rules[key] == null ? usual : rules[key];
    inputs[key] = select(offered.some(([value]) => value === now) ? offered : [...offered, [now, String(now)]], now, { name: key });
    return field(label, inputs[key]);
  }

  const main = [
    choose("best_of", "A match is", LENGTHS, 1),
    ALL_PLAY_ALL.includes(format) && choose("legs", "Each pair meets", [[1, "Once"], [2, "Twice"], [3, "3 times"], [4, "4 times"]], format === "league" ? 2 : 1),
    format === "swiss" && choose("rounds", "Rounds", numbers([0, 2, 3, 4, 5, 6, 7, 8, 9], "Enough to find a winner"), 0),
    WITH_FINALS.includes(format) && choose("finalists", "Then", [[0, "The table decides"], [2, "A final"], [4, "Semi-finals"], [8, "Quarter-finals"]], 0),
    format === "groups" && [choose("groups", "Groups", numbers([2, 3, 4, 6, 8]), 2), choose("advance", "Through from each", numbers([1, 2, 3, 4]), 2)],
    format === "winner-stays-on" && choose("most_in_a_row", "Most matches in a row", numbers([0, 2, 3, 4, 5], "No limit"), 0),
    format === "league" && choose("matches_an_evening", "Matches each, an evening", numbers([0, 1, 2, 3, 4, 5, 6], "No limit"), 0),
    choose("handicap", "Handicaps", [["", "None"], ...game.handicaps.map(({ key, label }) => [key, label])], ""),
  ];
  const points = numbers([0, 1, 2, 3, 4, 5], "0");
  const stated = rules.tie_breaks || choices.formats.find(({ key }) => key === format).tie_breaks;
  const offered = [["", "–"], ...choices.tie_breaks.map(({ key, label }) => [key, sentence(label)])];
  const tieBreaks = Array.from({ length: Math.max(TIE_BREAK_STEPS, stated.length) }, (_, step) => select(offered, stated[step] || ""));
  const finer = format !== "knockout" && [
    (format === "groups" || WITH_FINALS.includes(format)) && choose("knockout_best_of", "In the knockout, a match is", [["", "The same"], ...LENGTHS], ""),
    ALL_PLAY_ALL.includes(format) && choose("withdrawals", "One who withdraws", [["forfeit", "Forfeits the rest"], ["strike-out", "Is struck out, if under half is played"]], "forfeit"),
    choose("win_points", "Points for a win", points, 2),
    choose("draw_points", "Points for a draw", points, 1),
    choose("loss_points", "Points for a loss", points, 0),
    tieBreaks.map((input, step) => field(`Tie-break ${step + 1}`, input)),
  ];
  const options = form(game.options, rules.options || {});
  const folded = (title, content) => el("details", {}, el("summary", {}, title), content);
  const element = el("div", { class: "stack", onchange });
  fill(element, el("div", { class: "fields" }, main), finer && folded("Points and tie-breaks", el("div", { class: "fields" }, finer)), game.options.length > 0 && folded(`${game.title}’s options`, options.element));

  function value() {
    const read = ([key, { value: text }]) => [key, text === "" ? null : /^\d+$/.test(text) ? Number(text) : text];
    const chosen = finer ? { tie_breaks: tieBreaks.map((input) => input.value).filter(Boolean) } : {};
    return { ...Object.fromEntries(Object.entries(inputs).map(read)), ...chosen, options: options.changes() };
  }

  return { element, value, handicap: () => game.handicaps.find(({ key }) => key === inputs.handicap.value) };
}
