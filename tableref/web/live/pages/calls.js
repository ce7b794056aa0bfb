// Calls and questions: showing them, and changing them.

import { get } from "/static/api.js";
import { button, dialog, el, minutes, toast } from "/static/dom.js";
import { keypad } from "/static/keypad.js";
import { command, holdWhileOpen } from "./connection.js";

const EVIDENCE_RETRIES = 3;
const TONES = { close: "warn", assumed: "warn", refused: "bad", corrected: "good" };

const badges = (call) => call.marks.map((mark) => el("span", { class: `badge ${TONES[mark] ?? ""}` }, mark));

function evidence(url) {
  let tries = 0;
  const onerror = () => (++tries > EVIDENCE_RETRIES ? image.remove() : (image.src = `${url}?try=${tries}`));
  const image = el("img", { class: "evidence", alt: "What the camera saw", src: url, onerror });
  return image;
}

function reasons(call) {
  return [
    call.reasons.length > 0 && el("p", { class: "reasons" }, call.reasons.join(" ")),
    call.measured && el("small", {}, call.measured),
    call.warnings.map((warning) => el("p", { class: "notice warn" }, warning)),
  ];
}

/** Makes a correction, first asking if it would take later calls with it. */
async function correct(body, sheet) {
  const { dropped } = await command({ ...body, dry_run: true });
  const later = dropped.filter((call) => call.id !== body.target);
  const save = async () => {
    await command(body);
    sheet?.close();
    toast("Corrected.", "good");
  };
  if (!later.length) return save();
  const confirm = dialog(
    "Later calls change too",
    el("p", {}, "These would no longer count:"),
    el("ul", {}, later.map((call) => el("li", {}, `${minutes(call.t)} ${call.text}`))),
    button("Correct it anyway", () => save().finally(() => confirm.close()), { class: "primary" }),
  );
}

function alternatives(call) {
  const key = ({ label, event }) => button(label, () => correct({ do: "amend", target: call.id, event }));
  if (!call.alternatives.length) return null;
  return el("div", { class: "row alternatives" }, el("small", {}, `${call.text}. Or:`), call.alternatives.map(key));
}

export function openReview(game, call = null) {
  const source = `/review/?${new URLSearchParams({ game, ...(call && { call }) })}`;
  const sheet = holdWhileOpen(dialog("Review", el("iframe", { src: source, title: "Review" })), "review");
  sheet.classList.add("whole");
}

async function openCall(state, id) {
  const call = await get(`/api/calls/${encodeURIComponent(id)}`);
  const change = (body) => correct({ target: id, ...body }, sheet);
  const sheet = dialog(
    `${minutes(call.t)} ${call.text}`,
    reasons(call),
    call.evidence && evidence(call.evidence),
    el(
      "div",
      { class: "row" },
      call.event.observation && button("It stands", () => change({ do: "uphold" })),
      button("Withdraw it", () => change({ do: "void" }), { class: "danger" }),
      state.counts && call.event.observation && button("Review the recording", () => openReview(state.id, id)),
    ),
    el("h2", {}, "Change it to"),
    keypad(call.keypad, (event) => change({ do: "amend", event })),
  );
  sheet.classList.add("wide");
  holdWhileOpen(sheet, "review");
}

export function latestCall(state) {
  const call = state.calls.at(-1);
  if (!call) return el("div", { class: "card call muted" }, "No calls yet. Each one will appear here with its reason.");
  const change = () => openCall(state, call.id);
  const keys = [button("Undo", () => command({ do: "undo" })), button("Change", change)];
  const sameSight = state.calls.filter((other) => other === call || (call.event.observation && other.event.observation === call.event.observation));
  return el(
    "article",
    { class: "card call stack" },
    el("header", { class: "row" }, el("h3", { class: "grow" }, `Last call · ${minutes(call.t)}`), keys),
    el("div", { class: "row" }, el("h2", {}, call.text), badges(call)),
    reasons(call),
    sameSight.map(alternatives),
    call.evidence && el("button", { class: "look", "aria-label": "Enlarge", onclick: change }, evidence(call.evidence)),
  );
}

function callList(state, calls) {
  const row = (call) => {
    const parts = [el("time", {}, minutes(call.t)), el("span", { class: "grow" }, call.text), badges(call)];
    return el("li", {}, button(parts, () => openCall(state, call.id), { title: call.reasons.join(" ") }));
  };
  return el("ol", { class: "history" }, calls.toReversed().map(row));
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

export function question({ id, text, choices, evidence: url }) {
  const answer = (label, choice) => button(label, () => command({ do: "answer", target: id, choice }), { class: "primary" });
  const dismiss = button("Leave it", () => command({ do: "void", target: id }), { class: "quiet" });
  const enlarge = () => dialog(text, evidence(url)).classList.add("wide");
  return el(
    "article",
    { class: "card question stack", role: "alert" },
    el("div", {}, el("h3", {}, "Your call"), el("h2", {}, text)),
    el("div", { class: "row" }, choices.map(answer), dismiss),
    url && el("button", { class: "look", "aria-label": "Enlarge", onclick: enlarge }, evidence(url)),
  );
}
