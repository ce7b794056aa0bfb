// The last step: what is still wrong, a name, and what to do with the board.

import { button, el, reporting } from "/static/dom.js";
import { field, heading, notices, printLinks } from "./controls.js";
import { Stage } from "./stage.js";

function saved(editor) {
  const { folder, name, playable } = editor.draft;
  const play = async () => {
    await editor.send("play");
    location.assign(editor.back ?? "/");
  };
  return [
    el("p", { class: "notice good" }, el("b", {}, `Saved as ${name}. `), "To share it, send a copy of its folder: ", el("code", {}, folder)),
    playable
      ? button("Play on it", play, { class: "primary" })
      : el("p", { class: "notice" }, "To play on it, run ", el("code", {}, `tableref watch --board "${folder}"`)),
  ];
}

export function saveStep(editor) {
  const { board, name, saved: isSaved } = editor.draft;
  const stage = new Stage("The finished board");
  const input = el("input", { value: name, required: true, maxlength: 60, placeholder: "Kitchen table", autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    return editor.send("save", { name: input.value });
  };
  reporting(async () => {
    await stage.open(board.surface, board.size);
    stage.plan.draw(board.sheets.flatMap(({ parts }) => parts.flatMap(({ shapes }) => shapes)));
  })();
  const blocked = board.problems.some(({ fatal }) => fatal);
  return el(
    "div",
    { class: "bench" },
    heading(isSaved ? "Your board is ready" : "Does it all look right?", `The surface is ${board.size_text}. Each drawn line should lie on its painted one.`),
    stage.element,
    el(
      "div",
      { class: "stack" },
      notices(board.problems),
      isSaved && saved(editor),
      el(
        "form",
        { class: "card stack", onsubmit },
        field("Name", input, name && "Another name saves a copy."),
        el("button", { class: !isSaved && "primary", disabled: blocked }, "Save the board"),
      ),
      el("div", { class: "card stack" }, el("h2", {}, "Print it"), el("div", { class: "row" }, printLinks()), el("small", {}, "True to scale, with a paper crosshair if the game needs one.")),
    ),
  );
}
