// The keypad, from Action data: { label, group, event, inputs }.

import { button, el } from "./dom.js";
import { ask } from "./forms.js";

function key(action, enter) {
  if (!action.inputs.length) return button(action.label, () => enter(action.event, action));
  const submit = (fields) => enter(fields.values(action.event), action);
  return button(`${action.label}…`, () => ask(action.label, action.inputs, submit));
}

/** Calls enter(event, action) when a key is pressed, having asked for its inputs. */
export function keypad(actions, enter) {
  const group = (name) => {
    const keys = actions.filter((action) => action.group === name).map((action) => key(action, enter));
    return el("section", { "aria-label": name }, el("h3", {}, name), el("div", { class: "keys" }, keys));
  };
  return el("div", { class: "keypad" }, [...new Set(actions.map((action) => action.group))].map(group));
}
