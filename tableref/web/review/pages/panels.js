// What is shown beside the recording: one entry with what can be done about it, or a verdict on a moment.

import { button, el, toast } from "/static/dom.js";
import { chooseEvent, confirm } from "./decisions.js";
import { url } from "./server.js";
import { badges } from "./timeline.js";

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

const decisionRow = ({ what, by, note }) => el("li", {}, what, " ", el("small", {}, `by ${by}`), note && `: “${note}”`);

/** `viewer` is null without a recording. `changed` is called once a decision has been saved. */
export function entryPanel(entry, details, viewer, changed) {
  const decide = (title, decision, picture) => confirm(title, { target: entry.id, ...decision }, picture).then(changed);
  const shown = viewer && entry.observation;
  return [
    el("h2", {}, entry.text, " ", badges(entry)),
    el("p", { class: "muted" }, [...entry.reasons, entry.score].filter(Boolean).join(" ")),
    details.measured && el("p", {}, details.measured),
    notices(entry.warnings),
    el("div", { class: "row" }, entry.choices.map((label, choice) => button(label, () => decide(label, { do: "answer", choice }), { class: "primary" }))),
    shown && evidence(url("evidence.jpg", { entry: entry.id })),
    el("div", { class: "row" }, keysFor(entry, details, decide), shown && details.rerun && tapKeys(entry, details.rerun, viewer, decide)),
    details.history.length > 1 || details.history[0].note ? el("div", {}, el("h3", {}, "History"), el("ol", {}, details.history.map(decisionRow))) : null,
    shown && exports("ruling", { entry: entry.id }),
  ];
}

function keysFor(entry, details, decide) {
  const isCall = entry.kind === "call";
  const stands = !entry.marks.includes("withdrawn") && !entry.marks.includes("settled");
  const overturn = async (title) => decide(title, { do: "amend", event: await chooseEvent(title, details.instead, details.alternatives) });
  const insert = async () => decide("Insert a call", { do: "insert", event: await chooseEvent("Insert a call", details.next) });
  return [
    isCall && button(stands ? "Uphold" : "Restore", () => decide(stands ? "Uphold" : "Restore", { do: "uphold" })),
    (isCall || entry.observation) && button(isCall ? "Overturn…" : "Call it…", () => overturn(isCall ? "Overturn" : "Call it")),
    stands && entry.kind !== "observation" && button(isCall ? "Void" : "Dismiss", () => decide(isCall ? "Void" : "Dismiss", { do: "void" }), { class: "danger" }),
    button("Insert after…", insert),
  ];
}

function tapKeys(entry, rerun, viewer, decide) {
  const measure = async ({ key, label }) => {
    await viewer.go({ t: rerun.t });
    toast(`Tap on the picture: ${label}`);
    const [x, y] = await viewer.tap();
    toast("Measuring the play…");
    await decide(label, { do: "measure", tap: { key, x, y } }, url("measurement.jpg", { entry: entry.id, key, x, y }));
  };
  return rerun.pointers.map((pointer) => button(`Tap: ${pointer.label}`, () => measure(pointer)));
}

/** `routes` name the verdict's picture and its export. */
export const verdictPanel = (verdict, [picture, ruling], parameters, clip) => [
  el("h2", {}, verdict.title, " ", verdict.close && el("span", { class: "badge warn" }, "not sure")),
  el("p", {}, verdict.detail),
  verdict.pooled && el("p", { class: "muted" }, verdict.pooled > 1 ? `Measured afresh on ${verdict.pooled} frames at rest.` : "Measured on this frame alone: the pieces are not still in the frames beside it."),
  notices(verdict.warnings ?? []),
  evidence(url(picture, parameters)),
  exports(ruling, parameters, clip),
];
