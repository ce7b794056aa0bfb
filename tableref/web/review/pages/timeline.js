// The game's calls, as a list and as pins along the recording.

import { badges, toneOf } from "/static/corrections.js";
import { button, el, minutes } from "/static/dom.js";

export const FILTERS = {
  Calls: (entry) => entry.kind !== "observation",
  "In doubt": (entry) => ["warn", "bad"].includes(toneOf(entry)) || entry.warnings.length > 0,
  "All seen": () => true,
};

export function list(entries, chosen, choose) {
  const row = (entry) =>
    button(
      [el("time", {}, minutes(entry.t)), el("span", { class: "text" }, entry.text), el("span", {}, badges(entry))],
      () => choose(entry.id),
      { class: ["entry", entry.kind, ...entry.marks].join(" "), "aria-current": entry.id === chosen && "true" },
    );
  return entries.length ? el("div", { class: "entries" }, entries.map(row)) : el("p", { class: "muted" }, "None.");
}

export function pins(entries, seconds, chosen, choose) {
  const pin = (entry) =>
    button("", () => choose(entry.id), {
      class: toneOf(entry),
      title: entry.text,
      tabindex: -1,
      "aria-hidden": "true",
      "aria-current": entry.id === chosen && "true",
      style: { "--at": `${100 * Math.min(1, Math.max(0, entry.video_t / seconds))}%` },
    });
  return entries.map(pin);
}
