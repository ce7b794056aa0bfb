// Small pieces that every part of the club's pages uses.

import { get, post } from "/static/api.js";
import { button, dialog, el } from "/static/dom.js";

export const CHANGED = "club-changed";

export const card = (title, ...content) => el("section", { class: "card stack" }, title && el("h2", {}, title), content);
export const muted = (...content) => el("p", { class: "muted" }, content);
export const badge = (text, tone = "") => el("span", { class: `badge ${tone}` }, text);
export const link = (label, href, more = {}) => el("a", { class: "button", href, ...more }, label);
export const primary = (label, onclick) => button(label, onclick, { class: "primary" });
export const row = (...content) => el("div", { class: "row" }, content);
/** What spectators do not see. */
export const organiser = (...content) => el("div", { class: "row organiser" }, content);
export const field = (label, input, help) => el("label", { class: "field" }, el("span", {}, label), input, help && el("small", {}, help));

/** Fenced in, so that a name in Hebrew or Arabic does not move the numbers beside it. */
export const name = (text) => el("bdi", {}, text);
export const versus = (home, away) => [name(home), el("span", { class: "versus" }, " v "), name(away)];
export const plural = (count, noun, several = `${noun}s`) => `${count} ${count === 1 ? noun : several}`;
export const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));
export const day = (date) => (date ? new Date(date.length > 10 ? date : `${date}T12:00`).toLocaleDateString([], { day: "numeric", month: "short", year: "numeric" }) : "");
export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value != null));
export const reviewLink = (game, call) => `/review/?${query({ game, call })}`;
export const fixtureUrl = (fixture) => `/api/competitions/${fixture.competition}/fixtures/${fixture.id}`;

/** Sends a change, and has the page drawn again whether or not it was refused. */
export async function change(method, url, body = {}) {
  try {
    return await post(url, body, method);
  } finally {
    dispatchEvent(new Event(CHANGED));
  }
}

export function select(choices, chosen, attributes = {}) {
  return el("select", attributes, choices.map(([value, label]) => el("option", { value, selected: String(value) === String(chosen) }, label)));
}

/** The first column heads its row. */
export function table(headings, rows, attributes = {}) {
  const line = ([first, ...rest]) => el("tr", {}, el("th", { scope: "row" }, first), rest.map((cell) => el("td", {}, cell)));
  return el("table", attributes, el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))), el("tbody", {}, rows.map(line)));
}

/** Resolves to whether the person agreed. */
export function agree(title, text, label) {
  return new Promise((resolve) => {
    const yes = () => {
      resolve(true);
      sheet.close();
    };
    const sheet = dialog(title, el("p", {}, text), row(primary(label, yes), button("Cancel", () => sheet.close())));
    sheet.addEventListener("close", () => resolve(false));
  });
}

/** A sheet with a form, which stays open if `submit` throws. */
export function sheetForm(title, content, label, submit) {
  const onsubmit = async (event) => {
    event.preventDefault();
    await submit();
    sheet.close();
  };
  const sheet = dialog(title, el("form", { class: "stack", onsubmit }, content, el("button", { class: "primary" }, label)));
  return sheet;
}

/** Runs `start(leave)`, asking first if that would leave a game that is under way. Resolves to whether it ran. */
export async function takeTable(start) {
  const { table_in_use: inUse } = await get("/api/club/next");
  if (inUse && !(await agree("Leave the game at the table?", "It stays under Past games, and can be continued later.", "Leave it"))) return false;
  await start(inUse);
  return true;
}

/** For the pieces that other pages mount. */
export function addStyles() {
  const href = "/club/widgets.css";
  if (!document.querySelector(`link[href="${href}"]`)) document.head.append(el("link", { rel: "stylesheet", href }));
}
