// Confirming the four corners, and typing the table's size.

import { el, reporting } from "/static/dom.js";
import { field, heading, unitField } from "./controls.js";
import { Stage } from "./stage.js";

export function cornersStep(editor) {
  const { photo, placing, corner_help: help, board } = editor.draft;
  const stage = new Stage("Your photo");
  const corners = structuredClone(placing.corners);
  const remember = () =>
    editor.send("place", { corners, length: length.value, width: width.value, snap: snap.checked, turned: turned.checked });
  const side = (value) => el("input", { value, required: true, maxlength: 40, autocomplete: "off", onchange: remember });
  const tick = (checked) => el("input", { type: "checkbox", checked, onchange: remember });
  const flag = (label, input, text) => el("label", { class: "field flag" }, el("span", {}, label), input, el("small", {}, text));
  const [length, width, snap, turned] = [side(placing.length), side(placing.width), tick(placing.snap), tick(placing.turned)];
  const onsubmit = async (event) => {
    event.preventDefault();
    await remember();
    await editor.send("straighten");
    editor.next();
  };
  const dragged = (index, place) => {
    corners[index] = place;
    return remember();
  };
  reporting(async () => {
    await stage.open(photo);
    stage.hold(corners, dragged, true);
  })();
  editor.ondraft = () => {};
  return el(
    "div",
    { class: "bench" },
    heading("Where are the corners?", `Drag each point onto a corner of the playing surface. ${help}`),
    stage.element,
    el(
      "form",
      { class: "stack", onsubmit },
      el(
        "div",
        { class: "card stack" },
        el("h2", {}, "How large is that surface?"),
        el("div", { class: "pair" }, field("Length", length), field("Width", width)),
        unitField(editor),
        el("small", {}, "Measure between the same corners, to a millimetre. Any unit will do, with a decimal point or comma."),
        board && el("small", {}, "A new size, or turning it round, clears your marks. Undo brings them back."),
      ),
      el(
        "details",
        { class: "card", open: !placing.snap || placing.turned },
        el("summary", {}, "More"),
        el(
          "div",
          { class: "stack" },
          flag("Snap to the table's edges", snap, "Turn this off if the edge is hidden, or the wrong one is found."),
          flag("Turn it round", turned, "Puts the photo's right-hand end on the left."),
        ),
      ),
      el("button", { class: "primary" }, "Straighten it"),
    ),
  );
}
