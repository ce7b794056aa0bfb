// The controls that several steps share.

import { button, el, fill, view } from "/static/dom.js";

const UNITS = { mm: "Millimetres", cm: "Centimetres", in: "Inches" };
const PAPERS = { a4: "A4 sheets", letter: "Letter sheets", whole: "One large sheet" };

const LONG_ASPECT = 2.4;

/** A long table takes the whole width, with the keys below it. */
export const benchClass = ({ size }) => (size[0] / size[1] > LONG_ASPECT ? "bench long" : "bench");

export const heading = (question, help) => el("header", {}, el("h1", {}, question), el("p", { class: "muted" }, help));

export const nextKey = (editor, label = "Next") => button(label, () => editor.next(), { class: "primary" });

export const notices = (problems) => problems.map(({ text, fatal }) => el("p", { class: `notice ${fatal ? "bad" : "warn"}` }, `${text}.`));

export const field = (label, input, help) => el("label", { class: "field" }, el("span", {}, label), input, help && el("small", {}, help));

/** Returns [element, update(data)]. */
export function region(draw, attributes = { class: "stack" }) {
  const element = el("div", attributes);
  const update = view(element, draw);
  const shown = (data) => {
    update(data);
    element.hidden = !element.childElementCount;
  };
  return [element, shown];
}

export function unitField(editor) {
  const options = Object.entries(UNITS).map(([value, name]) => el("option", { value, selected: value === editor.draft.unit }, name));
  return field("Unit", el("select", { onchange: (event) => editor.send("unit", { unit: event.target.value }) }, options));
}

/** Typed lengths. They are filled in place, so that the one being typed in keeps its text and the cursor. */
export class Measures {
  constructor(editor) {
    this.element = el("div", { class: "pair" });
    this.inputs = [];
    this.editor = editor;
  }

  show(part) {
    const { key, measures } = part || { measures: [] };
    if (key !== this.key) this.build(key, measures);
    this.element.hidden = !measures.length;
    this.inputs.forEach((input, index) => {
      if (input === document.activeElement && input.value !== input.defaultValue && input.value !== input.sent) return;
      input.value = input.defaultValue = measures[index].text;
      input.removeAttribute("aria-invalid");
    });
  }

  build(key, measures) {
    const typed = (measure) => async (event) => {
      const input = event.target;
      input.sent = input.value;
      await this.editor.send("type", { part: key, measure, text: input.value }).catch((error) => {
        input.setAttribute("aria-invalid", "true");
        throw error;
      });
    };
    this.key = key;
    this.inputs = measures.map((_, index) => el("input", { autocomplete: "off", onchange: typed(index) }));
    fill(this.element, measures.map(({ label, help }, index) => field(label, this.inputs[index], help)));
  }
}

export function fileKey(label, accept, onfile) {
  const onchange = ({ target }) => target.files.length && onfile(target.files[0]).finally(() => (target.value = ""));
  return el("label", { class: "button file" }, label, el("input", { type: "file", accept, onchange }));
}

/** From the camera, or from a file. `use` is "table", "pieces" or "trial". */
export function photoKeys(editor, use, { camera = "Take it with the camera", doing, then = () => {} }) {
  const take = async (path, body) => then(await editor.send(`${path}/${use}`, body, doing));
  return [editor.draft.camera && button(camera, () => take("snapshots")), fileKey("Choose a photo", "image/*", (file) => take("photos", file))];
}

export const exportLink = (name) => el("a", { class: "button", href: `api/board.zip?${new URLSearchParams({ name })}`, download: `${name}.board.zip` }, "Export");

/** Of that board, or with no name, of the draft. */
export const printLinks = (name) =>
  Object.entries(PAPERS).map(([paper, label]) => {
    const href = `api/board.pdf?${new URLSearchParams({ paper, ...(name && { name }) })}`;
    return el("a", { class: "button", href, download: `${name || "board"}-${paper}.pdf` }, label);
  });
