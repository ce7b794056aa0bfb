// A competition's page, which is also the evening's screen, and the list of them all.

import { get } from "/static/api.js";
import { button, dialog, el } from "/static/dom.js";
import { addEntrants, openEntrants, takeAttendance } from "./entrants.js";
import { openFixture, startAndGo, typeResult } from "./fixture.js";
import { friendlyOffer, pair, stake, startLabel } from "./next.js";
import { agree, badge, card, change, day, field, link, muted, name, organiser, plural, primary, row, sheetForm, versus } from "./parts.js";
import { rulesForm } from "./rules.js";
import { bracketCard, matchesCard, matchRow, standingsCard } from "./tables.js";

const LARGE_PRINT_ROWS = 8;

const newCompetition = () => el("a", { class: "button primary organiser", href: "#/competitions/new" }, "New competition");
const about = (competition) => `${competition.title} · ${competition.format_title}`;

export async function tonightPage() {
  const { competition } = await get("/api/club/next");
  if (competition) return competitionPage(competition.id);
  const [{ players }, { total }] = await Promise.all([get("/api/players"), get("/api/players/unmatched")]);
  const roster = players.length ? `The roster has ${plural(players.length, "player")}.` : "Put your players on the roster, or add them as you make the draw.";
  return el(
    "div",
    { class: "stack narrow" },
    el("h1", {}, "Club night"),
    card("Nothing is running", el("p", {}, "Make a competition, and the table calls who is next, starts each game with one tap and keeps the standings."), muted(roster), row(newCompetition(), link("Players", "#/players"))),
    total > 0 && el("p", { class: "notice warn organiser" }, `${plural(total, "name")} in past games can be matched to players. `, el("a", { href: "#/players" }, "Match them")),
  );
}

export async function competitionsPage() {
  const { competitions } = await get("/api/competitions");
  const state = (one) => (one.disputed ? badge("needs a decision", "bad") : one.champion ? badge(["Won by ", name(one.champion)], "good") : one.finished ? badge("closed") : badge(one.to_play ? `${one.to_play} to play` : "open", "warn"));
  const line = (one) => el("a", { class: "card row listed", href: `#/competitions/${one.id}` }, el("span", { class: "grow" }, el("h2", {}, name(one.name)), el("small", {}, `${about(one)} · ${day(one.date)}`)), state(one));
  return el("div", { class: "stack narrow" }, row(el("h1", { class: "grow" }, "Competitions"), newCompetition()), competitions.map(line), !competitions.length && muted("There has been none yet."));
}

export async function competitionPage(id) {
  const [competition, due, results] = await Promise.all([get(`/api/competitions/${id}`), matchesCard(id, "To play", false), matchesCard(id, "Results", true)]);
  const { closed, format, tables, bracket } = competition;
  const standings = tables.filter(({ rows }) => rows.length).map((table) => standingsCard(competition, table));
  const tools = organiser(
    !closed && [button(format === "winner-stays-on" ? "Join the queue" : "Late arrival", () => addEntrants(competition)), button("Who is here", () => takeAttendance(competition))],
    button("Entrants", () => openEntrants(competition)),
    button("Manage", () => openManagement(competition)),
  );
  const doubts = competition.in_doubt.length > 0 && card("These may yet change", muted("Each has a question that nobody has answered. Open it, and review the game."), el("div", { class: "matches" }, competition.in_doubt.map(matchRow)));
  tools.classList.add("tools");
  return [
    el("div", { class: "heading" }, el("div", {}, el("h1", {}, name(competition.name)), muted(about(competition))), tools),
    competition.dispute && disputeCard(competition),
    el(
      "div",
      { class: "evening" },
      el("div", { class: "stack" }, callCard(competition), bracketCard(bracket)),
      el("div", { class: `stack tables${competition.entrants.length <= LARGE_PRINT_ROWS ? " short" : ""}` }, standings, doubts, muted(competition.stated.join(" "))),
      el("div", { class: "lists" }, !closed && format !== "winner-stays-on" && due, results),
    ),
  ];
}

function callCard(competition) {
  const { playing, next, then, elsewhere, queue, waiting, friendly } = competition.call;
  const billing = (heading, fixture, style) => el("div", {}, el("h3", {}, `${heading} · ${stake(fixture)}`), el("p", { class: style }, pair(fixture)));
  const list = (heading, items) => items.length > 0 && el("div", {}, el("h3", {}, heading), el("ol", { class: "then" }, items.map((item) => el("li", {}, item))));
  if (competition.dispute && !playing && !next) return null;
  const keys = next && organiser(
    button(startLabel(next), () => startAndGo(next), { class: playing ? "" : "primary large grow" }),
    button("Type a result", () => typeResult(next)),
    button("More", () => openFixture(next), { "aria-label": "More about this match" }),
  );
  return el(
    "section",
    { class: "card stack calling", "aria-label": "Who is next" },
    competition.finished && !competition.champion && !competition.closed && el("p", { class: "called" }, "All played."),
    competition.champion && el("div", {}, el("h3", {}, "Winner"), el("p", { class: "billed champion" }, name(competition.champion))),
    competition.format === "league" && !competition.finished && !competition.call.played_tonight && !playing && organiser(el("span", { class: "grow" }, "Only those who are here are called."), button("Say who is here", () => takeAttendance(competition))),
    playing && [billing("Now playing", playing, "billed"), row(link("See the table", "/"))],
    next && [billing("Next", next, playing ? "called" : "billed"), keys],
    waiting && el("p", { class: "called" }, waiting),
    competition.closed && muted("This competition is closed."),
    competition.finished && !competition.closed && organiser(newCompetition(), button("Close it", () => change("PATCH", `/api/competitions/${competition.id}`, { closed: true }))),
    friendly && friendlyOffer(competition, friendly),
    list("Then", then.map(pair)),
    list("The queue", queue.map(name)),
    elsewhere.length > 0 && el("div", { class: "matches" }, el("h3", {}, "At other tables"), elsewhere.map(matchRow)),
  );
}

function disputeCard({ id, dispute }) {
  const decide = (decision) => () => change("POST", `/api/competitions/${id}/dispute`, { key: dispute.key, decision });
  const list = (heading, matches) => el("div", {}, el("h3", {}, heading), matches.map(({ label, names }) => el("p", {}, `${label}: `, versus(...names))));
  return el(
    "section",
    { class: "card stack dispute", role: "alert" },
    el("h2", {}, "A correction changes the knockout"),
    el("div", { class: "fields" }, list("As it was played", dispute.played), dispute.instead.length > 0 && list("As the results now stand", dispute.instead)),
    muted("Either way the corrected result counts, and every game stays in the players’ records and ratings."),
    organiser(primary("Let it stand", decide("keep")), button("Play it again", decide("replay"))),
  );
}

async function editRules(competition) {
  const rules = rulesForm(await get("/api/club/choices"), competition.rules);
  const title = el("input", { value: competition.name, maxlength: 60, required: true });
  const save = () => change("PATCH", `/api/competitions/${competition.id}`, { name: title.value, rules: rules.value() });
  sheetForm("Name and rules", [field("Name", title), rules.element], "Save", save);
}

function openManagement(competition) {
  const url = `/api/competitions/${competition.id}`;
  const item = (label, act, style) => button(label, () => (sheet.close(), act()), { class: style });
  const remove = async () => {
    if (!(await agree(`Delete ${competition.name}?`, "Its standings and fixtures go for good. Its games stay in the players’ records.", "Delete it"))) return;
    await change("DELETE", url);
    location.assign("#/competitions");
  };
  const sheet = dialog(
    competition.name,
    el("h3", {}, "Export"),
    row(link("Print", `${url}/print.html`, { target: "_blank" }), link("Standings, CSV", `${url}/standings.csv`), link("Results, CSV", `${url}/results.csv`)),
    el("h3", {}, "Change"),
    row(
      item("Name and rules", () => editRules(competition)),
      !competition.closed && item("Put on the screens", () => change("PATCH", url, { featured: true }).then(() => location.assign("#/"))),
      item(competition.closed ? "Reopen" : "Close", () => change("PATCH", url, { closed: !competition.closed })),
      item("Delete", remove, "danger"),
    ),
  );
}
