// One step of marking the surface. The game says what its parts are, and what can be done with each.

import { button, el, reporting } from "/static/dom.js";
import { ask } from "/static/forms.js";
import { Cards } from "./cards.js";
import { Measures, benchClass, heading, nextKey, notices, region } from "./controls.js";
import { Stage } from "./stage.js";

const NARROW = "(max-width: 860px)";

function keypad(choices, press) {
  const key = ({ label, chosen, inputs }) => {
    const pressed = () => (inputs.length ? ask(label, inputs, (form) => press(label, form.values())) : press(label));
    return button(label, pressed, { "aria-pressed": chosen && "true" });
  };
  const groups = [...new Set(choices.map(({ group }) => group))];
  return groups.map((name) => el("div", {}, el("h3", {}, name), el("div", { class: "keys" }, choices.filter(({ group }) => group === name).map(key))));
}

export function sheetStep(editor, index) {
  const sheet = () => editor.draft.board.sheets[index];
  const press = (part) => (label, values) => editor.send("press", { sheet: index, part, label, values });
  const stage = new Stage("The table, from straight above", (at, reach) => editor.send("tap", { sheet: index, at, reach }));
  const measures = new Measures(editor);
  const [title, showTitle] = region((part) => part && el("div", {}, el("h2", {}, part.label), el("small", {}, part.help)));
  const [keys, showKeys] = region((part) => part && keypad(part.choices, press(part.key)), { class: "groups" });
  const panel = el("section", { class: "card stack part", "aria-label": "The chosen part" }, title, measures.element, keys);
  const partKey = ({ key, label, chosen }) => button(label, () => editor.send("select", { part: key }), { "aria-pressed": String(chosen) });
  const [list, showList] = region((parts) => parts.map(partKey), { class: "card keys" });
  const [commands, showCommands] = region((choices) => keypad(choices, press(null)), { class: "card groups" });
  const [problems, showProblems] = region(notices);
  const next = nextKey(editor, "They are right");
  const cards = new Cards(editor, () => next.focus({ preventScroll: true }));
  let shown;

  const update = reporting(async () => {
    const { surface, size, sheets, warnings, problems: all, problem_shapes: wrong } = editor.draft.board;
    const { parts, selected, choices, listed } = sheet();
    const chosenKey = selected && selected.key;
    cards.show(sheet());
    panel.hidden = !selected;
    showTitle(selected && { label: selected.label, help: selected.help });
    measures.show(selected);
    showKeys(selected && { key: selected.key, choices: selected.choices });
    showList(listed ? parts.map(({ key, label }) => ({ key, label, chosen: key === chosenKey })) : []);
    showCommands(choices);
    showProblems(index === sheets.length - 1 || wrong.length ? all : warnings);
    const first = !stage.plan.size;
    await stage.open(surface, size);
    if (first && !listed && matchMedia(NARROW).matches) stage.fillHeight();
    const shapes = (chosen) => parts.filter(({ key }) => (key === chosenKey) === chosen).flatMap((part) => part.shapes);
    stage.plan.draw([...shapes(false), ...wrong], "shapes");
    stage.plan.draw(shapes(true), "focus");
    stage.hold(selected ? selected.grips : [], (grip, to) => editor.send("drag", { part: selected.key, grip, to }));
    if (selected && selected.grips.length && selected.key !== shown) stage.reveal(selected.grips[0]);
    if (selected && chosenKey !== shown && sheet().cards.some(({ key, text }) => key === chosenKey && !text)) cards.focusNext(chosenKey);
    shown = chosenKey;
  });

  editor.ondraft = update;
  update();
  const help = `${sheet().help}${sheet().listed ? " Tap one that is wrong, and drag it." : ""}`;
  return el(
    "div",
    { class: benchClass(editor.draft.board) },
    heading(sheet().question, help),
    stage.element,
    el("div", { class: "stack side" }, panel, cards.element, list, commands, problems, next),
  );
}
