// One match: starting it, typing its result, forfeits, and its games.

import { commandId, get } from "/static/api.js";
import { button, dialog, el } from "/static/dom.js";
import { stake, startFixture, startLabel } from "./next.js";
import { agree, badge, change, day, field, fixtureUrl, link, muted, organiser, plural, primary, reviewLink, row, select, sheetForm } from "./parts.js";

const OTHER = { home: "away", away: "home" };

export async function startAndGo(fixture) {
  if (await startFixture(fixture)) location.assign("/");
}

/** Returns { element, value() }: two scores, and the winner where the higher score did not win. */
export function scoreFields(names, scores = ["", ""], winner = "") {
  const inputs = scores.map((value) => el("input", { type: "number", inputmode: "numeric", min: 0, max: 9999, required: true, value: String(value) }));
  const byScore = scores[0] === scores[1] ? "draw" : scores[0] > scores[1] ? "home" : "away";
  const choice = select([["", "The higher score"], ["home", names[0]], ["away", names[1]], ["draw", "A draw"]], winner === byScore ? "" : winner);
  return {
    element: [el("div", { class: "scores" }, inputs.map((input, index) => field(names[index], input))), field("Winner", choice)],
    value: () => ({ scores: inputs.map((input) => Number(input.value)), winner: choice.value || null }),
  };
}

export function typeResult(fixture) {
  const fields = scoreFields([fixture.home.name, fixture.away.name]);
  const once = { id: commandId(), game_number: fixture.games.length + 1 };
  const title = fixture.best_of > 1 || fixture.games.length ? `Result of game ${once.game_number}` : "Result";
  const sheet = sheetForm(title, fields.element, "Save the result", () => change("POST", `${fixtureUrl(fixture)}/results`, { ...once, ...fields.value() }));
  sheet.querySelector("input").focus();
}

/** `game` has its scores and winner in the order of `names`, which is `swapped` from the order that it was typed in. */
export function correctTyped(game, names) {
  const url = `/api/results/${encodeURIComponent(game.id)}`;
  const fields = scoreFields(names, game.scores, game.winner);
  const save = () => {
    const { scores, winner } = fields.value();
    return change("PUT", url, game.swapped ? { scores: scores.reverse(), winner: OTHER[winner] || winner } : { scores, winner });
  };
  const remove = async () => {
    if (!(await agree("Delete this result?", "It leaves the standings and the ratings.", "Delete it"))) return;
    await change("DELETE", url);
    sheet.close();
  };
  const sheet = sheetForm("Correct a typed result", fields.element, "Save", save);
  sheet.querySelector("form").append(button("Delete the result", remove, { class: "danger" }));
  return sheet;
}

export async function openFixture(known) {
  const fixture = await get(fixtureUrl(known));
  const url = fixtureUrl(fixture);
  const names = [fixture.home.name, fixture.away.name];
  const closing = (label, act, attributes) =>
    button(label, async () => {
      await act();
      document.querySelectorAll("dialog.stale").forEach((stale) => stale.close());
    }, attributes);
  const forfeit = (label, by) => closing(label, () => change("PUT", `${url}/forfeit`, { by }));

  function gameLine(game, label) {
    const correct = game.typed ? closing("Correct", () => correctTyped(game, names), { class: "organiser" }) : link("Review", reviewLink(game.id));
    const discount = async () =>
      (await agree("Make it a friendly?", "It stays in the players’ records, but no longer counts for this match.", "Make it a friendly")) &&
      change("DELETE", `/api/results/${encodeURIComponent(game.id)}/fixture`);
    const about = [el("b", {}, `${label}: ${game.scores.join("–")}`), " ", el("small", {}, `${game.winner === "draw" ? "A draw" : `${names[Number(game.winner === "away")]} won`} · ${day(game.date)}`), " "];
    return row(el("span", { class: "grow" }, about, game.typed && badge("typed"), game.questions > 0 && badge(plural(game.questions, "open question"), "warn")), correct, !game.typed && closing("Don’t count", discount, { class: "quiet organiser" }));
  }

  const friendly = (game) => organiser(el("span", { class: "grow" }, `A friendly, ${day(game.date)}: ${game.text}`), closing("Count it", () => change("PUT", `${url}/games/${encodeURIComponent(game.id)}`)));
  const toPlay = [
    fixture.at_table
      ? link("Go to the table", "/")
      : organiser(
          primary(`${startLabel(fixture)} at this table`, () => startAndGo(fixture)),
          closing("Type a result", () => typeResult(fixture)),
          closing(fixture.elsewhere ? "Not at another table" : "Playing at another table", () => change("PUT", `${url}/elsewhere`, { elsewhere: !fixture.elsewhere })),
        ),
    fixture.friendlies.map(friendly),
    organiser(forfeit(`${names[0]} forfeits`, fixture.home.id), forfeit(`${names[1]} forfeits`, fixture.away.id), !fixture.knockout && forfeit("Both forfeit", "both")),
  ];
  const winner = [fixture.home, fixture.away].find(({ id }) => id === fixture.winner);
  const verdict = fixture.decision !== "open" && ` · ${winner ? `${winner.name} won` : "Nobody won"}${fixture.note ? ` (${fixture.note})` : ""}`;
  dialog(
    names.join(" v "),
    muted(stake(fixture), verdict),
    fixture.games.map((game, index) => gameLine(game, `Game ${index + 1}`)),
    fixture.surplus.map((game) => gameLine(game, "Played after it was decided")),
    fixture.decision === "open" ? toPlay : fixture.forfeit && organiser(forfeit("Take the forfeit back", null)),
  );
  document.querySelectorAll("dialog[open]").forEach((sheet) => sheet.classList.add("stale"));
}
