// The review page: the recording, the timeline of calls, and the one under review.

import { button, el, fill, reporting, toast } from "/static/dom.js";
import { barePanels } from "./bare.js";
import { chooseEvent, confirm } from "./decisions.js";
import { entryPanel, verdictPanel } from "./panels.js";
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
  if (!game.timeline) return Promise.all([viewer?.go({ index: 0 }), viewer && barePanels(viewer, panel, timeline)]);
  if (viewer && game.measurable) fill(viewer.tools, button("Rule on this moment", ruleOnMoment, { class: "primary" }));
  const wanted = [(entry) => entry.id === asked.get("call"), FILTERS["In doubt"], FILTERS.Calls];
  await choose(wanted.map((test) => game.timeline.find(test)).find(Boolean)?.id);
}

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
  viewer?.cancelTap();
  const entry = game.timeline.find((other) => other.id === id);
  if (!entry) return Promise.all([fill(panel), viewer?.go({ index: viewer.index }, {})]);
  const [details] = await Promise.all([read("entry", { entry: id }), viewer?.go({ t: entry.video_t }, { entry: id })]);
  if (chosen === id) fill(panel, entryPanel(entry, details, viewer, refresh));
}

async function refresh() {
  const position = game.timeline.findIndex((entry) => entry.id === chosen);
  game = await read("case");
  await choose((game.timeline.find((entry) => entry.id === chosen) ?? game.timeline[position] ?? game.timeline.at(-1))?.id);
}

function drawTimeline() {
  const entries = game.timeline.filter(FILTERS[filter]);
  const filterKey = (name) => button(name, () => ((filter = name), drawTimeline()), { class: "quiet", "aria-pressed": String(name === filter) });
  const undo = button("Undo", () => confirm("Undo", { do: "undo" }).then(refresh), { class: "quiet" });
  fill(document.getElementById("score"), game.score.score, el("small", {}, game.score.headline));
  fill(timeline, el("div", { class: "row" }, Object.keys(FILTERS).map(filterKey), undo), list(entries, chosen, choose), button("Insert at the start…", insertFirst, { class: "quiet" }));
  if (viewer) fill(viewer.pins, pins(entries, game.recording.seconds, chosen, choose));
}

async function insertFirst() {
  const event = await chooseEvent("Insert a call", game.opening_keys);
  await confirm("Insert a call", { do: "insert", target: null, event }).then(refresh);
}

async function ruleOnMoment() {
  const index = viewer.wanted;
  const verdict = await read("moment", { index });
  await viewer.go({ index }, { measured: true });
  const back = chosen && button("Back to the call", () => choose(chosen), { class: "quiet" });
  fill(panel, verdictPanel(verdict, ["moment.jpg", "ruling"], { index }), back);
}

reporting(start)();
