// The pieces' sizes: proposed from a picture of them on the table, or typed.

import { button, el, reporting } from "/static/dom.js";
import { Measures, heading, nextKey, photoKeys, region, unitField } from "./controls.js";
import { Plan, Stage } from "./stage.js";

export function piecesStep(editor) {
  let chosen = editor.draft.board.pieces[0].key;
  const stage = new Stage("The pieces on the table", (at) => editor.send("measure", { piece: chosen, at }));
  const close = new Plan("The piece, from straight above");
  const closeView = el("div", { class: "close-view" }, close.element);
  const measures = new Measures(editor);
  const choose = (key) => {
    chosen = key;
    return update();
  };
  const pieceKey = ({ key, label, pressed }) => button(label, () => choose(key), { "aria-pressed": String(pressed) });
  const [tabs, showTabs] = region((pieces) => pieces.map(pieceKey), { class: "keys" });
  const [task, showTask] = region((text) => el("p", { class: "notice" }, text));

  const update = reporting(async () => {
    const { board, piece_photo: photo } = editor.draft;
    const piece = board.pieces.find(({ key }) => key === chosen) || board.pieces[0];
    const name = piece.label.toLowerCase();
    showTabs(board.pieces.map(({ key, label }) => ({ key, label, pressed: key === piece.key })));
    if (piece.close) showTask(`The drawn lines should lie on the ${name}'s own. If they do not, tap it in the picture or type its sizes.`);
    else showTask(photo ? `Tap the middle of a ${name} in the picture. ${piece.help}` : `Check these sizes against your own ${name}.`);
    measures.show(piece);
    stage.element.hidden = !photo;
    closeView.hidden = !piece.close;
    if (photo) await stage.open(photo);
    if (piece.close) {
      await close.open(piece.close.picture, piece.close.size);
      close.draw(piece.close.shapes);
    }
  });

  editor.ondraft = update;
  update();
  return el(
    "div",
    { class: "bench" },
    heading("How large are the pieces?", `${editor.draft.board.pieces_help} Then have them measured, or type their sizes.`),
    el("div", { class: "stack" }, el("div", { class: "options" }, photoKeys(editor, "pieces", { camera: "Measure them", doing: "Measuring the pieces…" })), stage.element),
    el("div", { class: "stack" }, el("div", { class: "card stack" }, tabs, task, closeView, measures.element, unitField(editor)), nextKey(editor)),
  );
}
