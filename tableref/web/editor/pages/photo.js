// The first step: the game, and a photo of the empty table. Or a board that is there already, to change or print.

import { get } from "/static/api.js";
import { button, dialog, el, fill, reporting } from "/static/dom.js";
import { words } from "/static/forms.js";
import { heading, nextKey, photoKeys, printLinks } from "./controls.js";
import { pictureUrl } from "./stage.js";

const ADVICE =
  "Clear the table. Take it from above, in even light, with all four corners in view. Any camera will do: it need not be the one that referees.";

function shelf(editor) {
  const list = el("div", { class: "stack" });
  const open = async (name) => {
    await editor.send("open", { name });
    editor.show();
  };
  const print = (name) =>
    dialog(`Print ${name}`, el("p", {}, "A PDF that is true to scale. Its last page says how to put it together."), el("div", { class: "options" }, printLinks(name)));
  const row = (name) =>
    el("div", { class: "row" }, el("span", { class: "grow" }, words(name.replaceAll("-", " "))), button("Change", () => open(name)), button("Print", () => print(name)));
  reporting(async () => fill(list, (await get("api/boards")).boards.map(row)))();
  return el("div", { class: "card stack" }, el("h2", {}, "No table yet? Print one, or change a board"), list);
}

export function photoStep(editor) {
  const { games, game, photo, placing, board } = editor.draft;
  const gameKey = (each) => button(each.title, () => editor.send("game", { game: each.game }), { "aria-pressed": String(each.game === game) });
  const taken = () => editor.draft.placing && editor.show("Corners");
  return el(
    "div",
    { class: "stack narrow" },
    heading("Teach it your own table", "A photo, a tape measure and about five minutes. Your work is kept as you go."),
    el("div", { class: "card stack" }, el("h2", {}, "Which game?"), el("div", { class: "options" }, games.map(gameKey))),
    el(
      "div",
      { class: "card stack" },
      el("h2", {}, "A photo of the empty table"),
      el("p", { class: "muted" }, ADVICE),
      photo && el("img", { class: "thumbnail", alt: "Your photo", src: pictureUrl(photo) }),
      el("div", { class: "options" }, photoKeys(editor, "table", taken)),
    ),
    placing && nextKey(editor),
    shelf(editor),
    (photo || board) && button("Start again", () => editor.send("again"), { class: "quiet" }),
  );
}
