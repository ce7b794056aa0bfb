// The review page: the recording, the timeline of calls, and the one under review.

import { markSpectator } from "/static/api.js";
import { CONFLICT, confirm } from "/static/corrections.js";
import { button, el, fill, key, reporting, toast } from "/static/dom.js";
import { barePanels } from "./bare.js";
import { chooseEvent, entryPanel, verdictPanel } from "./panels.js";
import { asked, read, send } from "./server.js";
import { FILTERS, list, pins } from "./timeline.js";
import { Viewer } from "./viewer.js";

const [screen, panel, timeline] = ["screen", "panel", "timeline"].map((id) => document.getElementById(id));
let game, viewer, chosen;
let filter = "Calls";

async function start() {
  game = await read("case");
  const { recording } = game;
  fill(document.getElementById("title"), ["Review", game.title, recording.name].filter(Boolean).join(" · "));
  viewer = recording.error ? null : new Viewer(recording, game.calibrated);
  fill(screen, viewer ? viewer.element : missingRecording(recording));
  if (sessionStorage.getItem("notes")) toast(sessionStorage.getItem("notes"));
  sessionStorage.removeItem("notes");
  if (!game.timeline) return viewer && Promise.all([viewer.go({ index: 0 }), barePanels(viewer, panel, timeline)]);
  if (viewer && game.measurable) fill(viewer.tools, button("Rule on this moment", ruleOnMoment, { class: "primary" }));
  const first = find(asked.get("call")) || find(game.moments[0]) || game.timeline.find(FILTERS.Calls);
  await choose(first && first.id);
  const tap = [...panel.querySelectorAll("[data-tap]")].find(({ dataset }) => dataset.tap === asked.get("tap"));
  if (tap) tap.click();
}

const find = (id) => game.timeline.find((entry) => entry.id === id);

function missingRecording({ error, can_point }) {
  const path = el("input", { name: "path", "aria-label": "Where the recording is now", class: "grow", placeholder: "The video’s full path" });
  const onsubmit = async (event) => {
    event.preventDefault();
    await send("recording", { path: path.value });
    await start();
  };
  return el(
    "div",
    { class: "card stack" },
    el("p", { class: "notice warn" }, error),
    can_point && el("form", { class: "row", onsubmit }, path, el("button", { class: "primary" }, "Use this file")),
    el("p", { class: "muted" }, "The calls can still be read and corrected."),
  );
}

async function choose(id) {
  chosen = id;
  drawTimeline();
  const entry = find(id);
  if (viewer) viewer.cancelTap();
  if (!entry) return Promise.all([fill(panel), viewer && viewer.go({ index: viewer.index }, {})]);
  const details = await read("entry", { entry: id });
  if (chosen !== id) return;
  if (viewer && entry.observation && !details.recorded) viewer.cover();
  else if (viewer) await viewer.go({ t: entry.video_t }, { entry: id });
  if (chosen === id) fill(panel, momentKeys(), entryPanel(entry, details, viewer, decide));
}

/** The way through the open questions and the calls that are in doubt, one by one. */
function momentKeys() {
  const { moments } = game;
  const place = moments.indexOf(chosen);
  const next = moments[(place + 1) % moments.length];
  const words = place < 0 ? `${moments.length} to look at` : `To look at: ${place + 1} of ${moments.length}`;
  return moments.length > 0 && el("div", { class: "row moments" }, el("h3", { class: "grow" }, words), next !== chosen && button("Next", () => choose(next)));
}

/** It is a decision on the game as this page shows it. If that has moved on, the page catches up instead. */
async function decide(title, decision, evidence) {
  try {
    if (await confirm(title, { seen: game.revision, ...decision }, (body) => send("decision", body), { evidence })) await refresh(true);
  } catch (error) {
    if (error.status === CONFLICT) await refresh(false);
    throw error;
  }
}

/** Once a moment to look at has been dealt with, the next comes up. */
async function refresh(goOn) {
  const [position, moment] = [game.timeline.indexOf(find(chosen)), game.moments.indexOf(chosen)];
  game = await read("case");
  const next = goOn && moment >= 0 && find(game.moments[moment] || game.moments[0]);
  const entry = next || find(chosen) || game.timeline[Math.max(0, Math.min(position, game.timeline.length - 1))];
  await choose(entry && entry.id);
}

function drawTimeline() {
  const entries = game.timeline.filter(FILTERS[filter]);
  const filterKey = (name) => button(name, () => ((filter = name), drawTimeline()), { class: "quiet", "aria-pressed": String(name === filter) });
  const undo = key("Undo", () => decide("Undo", { do: "undo" }), { class: "quiet organiser" });
  fill(document.getElementById("score"), game.score.score, el("small", {}, game.score.headline), game.rests_on && el("span", { class: "badge warn" }, `rests on ${game.rests_on.text}`));
  fill(timeline, el("div", { class: "row" }, Object.keys(FILTERS).map(filterKey), undo), list(entries, chosen, choose), button("Insert at the start…", insertFirst, { class: "quiet organiser" }));
  if (viewer) fill(viewer.pins, pins(entries, game.recording.seconds, chosen, choose));
}

async function insertFirst() {
  const event = await chooseEvent("Insert a call", game.opening_keys);
  await decide("Insert a call", { do: "insert", target: null, event });
}

async function ruleOnMoment() {
  const index = viewer.wanted;
  const verdict = await read("moment", { index });
  await viewer.go({ index }, { measured: true });
  const back = chosen && button("Back to the call", () => choose(chosen), { class: "quiet" });
  fill(panel, verdictPanel(verdict, ["moment.jpg", "ruling"], { index }), back);
}

markSpectator();
reporting(start)();
