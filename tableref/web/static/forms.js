// Forms made from Option data: { key, help, kind, default, choices }.

import { ApiError } from "./api.js";
import { dialog, el } from "./dom.js";

/** "loss_of_down" is "Loss of down". */
export function words(key) {
  const text = String(key).replace(/[._]/g, " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function parseNumber(text) {
  const value = Number(text.replace(",", ".").replace("−", "-"));
  if (!Number.isFinite(value)) throw new Error(`“${text}” is not a number`);
  return value;
}

const parseList = (text) => text.split(",").map((item) => item.trim()).filter(Boolean);

function parseValue(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** JSON, or pairs such as "spot=40, score.red=7". */
function parseObject(text) {
  if (text.startsWith("{")) return JSON.parse(text);
  const pairs = parseList(text).map((pair) => pair.split("=").map((part) => part.trim()));
  if (pairs.some((pair) => pair.length !== 2)) throw new Error("type it as name=value, name=value");
  return nested(pairs.map(([key, value]) => [key, parseValue(value)]));
}

const pairsOf = (object, prefix = "") =>
  Object.entries(object).flatMap(([key, value]) =>
    value && typeof value === "object" ? pairsOf(value, `${prefix}${key}.`) : `${prefix}${key}=${value}`,
  );

const PARSERS = {
  number: parseNumber,
  text: (text) => text,
  list: parseList,
  point: (text) => parseList(text).map(parseNumber),
  object: parseObject,
};

function typed(option) {
  const shown = option.kind === "object" && option.default ? pairsOf(option.default).join(", ") : option.default;
  const input = el("input", { name: option.key, value: shown == null ? "" : String(shown), autocomplete: "off" });
  const read = () => (input.value.trim() ? PARSERS[option.kind](input.value.trim()) : undefined);
  return { input, read };
}

function choice(option) {
  const choices = option.choices.includes(option.default) ? option.choices : [undefined, ...option.choices];
  const item = (value) => el("option", { selected: value === option.default }, value == null ? "–" : words(value));
  const input = el("select", { name: option.key }, choices.map(item));
  return { input, read: () => choices[input.selectedIndex] };
}

function flag(option) {
  const input = el("input", { type: "checkbox", name: option.key, checked: Boolean(option.default) });
  return { input, read: () => input.checked };
}

function field(option) {
  const { input, read } = ({ choice, flag }[option.kind] || typed)(option);
  const name = option.label || words(option.key);
  const help = option.help && option.help !== name && el("small", {}, option.help);
  const element = el("label", { class: `field ${option.kind}` }, el("span", {}, name), input, help);
  const value = () => {
    try {
      return read();
    } catch (error) {
      input.focus();
      throw new ApiError(`${name}: ${error.message}`, 400);
    }
  };
  return { option, element, value };
}

/** Dots nest: [["score.red", 7]] is { score: { red: 7 } }, laid over a copy of `base`. */
export function nested(entries, base = {}) {
  const whole = JSON.parse(JSON.stringify(base));
  for (const [key, value] of entries) {
    const path = key.split(".");
    const last = path.pop();
    path.reduce((part, name) => (Object.keys(part).includes(name) ? part[name] : (part[name] = {})), whole)[last] = value;
  }
  return whole;
}

/**
 * Returns { element, values(base), changes() }. Empty fields are left out of both; changes() also leaves out those
 * still at their default. `current` holds values to show in place of the defaults.
 */
export function form(options, current = {}) {
  const offered = options.filter((option) => option.kind !== "file");
  const fields = offered.map((option) => field({ ...option, default: current[option.key] == null ? option.default : current[option.key] }));
  const entries = () => fields.map(({ option, value }) => [option.key, value()]).filter(([, value]) => value !== undefined);
  const defaults = new Map(offered.map((option) => [option.key, JSON.stringify(option.default)]));
  return {
    element: el("div", { class: "fields" }, fields.map(({ element }) => element)),
    values: (base) => nested(entries(), base),
    changes: () => nested(entries().filter(([key, value]) => JSON.stringify(value) !== defaults.get(key))),
  };
}

/** A sheet with a form. It stays open, showing the reason, if `submit(form)` throws. */
export function ask(title, options, submit, label = "Enter") {
  const fields = form(options);
  let sending = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    try {
      await submit(fields);
      sheet.close();
    } finally {
      sending = false;
    }
  };
  const sheet = dialog(title, el("form", { class: "stack", onsubmit }, fields.element, el("button", { class: "primary" }, label)));
  const first = sheet.querySelector("input, select");
  if (first) first.focus();
  return sheet;
}
