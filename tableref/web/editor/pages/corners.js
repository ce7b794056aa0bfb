// Confirming the four corners, and typing the table's size.

import { el, reporting } from "/static/dom.js";
import { field, heading, unitField } from "./controls.js";
import { Stage } from "./stage.js";

const TYPING_MS = 300;

export function cornersStep(editor) {
  const { photo, placing, corner_help: help, length_help: lengthHelp, board } = editor.draft;
  const stage = new Stage("Your photo");
  const corners = [...placing.corners];
  const remember = () =>
    editor.send("place", { corners, length: length.value, width: width.value, snap: snap.checked, turned: turned.checked });
  let pause;
  const oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(reporting(remember), TYPING_MS);
  };
  const side = (value, required) => el("input", { value, required, maxlength: 40, autocomplete: "off", oninput });
  const tick = (checked) => el("input", { type: "checkbox", checked, onchange: remember });
  const flag = (label, input, text) => el("label", { class: "field flag" }, el("span", {}, label), input, el("small", {}, text));
  const [length, width, snap, turned] = [side(placing.length, true), side(placing.width, false), tick(placing.snap), tick(placing.turned)];
  const onsubmit = async (event) => {
    event.preventDefault();
    clearTimeout(pause);
    await remember();
    await editor.send("straighten", {}, "Straightening the picture, and finding what is painted on it…");
    editor.next();
  };
  const dragged = (index, place) => {
    corners[index] = place;
    return remember();
  };
  reporting(async () => {
    await stage.open(photo);
    stage.hold(corners, dragged, true);
    if (!length.value) length.focus({ preventScroll: true });
  })();
  editor.ondraft = () => {};
  return el(
    "div",
    { class: "bench" },
    heading("Is this the playing surface?", `Drag a point that is not on its corner. ${help} If anything lies on it, clear it and take the photo again.`),
    stage.element,
    el(
      "form",
      { class: "stack", onsubmit },
      el(
        "div",
        { class: "card stack" },
        el("h2", {}, "How long is it?"),
        field("Length", length, `${lengthHelp} Any unit will do: 122 cm, 48 in.`),
        board && el("small", {}, "A new size, or turning it round, clears your marks. Undo brings them back."),
      ),
      el(
        "details",
        { class: "card", open: Boolean(placing.width) || !placing.snap || placing.turned },
        el("summary", {}, "More"),
        el(
          "div",
          { class: "stack" },
          field("Width", width, "It is measured from the photo, unless you type it."),
          unitField(editor),
          flag("Snap to the table's edges", snap, "Turn this off if the edge is hidden, or the wrong one is found."),
          flag("Turn it round", turned, "Puts the photo's right-hand end on the left."),
        ),
      ),
      el("button", { class: "primary" }, "Next"),
    ),
  );
}
