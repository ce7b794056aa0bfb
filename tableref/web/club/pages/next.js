// Who is next, and the tap that starts them. The table's own page mounts this.

import { get, sleep } from "/static/api.js";
import { button, el, view } from "/static/dom.js";
import { addStyles, CHANGED, change, fixtureUrl, link, name, organiser, primary, takeTable, versus } from "./parts.js";

const POLL_MS = 2000;
const IDLE_POLL_MS = 10000;

export const pair = (fixture) => versus(fixture.home.name, fixture.away.name);

export const startFixture = (fixture) => takeTable((leave) => change("POST", `${fixtureUrl(fixture)}/start`, { leave }));

export const startLabel = (fixture) => (fixture.unfinished ? "Continue" : fixture.games.length ? `Start game ${fixture.games.length + 1}` : "Start");

/** "Semi-final · best of 3, 1–0" */
export function stake(fixture) {
  const length = fixture.best_of > 1 ? ` · best of ${fixture.best_of}` : "";
  return `${fixture.label}${length}${fixture.score ? `, ${fixture.score.join("–")}` : ""}`;
}

export function friendlyOffer(competition, friendly) {
  const count = () => change("PUT", `${fixtureUrl({ competition: competition.id, id: friendly.fixture })}/games/${encodeURIComponent(friendly.game)}`);
  return organiser(el("span", { class: "grow" }, `That game (${friendly.text}) was a friendly.`), button("Count it", count));
}

function banner({ competition, call, leaders, table_in_use: inUse }) {
  if (!competition || (competition.finished && !call.played_tonight)) return null;
  const { playing, next, waiting, friendly } = call;
  const standings = el("a", { href: "/club/" }, name(competition.name));
  if (playing || inUse) {
    return el("p", { class: "club-line" }, standings, playing && ` · ${stake(playing)}`, next && [" · Next: ", pair(next)]);
  }
  const news = next ? ["Next: ", pair(next)] : competition.champion ? [name(competition.champion), " wins"] : waiting || "All played";
  return el(
    "div",
    { class: "club-next" },
    el("div", {}, el("small", {}, standings, next && ` · ${stake(next)}`), el("strong", {}, news)),
    next ? organiser(primary(`${startLabel(next)}: ${next.home.name} v ${next.away.name}`, () => startFixture(next))) : link("Standings", "/club/"),
    leaders.length > 0 && el("ol", { "aria-label": "Standings" }, leaders.map((one) => el("li", {}, name(one.name), " ", el("b", {}, String(one.points))))),
    friendly && friendlyOffer(competition, friendly),
  );
}

/**
 * Keeps `element` up to date; it is empty while no competition is running. `onchange(isDue)` hears whether a match is
 * waiting to be started. Returns a function that looks again at once, for when a game has just ended.
 */
export function mountNext(element, onchange = () => {}) {
  addStyles();
  const show = view(element, banner);
  let asked = 0;
  async function look() {
    const number = ++asked;
    const state = await get("/api/club/next?polling=true").catch(() => null);
    if (state && number === asked) {
      show(state);
      onchange(Boolean(state.call && state.call.next && !state.call.playing && !state.table_in_use));
    }
    return !state || state.competition;
  }
  async function keepLooking() {
    for (;;) await sleep(document.hidden || (await look()) ? POLL_MS : IDLE_POLL_MS);
  }
  addEventListener(CHANGED, look);
  keepLooking();
  return look;
}
