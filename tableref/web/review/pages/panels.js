// What is shown beside the recording: one entry with what can be done about it, or a verdict on a moment.

import { badges, caveats, decisionList } from "/static/corrections.js";
import { dialog, el, key, toast } from "/static/dom.js";
import { keypad } from "/static/keypad.js";
import { url } from "./server.js";

const evidence = (source) =>
  el("a", { href: source, target: "_blank" }, el("img", { src: source, alt: "The evidence: open it at full size" }));

const exports = (route, parameters, clip = true) =>
  el(
    "div",
    { class: "row" },
    el("a", { class: "button", href: url(`${route}.html`, parameters), download: true }, "Export page"),
    clip && el("a", { class: "button", href: url(`${route}.mp4`, parameters), download: true }, "Export clip"),
  );

const notices = (texts) => texts.map((text) => el("p", { class: "notice warn" }, text));

/** Resolves with the event chosen from the likely `alternatives` or the keypad. */
export function chooseEvent(title, actions, alternatives = []) {
  return new Promise((chosen) => {
    const choose = (event) => (sheet.close(), chosen(event));
    const likely = alternatives.map(({ label, event }) => key(label, () => choose(event), { class: "primary" }));
    const sheet = dialog(title, likely.length > 0 && el("div", { class: "row" }, likely), actions.length ? keypad(actions, choose) : "The game is over by then.");
  });
}

/** `viewer` is null without a recording. `decideOn(title, decision, evidence)` previews a decision and saves it. */
export function entryPanel(entry, details, viewer, decideOn) {
  const decide = (title, decision, picture) => decideOn(title, { target: entry.id, ...decision }, picture);
  return [
    el("h2", {}, entry.text, " ", badges(entry)),
    el("p", { class: "muted" }, [...entry.reasons, entry.score].filter(Boolean).join(" ")),
    details.measured && el("p", {}, details.measured),
    notices(entry.warnings),
    caveats(entry),
    el("div", { class: "row organiser" }, entry.choices.map((label, choice) => key(label, () => decide(label, { do: "answer", choice }), { class: "primary" }))),
    el("div", { class: "row organiser" }, keysFor(entry, details, decide), viewer && details.rerun && tapKeys(entry, details.rerun, viewer, decide)),
    details.pictured ? evidence(url("evidence.jpg", { entry: entry.id })) : entry.observation && notices(["The picture of this call is missing."]),
    decisionList(details.history),
    exports("ruling", { entry: entry.id }, details.recorded),
  ];
}

function keysFor(entry, details, decide) {
  const isCall = entry.kind === "call";
  const stands = !entry.marks.includes("withdrawn") && !entry.marks.includes("settled");
  const overturn = async (title) => decide(title, { do: "amend", event: await chooseEvent(title, details.instead, details.alternatives) });
  const insert = async () => decide("Insert a call", { do: "insert", event: await chooseEvent("Insert a call", details.next) });
  return [
    isCall && key(stands ? "Uphold" : "Restore", () => decide(stands ? "Uphold" : "Restore", { do: "uphold" })),
    (isCall || stands || entry.observation) && key(isCall ? "Overturn…" : "Call it…", () => overturn(isCall ? "Overturn" : "Call it")),
    stands && entry.kind !== "observation" && key(isCall ? "Void" : "Dismiss", () => decide(isCall ? "Void" : "Dismiss", { do: "void" }), { class: "danger" }),
    key("Insert after…", insert),
  ];
}

function tapKeys(entry, rerun, viewer, decide) {
  const measure = async ({ key: name, label }) => {
    await viewer.go({ t: rerun.t });
    toast(`Tap on the picture: ${label}`);
    const [x, y] = await viewer.tap();
    toast("Measuring the play…");
    await decide(label, { do: "measure", tap: { key: name, x, y } }, url("measurement.jpg", { entry: entry.id, key: name, x, y }));
  };
  return rerun.pointers.map((pointer) => key(`Tap: ${pointer.label}`, () => measure(pointer), { "data-tap": pointer.key }));
}

/** `routes` name the verdict's picture and its export. */
export const verdictPanel = (verdict, [picture, ruling], parameters, clip) => [
  el("h2", {}, verdict.title, " ", verdict.close && el("span", { class: "badge warn" }, "not sure")),
  el("p", {}, verdict.detail),
  verdict.pooled && el("p", { class: "muted" }, verdict.pooled > 1 ? `Measured afresh on ${verdict.pooled} frames at rest.` : "Measured on this frame alone: the pieces are not still in the frames beside it."),
  notices(verdict.warnings || []),
  evidence(url(picture, parameters)),
  exports(ruling, parameters, clip),
];
