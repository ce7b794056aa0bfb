// The first step: the game, and a photo of the empty table. Or a board that is there already, to change or print.

import { get } from "/static/api.js";
import { button, dialog, el, fill, reporting } from "/static/dom.js";
import { words } from "/static/forms.js";
import { exportLink, fileKey, heading, nextKey, photoKeys, printLinks } from "./controls.js";
import { pictureUrl } from "./stage.js";

const ADVICE =
  "Clear the table. Take it from above, in even light, with all four corners in view. Any camera will do: it need not be the one that referees.";

function shelf(editor) {
  const list = el("div", { class: "stack" });
  const open = async (name, version) => {
    await editor.send("open", { name, version });
    editor.show();
  };
  const print = (name) =>
    dialog(`Print ${name}`, el("p", {}, "A PDF that is true to scale. Its last page says how to put it together."), el("div", { class: "options" }, printLinks(name)));
  const versions = (name, earlier) => {
    const key = (version) => button(`Until ${version}`, () => open(name, version).then(() => sheet.close()));
    const sheet = dialog(`Earlier versions of ${name}`, el("p", {}, "Open one, and save it to bring it back."), earlier.map(key));
  };
  const row = (name, earlier) =>
    el(
      "div",
      { class: "row" },
      el("span", { class: "grow" }, words(name.replace(/-/g, " "))),
      earlier.length > 0 && button("Earlier", () => versions(name, earlier)),
      button("Change", () => open(name)),
      button("Print", () => print(name)),
      exportLink(name),
    );
  const take = (file) => editor.send("import", file).then(() => editor.show("Try"));
  reporting(async () => {
    const { boards, earlier } = await get("api/boards");
    fill(list, boards.map((name) => row(name, earlier[name])));
  })();
  return el("div", { class: "card stack" }, el("h2", {}, "Or change, print or share a board"), list, fileKey("Import a friend's board", ".zip,application/zip", take));
}

export function photoStep(editor) {
  const { games, game, photo, placing, board } = editor.draft;
  const gameKey = (each) => button(each.title, () => editor.send("game", { game: each.game }, photo && "Looking for the table…"), { "aria-pressed": String(each.game === game) });
  const taken = () => editor.draft.placing && editor.show("Corners");
  return el(
    "div",
    { class: "stack narrow" },
    heading("Teach it your own table", "A photo and one length. Your work is kept as you go."),
    el("div", { class: "card stack" }, el("h2", {}, "Which game?"), el("div", { class: "options" }, games.map(gameKey))),
    el(
      "div",
      { class: "card stack" },
      el("h2", {}, "A photo of the empty table"),
      el("p", { class: "muted" }, ADVICE),
      photo && el("img", { class: "thumbnail", alt: "Your photo", src: pictureUrl(photo) }),
      el("div", { class: "options" }, photoKeys(editor, "table", { doing: "Looking for the table…", then: taken })),
    ),
    placing && nextKey(editor),
    shelf(editor),
    (photo || board) && button("Start again", () => editor.send("again"), { class: "quiet" }),
  );
}
