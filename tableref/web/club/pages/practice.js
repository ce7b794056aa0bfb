// Practice alone: choosing a drill, the target and each attempt as it is measured, and progress over the weeks.

import { get, sleep } from "/static/api.js";
import { button, el, fill, view } from "/static/dom.js";
import { LivePicture } from "/camera.js";
import { attemptTone, boardMap, groupChart, lineChart } from "./charts.js";
import { card, change, day, field, muted, name, organiser, plural, primary, select, table, takeTable } from "./parts.js";
import { activePlayers, chips } from "./picker.js";

const POLL_MS = 600;
const WEEKS_SHOWN = 8;
let live;

const mm = (value) => (value === null ? "–" : `${Math.round(value)}\u00a0mm`);

/** "12 mm short, 3 mm left" */
function offset({ long_mm: long, right_mm: right }) {
  const way = (value, more, less) => value !== null && (Math.round(value) ? `${mm(Math.abs(value))} ${value > 0 ? more : less}` : "0 mm");
  return [way(long, "long", "short"), way(right, "right", "left")].filter(Boolean).join(", ");
}

const hits = (summary) => `${summary.hits} of ${summary.attempts - summary.in_doubt}`;
const verdict = (attempt) => (attempt.close ? "In doubt" : attempt.hit ? "Hit" : "Miss");

function summaryTiles(summary) {
  const tile = (value, label) => el("div", {}, el("b", {}, value), el("small", {}, label));
  const doubt = summary.in_doubt ? `, and ${summary.in_doubt} in doubt` : "";
  return el("div", { class: "figures" }, tile(hits(summary), `Hits${doubt}`), tile(mm(summary.error_mm), "Average miss"), tile(mm(summary.grouping_mm), "Grouping"), el("div", { class: "wordy" }, el("b", {}, offset(summary) || "–"), el("small", {}, "Bias")));
}

export function progressCard(drill) {
  const points = drill.weeks.filter((week) => week.error_mm !== null).map((week) => ({ value: week.error_mm, text: `${mm(week.error_mm)} in the week of ${day(week.week)}` }));
  const line = (week) => [day(week.week), hits(week), mm(week.error_mm), mm(week.grouping_mm), offset(week) || "–"];
  return card(
    `Practice: ${drill.title}`,
    muted(`${drill.game_title} · ${plural(drill.summary.attempts, "attempt")}`),
    points.length > 1 && [el("h3", {}, "Average miss in mm, week by week"), lineChart("Average miss", points, true)],
    table(["Week of", "Hits", "Miss", "Group", "Bias"], drill.weeks.slice(-WEEKS_SHOWN).reverse().map(line), { class: "small" }),
    groupChart(drill.attempts, drill.summary),
  );
}

function lastAttempt(attempt) {
  if (!attempt) return el("p", { class: "billed" }, "Ready");
  const url = `/api/practice/attempts/${attempt.id}`;
  const rule = (label, hit) => button(label, () => change("PATCH", url, { hit }));
  const measured = offset(attempt) && `${offset(attempt)}${attempt.sigma_mm >= 1 ? `, give or take ${mm(attempt.sigma_mm)}` : ""}`;
  return [
    el("p", { class: `billed toned ${attemptTone(attempt)}` }, verdict(attempt)),
    el("p", { class: "called" }, measured || attempt.note),
    organiser((attempt.close || !attempt.hit) && rule("It was a hit", true), (attempt.close || attempt.hit) && rule("It was a miss", false), button("Don’t count it", () => change("DELETE", url), { class: "quiet" })),
  ];
}

function sessionView(session) {
  const { attempts, summary, player } = session;
  const marks = attempts.filter(({ at }) => at).map((one, index, all) => ({ at: one.at, tone: attemptTone(one), text: offset(one), large: index === all.length - 1 }));
  live = live || new LivePicture();
  live.picture.draw(session.overlay, "target");
  return [
    el("div", { class: "heading" }, el("div", {}, el("h1", {}, session.title), muted(el("a", { href: `#/players/${player.id}` }, name(player.name)), ` · ${session.place}. ${session.instructions}`)), organiser(primary("Finish", () => change("DELETE", "/api/practice")))),
    session.problem && el("p", { class: "notice bad" }, session.problem),
    el(
      "div",
      { class: "columns" },
      el("div", { class: "stack" }, el("section", { class: "card stack", "aria-live": "polite" }, el("h3", {}, attempts.length ? `Attempt ${summary.attempts}` : "The camera is watching"), lastAttempt(attempts[attempts.length - 1])), card("", boardMap("The target", session.outline, marks, session.target)), live.element),
      card("This session", summaryTiles(summary), groupChart(attempts, summary)),
    ),
  ];
}

async function chooser() {
  const players = await activePlayers();
  const offered = await get("/api/drills").catch((error) => error);
  if (!offered.drills) return card("Practice", el("p", {}, "Drills show a target, and measure every attempt in millimetres."), el("p", { class: "notice warn" }, offered.message));
  const distinct = (key, label) => [...new Map(offered.drills.map((one) => [one[key], one[label]]))];
  const picture = el("div", { class: "stack" });
  const [drill, place] = [distinct("key", "title"), distinct("place", "place")].map((choices) => select(choices, "", { onchange: show }));
  const chosen = () => offered.drills.find((one) => one.key === drill.value && one.place === place.value) || offered.drills.find((one) => one.key === drill.value);
  function show() {
    fill(picture, boardMap("The target", offered.outline, [], chosen().target), muted(chosen().instructions));
  }
  const start = (player) => takeTable((leave) => change("POST", "/api/practice", { player: player.id, drill: chosen().key, place: chosen().place, leave }));
  show();
  return el("div", { class: "stack narrow" }, el("h1", {}, "Practice"), card("1. The drill", el("div", { class: "fields" }, field("Drill", drill), field("Where", place)), picture), el("div", { class: "organiser" }, card("2. Tap your name to start", chips(players, () => false, start, start).element)));
}

export async function practicePage() {
  const element = el("div", { class: "stack" });
  const choosing = await chooser();
  const show = view(element, (session) => (session ? sessionView(session) : choosing));
  const warnings = el("div", { class: "stack" });
  const showWarnings = view(warnings, (notices) => notices.map(({ tone, text }) => el("p", { class: `notice ${tone}` }, text)));
  async function look(polling) {
    const { session } = await get(`/api/practice?polling=${polling}`);
    show(session);
    const status = session && (await get("/api/state")).status;
    showWarnings(status ? status.notices.filter(({ tone }) => tone === "bad") : []);
    if (status) live.update({ ...status, overlay: {} });
  }
  async function keepLooking() {
    do {
      await sleep(POLL_MS);
      if (!document.hidden) await look(true).catch(() => {});
    } while (element.isConnected);
  }
  await look(false);
  keepLooking();
  return [warnings, element];
}
