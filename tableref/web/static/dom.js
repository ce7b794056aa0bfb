// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reporting(value));
    else if (name === "style") Object.entries(value).forEach(([property, css]) => element.style.setProperty(property, css));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** el("button", { class: "primary", onclick: start }, "Start"). An error in a handler is shown as a toast. */
export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, label);

/** A button for something that must happen once: the second click of a double click does nothing. */
export const key = (label, onclick, attributes = {}) => button(label, (event) => event.detail < 2 && onclick(event), attributes);

/** Replaces an element's children. Lists are flattened; false, null and "" are left out. */
export function fill(element, ...children) {
  const whole = document.createDocumentFragment();
  children.flat(Infinity).forEach((child) => (child || child === 0) && whole.append(child));
  element.textContent = "";
  element.append(whole);
  return element;
}

/** Returns update(data), which redraws only when the data differ: a key must not vanish from under a finger. */
export function view(element, draw) {
  let shown;
  return (data) => {
    const text = JSON.stringify(data === undefined ? null : data);
    if (text !== shown) fill(element, draw(data));
    shown = text;
  };
}

const TOAST_MS = 6000;

export function toast(text, tone = "", ms = TOAST_MS) {
  document.querySelectorAll(".toast").forEach((old) => old.remove());
  const note = el("div", { class: `toast ${tone}`, role: "alert", onclick: () => note.remove() }, text);
  // Nothing outside an open dialog can be seen above it.
  ([...document.querySelectorAll("dialog[open]")].pop() || document.body).append(note);
  if (ms < Infinity) setTimeout(() => note.remove(), ms);
}

export function reporting(handler) {
  return async (...parameters) => {
    try {
      return await handler(...parameters);
    } catch (error) {
      toast(error.message, "bad");
      if (error.status === undefined) throw error;
    }
  };
}

/** Opens a modal sheet, which removes itself when closed. */
export function dialog(title, ...content) {
  const sheet = el("dialog", { "aria-label": title, onclose: () => sheet.remove() });
  const close = button("✕", () => sheet.close(), { class: "quiet", "aria-label": "Close" });
  fill(sheet, el("header", {}, el("h2", {}, title), close), el("div", { class: "stack" }, content));
  document.body.append(sheet);
  sheet.showModal();
  return sheet;
}

/** 65.2 seconds is "1:05". */
export function minutes(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
