// A decision is shown with its consequences, and saved only once the reviewer has seen them.

import { commandId } from "/static/api.js";
import { button, dialog, el } from "/static/dom.js";
import { keypad } from "/static/keypad.js";
import { send } from "./server.js";

const NAME_KEY = "tableref-reviewer";

const standing = (label, { score, headline }) =>
  el("div", { class: "notice" }, el("h3", {}, label), el("strong", {}, score), headline);

const listed = (label, rows) => rows.length > 0 && el("div", {}, el("h3", {}, label), el("ul", {}, rows.map((row) => el("li", {}, row))));

/** Resolves once it is saved; never, if the sheet is closed instead. */
export async function confirm(title, decision, evidence) {
  const outcome = await send("decision", { ...decision, dry_run: true });
  const id = commandId();
  const by = el("input", { name: "by", maxlength: 60, value: localStorage.getItem(NAME_KEY) ?? "" });
  const note = el("input", { name: "note", maxlength: 2000, autocomplete: "off" });
  const field = (label, input) => el("label", { class: "field" }, el("span", {}, label), input);
  return new Promise((saved) => {
    const onsubmit = async (event) => {
      event.preventDefault();
      await send("decision", { ...decision, by: by.value, note: note.value, id, seen: outcome.revision });
      localStorage.setItem(NAME_KEY, by.value);
      sheet.close();
      saved();
    };
    const sheet = dialog(
      title,
      evidence && el("img", { src: evidence, alt: "The new measurement" }),
      el("div", { class: "change" }, standing("The game now", outcome.before), standing("After this", outcome.after)),
      listed("Will count", outcome.counting),
      listed("Will no longer count", outcome.dropped),
      listed("Will be asked", outcome.questions),
      el("form", { class: "stack", onsubmit }, el("div", { class: "fields" }, field("Note", note), field("Your name", by)), el("button", { class: "primary" }, "Save")),
    );
  });
}

/** Resolves with the event chosen from the likely `alternatives` or the keypad. */
export function chooseEvent(title, actions, alternatives = []) {
  return new Promise((chosen) => {
    const choose = (event) => (sheet.close(), chosen(event));
    const likely = alternatives.map(({ label, event }) => button(label, () => choose(event), { class: "primary" }));
    const sheet = dialog(title, likely.length > 0 && el("div", { class: "row" }, likely), actions.length ? keypad(actions, choose) : "The game is over by then.");
  });
}
