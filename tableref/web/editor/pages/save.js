// The last step: a trial call, what is still wrong, a name, and what to do with the board.

import { button, el, reporting } from "/static/dom.js";
import { exportLink, field, heading, notices, photoKeys, printLinks } from "./controls.js";
import { Stage, pictureUrl } from "./stage.js";

const CALLING = "Making the call…";

function trialCard(editor) {
  const { trial, board } = editor.draft;
  const count = board.printed.length;
  return el(
    "section",
    { class: "card stack trial" },
    trial
      ? [el("h2", {}, trial.title), el("p", {}, trial.detail), el("p", { class: "notice good" }, trial.accuracy), trial.warnings.map((text) => el("small", {}, text))]
      : el("p", {}, "Put a piece anywhere on the table, and see its call."),
    count > 0 && el("small", {}, `Print that looks like a piece is now known for what it is (${count} found). If a real piece was left on the table, take the first photo again.`),
    el("div", { class: "options" }, photoKeys(editor, "trial", { camera: "Call it now", doing: CALLING })),
  );
}

function plan({ surface, size, sheets, problem_shapes: wrong, printed }) {
  const stage = new Stage("The finished board");
  reporting(async () => {
    await stage.open(surface, size);
    stage.plan.draw([...sheets.flatMap(({ parts }) => parts.flatMap(({ shapes }) => shapes)), ...printed, ...wrong]);
  })();
  return stage.element;
}

export function saveStep(editor) {
  const { board, name, free_name: freeName, saved, trial, playable, folder, piece_photo: piecePhoto, revision } = editor.draft;
  const blocked = board.problems.some(({ fatal }) => fatal);
  const input = el("input", { value: editor.typedName || name || freeName, required: true, maxlength: 60, autocomplete: "off", oninput: () => (editor.typedName = input.value) });
  const onsubmit = async (event) => {
    event.preventDefault();
    editor.typedName = "";
    await editor.send("save", { name: input.value }, "Saving…");
    if (!playable) return;
    await editor.send("play");
    location.assign(editor.onward);
  };
  if (!trial && piecePhoto && !blocked && editor.tried !== revision) {
    editor.tried = revision;
    reporting(() => editor.send("trial", {}, CALLING))();
  }
  return el(
    "div",
    { class: "bench" },
    heading(saved ? "Your board is ready" : "Try it", `The surface is ${board.size_text}. Each drawn line should lie on its painted one.`),
    el("div", { class: "stack" }, trial && el("img", { class: "evidence", alt: "The trial call", src: pictureUrl(trial.picture) }), plan(board)),
    el(
      "div",
      { class: "stack" },
      notices(board.problems),
      !blocked && trialCard(editor),
      saved && el("p", { class: "notice good" }, el("b", {}, `Saved as ${name}. `), !playable && ["To play on it, run ", el("code", {}, `tableref watch --board "${folder}"`)]),
      el(
        "form",
        { class: "card stack", onsubmit },
        field("Name", input, name && "The earlier version is kept. Another name saves a copy."),
        el("button", { class: "primary", disabled: blocked }, playable ? "Save and play" : "Save the board"),
      ),
      el("details", { class: "card" }, el("summary", {}, "Print it, or send it to a friend"), el("div", { class: "row" }, printLinks(), saved && exportLink(name))),
    ),
  );
}
