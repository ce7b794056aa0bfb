// A player's page. Every figure on it leads to the games, and the calls, that made it.

import { get } from "/static/api.js";
import { button, dialog, el, fill, minutes } from "/static/dom.js";
import { boardMap, lineChart } from "./charts.js";
import { correctTyped } from "./fixture.js";
import { agree, badge, card, change, day, field, link, muted, name, organiser, plural, query, reviewLink, row, sheetForm, signed, table } from "./parts.js";
import { pickPlayer } from "./players.js";
import { progressCard } from "./practice.js";

const OUTCOMES = { won: ["W", "good", "home"], tied: ["D", "", "draw"], lost: ["L", "bad", "away"] };
const OPPONENTS_SHOWN = 12;

const shown = (value, percent) => (value === null ? "–" : percent ? `${Math.round(value)}%` : String(value));
const opponents = (game) => game.opponents.join(" & ") || "an unnamed side";
const gameText = (game) => `${game.scores.join("–")} v ${opponents(game)}, ${day(game.date)}`;

function gameLine(player, game, figure) {
  const [letter, tone, winner] = OUTCOMES[game.outcome];
  const calls = el("div", { class: "calls" });
  async function showCalls() {
    const found = await get(`/api/players/${player.id}/games/${encodeURIComponent(game.id)}/calls?stat=${figure.key}`);
    const line = (call) => el("a", { href: reviewLink(game.id, call.id) }, el("small", {}, minutes(call.t)), name(call.text), el("b", {}, signed(call.by)));
    fill(calls, found.calls ? found.calls.map(line) : muted("This game is too long to trace. Open its review."), found.calls && !found.calls.length && muted("No call added to it."));
  }
  const correct = () => correctTyped({ ...game, winner }, [[player.name, ...game.partners].join(" & "), opponents(game)]).addEventListener("close", () => calls.closest("dialog").close());
  const notes = [day(game.date), game.competition, game.partners.length && `with ${game.partners.join(" & ")}`, game.typed && "typed", game.handicapped && "handicap"].filter(Boolean);
  return el(
    "div",
    { class: "game" },
    row(
      el("span", { class: `letter ${tone}` }, letter),
      el("span", { class: "grow" }, el("b", {}, game.scores.join("–")), " v ", name(opponents(game)), " ", game.questions > 0 && badge("open question", "warn"), el("br"), el("small", {}, notes.join(" · "))),
      figure && button(`${shown(game.value, figure.percent)}: the calls`, showCalls),
      game.typed ? button("Correct", correct, { class: "organiser" }) : link("Review", reviewLink(game.id)),
    ),
    calls,
  );
}

async function openGames(player, title, filter, figure) {
  const list = el("div", { class: "stack" });
  async function more(skip) {
    const { games, total } = await get(`/api/players/${player.id}/games?${query({ game: player.record.game, stat: figure && figure.key, ...filter, skip })}`);
    const older = button("Older games", () => (older.remove(), more(skip + games.length)));
    fill(list, [...list.children], games.map((game) => gameLine(player, game, figure)), skip + games.length < total && older, total === 0 && muted("No games."));
  }
  await more(0);
  dialog(title, list);
}

const tile = (value, label, onclick) => button([el("b", {}, value), el("small", {}, label)], onclick);

function overview(player) {
  const { record } = player;
  const { rating } = record;
  const games = (title, filter) => () => openGames(player, title, filter);
  const openGame = (game) => dialog(gameText(game), gameLine(player, game));
  const letter = (game) => button(OUTCOMES[game.outcome][0], () => openGame(game), { class: `letter ${OUTCOMES[game.outcome][1]}`, "aria-label": `${game.outcome} ${gameText(game)}` });
  const points = record.ratings.map(({ rating: value, game }) => ({ value, text: `${value} after ${gameText(game)}`, href: !game.typed && reviewLink(game.id) }));
  return card(
    record.title,
    el(
      "div",
      { class: "figures" },
      rating && tile(`${rating.rating}${rating.provisional ? "?" : ""}`, `Rating ± ${rating.deviation}${rating.rank ? ` · no. ${rating.rank}` : ""}`, games("All games", {})),
      tile(String(record.played), "Played", games("All games", {})),
      tile(String(record.won), "Won", games("Wins", { outcome: "won" })),
      record.tied > 0 && tile(String(record.tied), "Drawn", games("Draws", { outcome: "tied" })),
      tile(String(record.lost), "Lost", games("Losses", { outcome: "lost" })),
    ),
    el("h3", {}, "Form, the latest last"),
    el("div", { class: "chips" }, record.form.map(letter)),
    points.length > 1 && [el("h3", {}, "Rating, game by game"), lineChart("Rating", points)],
  );
}

function recordsCard(player, title, records, key) {
  const line = (other) => [button(name(other.name), () => openGames(player, `${title}: ${other.name}`, { [key]: other.id }), { class: "plain" }), other.won, other.tied, other.lost];
  const some = (rows) => table(["Player", "Won", "Drawn", "Lost"], rows.map(line));
  return records.length > 0 && card(title, some(records.slice(0, OPPONENTS_SHOWN)), records.length > OPPONENTS_SHOWN && button(`All ${records.length}`, () => dialog(title, some(records))));
}

function bestsCard(player) {
  const open = (best) => () => dialog(best.label, gameLine(player, best.game, best.stat && { key: best.stat, percent: best.percent }));
  return player.record.bests.length > 0 && card("Personal bests", el("div", { class: "figures" }, player.record.bests.map((best) => tile(shown(best.value, best.percent), best.label, open(best)))));
}

function figuresCard(player) {
  const tiles = player.record.figures.map((figure) => tile(shown(figure.value, figure.percent), figure.label, () => openGames(player, figure.label, {}, figure)));
  return tiles.length > 0 && card("In all games", el("div", { class: "figures" }, tiles));
}

function mapCard({ title, outline, landings }) {
  const marks = landings.map((one) => ({ ...one, href: reviewLink(one.game, one.call) }));
  return card(title, boardMap(title, outline, marks, [], true), muted(`The latest ${plural(marks.length, "play")}, turned to be from one side. Green went well and red badly. Tap one to see its call.`));
}

function openEditing(player) {
  const url = `/api/players/${player.id}`;
  const input = el("input", { value: player.name, maxlength: 60, required: true });
  const item = (label, act, style) => button(label, () => (sheet.close(), act()), { class: style });
  const leave = (hash) => location.replace(hash);
  const mergeInto = async (other) => {
    if (!(await agree(`Merge ${player.name} into ${other.name}?`, `All their games and practice become ${other.name}’s. It can be undone on that page.`, "Merge"))) return;
    await change("POST", `${url}/merge`, { into: other.id });
    leave(`#/players/${other.id}`);
  };
  const sheet = sheetForm("Edit the player", field("Name", input, "Their games stay theirs."), "Rename", () => change("PATCH", url, { name: input.value }));
  const more = [
    player.other_names.map((other) => row(el("span", { class: "grow" }, "Also known as ", name(other)), item("Not them", () => change("DELETE", `${url}/names?${query({ name: other })}`)))),
    player.merged.map((other) => row(el("span", { class: "grow" }, "Merged with ", name(other.name)), item("Undo the merge", () => change("DELETE", `/api/players/${other.id}/merge`)))),
    row(
      item("Merge into…", () => pickPlayer("The same person as", "Tap the entry to keep.", mergeInto, player.id)),
      item(player.retired ? "Bring back" : "Retire", () => change("PATCH", url, { retired: !player.retired })),
      !player.games.length && item("Delete", () => change("DELETE", url).then(() => leave("#/players")), "danger"),
    ),
  ];
  sheet.querySelector("form").after(el("div", { class: "stack" }, more));
}

export async function playerPage(id, game) {
  const [player, { drills }] = await Promise.all([get(`/api/players/${id}?${query({ game })}`), get(`/api/players/${id}/practice`)]);
  const { record } = player;
  const tab = (one) => link(one.title, `#/players/${player.id}/${one.game}`, { "aria-current": record.game === one.game && "page" });
  const left = record ? [overview(player), bestsCard(player), recordsCard(player, "Head to head", record.head_to_head, "against"), recordsCard(player, "With partners", record.partners, "beside")] : muted("No finished game yet.");
  return [
    el("div", { class: "heading" }, el("h1", {}, name(player.name), " ", player.retired && badge("retired")), row(player.games.length > 1 && player.games.map(tab), organiser(button("Edit", () => openEditing(player))))),
    el("div", { class: "columns" }, el("div", { class: "stack" }, left, drills.map(progressCard)), el("div", { class: "stack" }, record && [record.maps.map(mapCard), figuresCard(player)])),
  ];
}
