// Calls and questions: showing them, and changing them.

import { get } from "/static/api.js";
import { CONFLICT, badges, caveats, confirm, decisionList } from "/static/corrections.js";
import { button, dialog, el, fill, key, minutes, toast } from "/static/dom.js";
import { keypad } from "/static/keypad.js";
import { askChallenger, replay } from "./challenge.js";
import { command, holdWhileOpen } from "./connection.js";
import { openFilm } from "./films.js";

const EVIDENCE_RETRIES = 3;
const RECORDING_LAG_MS = 1500;
const QUESTIONS_SHOWN = 2;

const reviewUrl = (route, parameters) => `/review/${route}?${new URLSearchParams(parameters)}`;

function evidence(url) {
  let tries = 0;
  const onerror = () => (++tries > EVIDENCE_RETRIES ? image.replaceWith(noPicture()) : (image.src = `${url}?try=${tries}`));
  const image = el("img", { class: "evidence", alt: "What the camera saw", src: url, onerror });
  return image;
}

const noPicture = () => el("small", {}, "The picture of this call is missing.");

function reasons(call) {
  return [
    call.reasons.length > 0 && el("p", { class: "reasons" }, call.reasons.join(" ")),
    call.measured && el("small", {}, call.measured),
    call.warnings.map((warning) => el("p", { class: "notice warn" }, warning)),
  ];
}

const correct = (title, decision, needless) => confirm(title, decision, command, { needless, opened: (sheet) => holdWhileOpen(sheet, "review") });

/** An answer about the latest play takes one tap. One that reaches later calls shows them first. */
const answer = (title, decision, t) => correct(title, decision, ({ changes }) => changes.every((change) => change.t <= t + 1));

export async function undo() {
  const { changes, after } = await command({ do: "undo" });
  const [first] = changes;
  toast(!first ? "Undone." : first.now ? `Undone. Back to: ${first.now}.` : `Undone: ${first.was}. ${after.headline}.`, "good");
}

function alternatives(call) {
  const choice = ({ label, event }) => key(label, () => answer(label, { do: "amend", target: call.id, event }, call.t));
  if (!call.alternatives.length) return null;
  return el("div", { class: "row alternatives organiser" }, el("small", {}, `${call.text}. Or:`), call.alternatives.map(choice));
}

/** `more` may name the `call` to open it at, and the `tap` to ask for. */
export function openReview(game, more = {}) {
  const sheet = holdWhileOpen(dialog("Review", el("iframe", { src: reviewUrl("", { game, ...more }), title: "Review" })), "review");
  sheet.classList.add("whole");
}

/** The sheet of a call or a question. If the game moves on under it, it is drawn again, and says what happened. */
async function openEntry(state, id, draw) {
  const entry = await get(`/api/calls/${encodeURIComponent(id)}`);
  const change = async (title, decision) => {
    try {
      if (!(await correct(title, { target: id, seen: entry.revision, ...decision }))) return;
      sheet.close();
      toast("Saved.", "good");
    } catch (error) {
      if (error.status !== CONFLICT) throw error;
      sheet.close();
      await openEntry(state, id, draw).catch(() => {});
      throw error;
    }
  };
  const sheet = dialog(`${minutes(entry.t)} ${entry.text}`, draw(state, entry, change));
  sheet.classList.add("wide");
  holdWhileOpen(sheet, "review");
}

const callSheet = (state, call, change) => [
  reasons(call),
  caveats(call),
  call.evidence ? evidence(call.evidence) : call.event.observation && noPicture(),
  decisionList(call.history),
  el(
    "div",
    { class: "row" },
    key("It stands", () => change("The call stands", { do: "uphold" }), { class: "organiser" }),
    key("Withdraw it", () => change("Withdraw the call", { do: "void" }), { class: "danger organiser" }),
    state.counts && call.event.observation && key("Review the recording", () => openReview(state.id, { call: call.id })),
    call.event.observation && key("Challenge", (event) => (event.target.closest("dialog").close(), askChallenger(call.id)), { class: "organiser" }),
    state.counts && call.event.observation && key("Save a clip", () => openFilm(state.id, call.id), { class: "organiser" }),
    state.counts && el("a", { class: "button", href: reviewUrl("api/ruling.html", { game: state.id, entry: call.id }), download: true }, "Export the ruling"),
  ),
  el("h2", { class: "organiser" }, "Change it to"),
  keypad(call.keypad, (event) => change("Change the call", { do: "amend", event })),
];

const questionSheet = (state, asked, change) => [
  asked.evidence && evidence(asked.evidence),
  state.counts && asked.observation && el("div", { class: "row" }, key("Review the recording", () => openReview(state.id, { call: asked.id }))),
  el("h2", { class: "organiser" }, "Say what it was"),
  keypad(asked.keypad, (event) => change("Answer the question", { do: "amend", event })),
];

const openCall = (state, id) => openEntry(state, id, callSheet);

export function latestCall(state) {
  const call = state.calls[state.calls.length - 1];
  if (!call) return el("div", { class: "card call muted" }, "No calls yet. Each one will appear here with its reason.");
  const change = () => openCall(state, call.id);
  const sameSight = state.calls.filter((other) => other === call || (call.event.observation && other.event.observation === call.event.observation));
  return el(
    "article",
    { class: "card call stack" },
    el("header", { class: "row" }, el("h3", { class: "grow" }, `Last call · ${minutes(call.t)}`), key("Undo", undo, { class: "organiser" }), key("Change", change, { class: "organiser" })),
    el("div", { class: "row" }, el("h2", {}, call.text), badges(call)),
    reasons(call),
    sameSight.map(alternatives),
    call.event.observation && el("div", { class: "row again organiser" }, key("Replay", () => replay(call.id)), key("Challenge", () => askChallenger(call.id))),
    call.evidence && key(evidence(call.evidence), change, { class: "look", "aria-label": "Enlarge" }),
  );
}

function callList(state, calls) {
  const row = (call) => {
    const parts = [el("time", {}, minutes(call.t)), el("span", { class: "grow" }, call.text), badges(call)];
    const again = call.event.observation && key("▶", () => replay(call.id), { class: "again organiser", "aria-label": `Replay ${minutes(call.t)}` });
    return el("li", {}, key(parts, () => openCall(state, call.id), { title: call.reasons.join(" ") }), again);
  };
  return el("ol", { class: "history" }, calls.map(row).reverse());
}

export async function openAllCalls(state) {
  const { calls } = await get("/api/calls");
  const sheet = dialog("All calls", calls.length ? callList(state, calls) : el("p", { class: "muted" }, "None yet."));
  sheet.addEventListener("click", (event) => event.target.closest(".history button") && sheet.close());
}

export function earlierCalls(state) {
  if (state.calls.length < 2) return null;
  const all = button("All calls", () => openAllCalls(state), { class: "quiet" });
  return el("div", { class: "card" }, el("div", { class: "row" }, el("h3", { class: "grow" }, "Earlier"), all), callList(state, state.calls.slice(0, -1)));
}

/** Keys for the taps that would let the camera measure the play from the recording, once it is known that there are any. */
function tapKeys(state, id) {
  const keys = el("span", { class: "row taps" });
  const tap = (pointer, index) => key(`Tap: ${pointer.label}`, () => openReview(state.id, { call: id, tap: pointer.key }), { class: index === 0 && "primary" });
  const look = async (tries) => {
    const { rerun, recorded } = await get(reviewUrl("api/entry", { game: state.id, entry: id })).catch(() => ({}));
    fill(keys, rerun && rerun.pointers.map(tap));
    if (!recorded && tries > 1) setTimeout(() => keys.isConnected && look(tries - 1), RECORDING_LAG_MS);
  };
  look(EVIDENCE_RETRIES);
  return keys;
}

function question(state, { id, t, text, choices, observation, evidence: url }) {
  const choose = (label, choice) => key(label, () => answer(label, { do: "answer", target: id, choice }, t), { class: "primary" });
  const other = () => openEntry(state, id, questionSheet);
  const dismiss = key("Leave it", () => command({ do: "void", target: id }), { class: "quiet" });
  return el(
    "article",
    { class: "card question stack", role: "alert" },
    el("div", {}, el("h3", {}, `Your call · ${minutes(t)}`), el("h2", {}, text)),
    el("div", { class: "row organiser" }, state.counts && observation && tapKeys(state, id), choices.map(choose), key("Something else…", other), observation && key("Replay", () => replay(id)), dismiss),
    url && key(evidence(url), other, { class: "look", "aria-label": "Enlarge" }),
  );
}

/** The newest first. Older ones come up as these are answered. */
export function openQuestions(state) {
  const waiting = state.questions.length - QUESTIONS_SHOWN;
  return [
    state.questions.slice(-QUESTIONS_SHOWN).map((asked) => question(state, asked)).reverse(),
    waiting > 0 && el("small", {}, `${waiting} earlier ${waiting > 1 ? "questions wait" : "question waits"} behind these.`),
  ];
}
