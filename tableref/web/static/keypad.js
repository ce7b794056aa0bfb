// The keypad, from Action data: { label, group, event, inputs }.

import { el, key } from "./dom.js";
import { ask } from "./forms.js";

function actionKey(action, enter) {
  if (!action.inputs.length) return key(action.label, () => enter(action.event, action));
  const submit = (fields) => enter(fields.values(action.event), action);
  return key(`${action.label}…`, () => ask(action.label, action.inputs, submit));
}

/** Calls enter(event, action) when a key is pressed, having asked for its inputs. */
export function keypad(actions, enter) {
  const group = (name) => {
    const keys = actions.filter((action) => action.group === name).map((action) => actionKey(action, enter));
    return el("section", { "aria-label": name }, el("h3", {}, name), el("div", { class: "keys" }, keys));
  };
  return el("div", { class: "keypad organiser" }, [...new Set(actions.map((action) => action.group))].map(group));
}
