// A competition's standings, bracket and lists of matches.

import { get } from "/static/api.js";
import { button, dialog, el, fill } from "/static/dom.js";
import { openFixture } from "./fixture.js";
import { badge, card, link, muted, name, query, row, signed } from "./parts.js";

const MATCHES_SHOWN = 8;
const PRESENCES = { away: "away", withdrawn: "withdrawn" };

export function matchRow(fixture) {
  const side = (entrant, place) => el("span", { class: `${place}${entrant && entrant.id === fixture.winner ? " won" : ""}` }, entrant ? name(entrant.name) : "bye");
  const doubt = fixture.games.some((game) => game.questions) && badge("open question", "warn");
  const state = fixture.at_table ? badge("playing", "good") : fixture.elsewhere ? badge("other table", "good") : fixture.unfinished ? badge("unfinished", "warn") : fixture.away && fixture.note && badge(fixture.note);
  const middle = fixture.score ? fixture.score.join("–") : fixture.decision === "open" ? "v" : "–";
  const content = [el("small", {}, fixture.label, " ", state, " ", doubt), side(fixture.home, "home"), el("b", {}, middle), side(fixture.away, "away")];
  return button(content, () => openFixture(fixture), { class: "match", disabled: !fixture.away, "data-match": fixture.away && `${fixture.home.name} v ${fixture.away.name}` });
}

/** A hundred at a time. */
async function allMatches(id, filter) {
  const list = el("div", { class: "matches" });
  async function more(skip) {
    const { fixtures, total } = await get(`/api/competitions/${id}/fixtures?${query({ ...filter, skip })}`);
    const next = button("More", () => (next.remove(), more(skip + fixtures.length)));
    fill(list, [...list.children], fixtures.map(matchRow), skip + fixtures.length < total && next, total === 0 && muted("None."));
  }
  await more(0);
  return list;
}

export async function matchesCard(id, title, decided) {
  const { fixtures, total } = await get(`/api/competitions/${id}/fixtures?decided=${decided}`);
  const all = async () => dialog(title, await allMatches(id, { decided }));
  return total > 0 && card(title, el("div", { class: "matches" }, fixtures.slice(0, MATCHES_SHOWN).map(matchRow)), total > MATCHES_SHOWN && button(`All ${total}`, all));
}

async function openStanding(competition, standing) {
  const { players } = competition.entrants.find(({ id }) => id === standing.id);
  const [results, due] = await Promise.all([true, false].map((decided) => allMatches(competition.id, { decided, entrant: standing.id })));
  const values = Object.entries(standing.tie_breaks).map(([label, value]) => `${label} ${value}`);
  const pages = players.map((player, index) => link(players.length > 1 ? `Player ${index + 1}’s page` : "Player’s page", `#/players/${player}/${competition.game}`));
  const placed = standing.placed_by && muted(`Level on points, and placed by ${standing.placed_by}. ${values.length ? `Compared: ${values.join("; ")}.` : ""}`);
  dialog(standing.name, placed, el("h3", {}, "Results"), results, el("h3", {}, "To play"), due, row(pages));
}

export function standingsCard(competition, { title, through, rows }) {
  const draws = rows.some(({ drawn }) => drawn);
  const columns = [["P", "Played", "played"], ["W", "Won", "won"], draws && ["D", "Drawn", "drawn"], ["L", "Lost", "lost"]].filter(Boolean);
  const points = competition.format !== "knockout";
  const line = (standing) =>
    el(
      "tr",
      { class: `${standing.place <= through ? "through " : ""}${standing.presence}` },
      el("td", { class: "place" }, standing.place),
      el("th", { scope: "row" }, button(name(standing.name), () => openStanding(competition, standing), { class: "plain" }), " ", PRESENCES[standing.presence] && badge(PRESENCES[standing.presence])),
      columns.map(([, , key]) => el("td", {}, standing[key])),
      el("td", {}, signed(standing.scored - standing.conceded)),
      points && el("td", { class: "points", title: standing.placed_by && `Placed by ${standing.placed_by}` }, standing.points),
    );
  const heading = ([short, long]) => el("th", { scope: "col" }, el("abbr", { title: long }, short));
  const headings = el("tr", {}, el("td"), el("th", { scope: "col", class: "who" }, "Player"), [...columns, ["+/−", "Score difference"], points && ["Pts", "Points"]].filter(Boolean).map(heading));
  return card(title || "Standings", el("table", { class: "standings", "aria-label": title || "Standings" }, el("thead", {}, headings), el("tbody", {}, rows.map(line))));
}

export function bracketCard(rounds) {
  const line = (match, entrant, index) =>
    el("span", { class: entrant && entrant.id === match.winner ? "won" : "" }, entrant ? name(entrant.name) : el("small", {}, match.id ? "bye" : "…"), el("b", {}, match.score ? match.score[index] : ""));
  const box = (match) => button([line(match, match.home, 0), line(match, match.away, 1)], () => openFixture(match), { disabled: !(match.id && match.away), class: match.at_table && "playing" });
  const column = ({ title, matches }) => el("div", {}, el("h3", {}, title), el("div", {}, matches.map(box)));
  return rounds.length > 0 && card("Knockout", el("div", { class: "bracket" }, rounds.map(column)));
}
