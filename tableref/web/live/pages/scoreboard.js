// The scoreboard, from Scoreboard data. The play page and the OBS page style the same elements.

import { el, fill, minutes, view } from "/static/dom.js";

const TICK_MS = 100;
const SHORT_SECONDS = 60;

function side(team, winner) {
  const classes = `side${team.active ? " active" : ""}${winner === team.key ? " winner" : ""}`;
  const detail = [team.name !== team.label && team.label, team.detail].filter(Boolean).join(" · ");
  return el(
    "div",
    { class: classes, style: { "--team": team.colour } },
    el("div", { class: "who" }, el("strong", { class: "name" }, team.name), el("span", { class: "detail" }, detail)),
    el("output", { class: "score", "aria-label": `${team.label} score` }, String(team.score)),
  );
}

function field({ field: marks, sides }) {
  const drawn = (mark) => el("span", { class: `mark ${mark.role}`, style: { left: `${100 * mark.at}%` } }, el("b", {}, mark.label));
  const end = (team) => el("div", { class: "end", style: { "--team": team.colour } });
  return el("div", { class: "pitch", "aria-hidden": "true" }, end(sides[0]), el("div", { class: "turf" }, marks.map(drawn)), end(sides[1]));
}

const fact = ([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value));

export class Scoreboard {
  constructor(element) {
    this.clocks = el("div", { class: "clocks" });
    this.running = [];
    this.show = view(element, (board) => board && this.drawn(board));
    setInterval(() => this.tick(), TICK_MS);
  }

  /** Between the table's reports, running clocks count down here. */
  setClocks(clocks) {
    const at = performance.now();
    this.running = clocks.map((clock) => ({ ...clock, at, digits: el("time") }));
    const drawn = (clock) => el("div", { class: `clock${clock.running ? "" : " stopped"}` }, el("small", {}, clock.label), clock.digits);
    fill(this.clocks, this.running.map(drawn));
    this.tick();
  }

  tick() {
    this.running.forEach(({ seconds, running, at, digits }, index) => {
      const left = Math.max(0, Math.ceil(seconds - (running ? (performance.now() - at) / 1000 : 0)));
      const text = index && left < SHORT_SECONDS ? String(left) : minutes(left);
      if (digits.textContent !== text) digits.textContent = text;
    });
  }

  drawn(board) {
    const [first, second] = board.sides.map((team) => side(team, board.winner));
    const headline = el("h1", { class: "headline" }, board.headline);
    const caveat = board.rests_on && el("p", { class: "caveat" }, `Rests on ${board.rests_on.text}`);
    const middle = el("div", { class: "middle" }, this.clocks, headline, el("dl", { class: "facts" }, board.facts.map(fact)), caveat);
    return el("div", { class: "scoreboard" }, first, middle, second, board.field.length > 0 && field(board));
  }
}
