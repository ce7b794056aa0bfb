// Adding many players at once, from a pasted list or a spreadsheet's file. The names are shown before any is added.

import { ApiError, request } from "/static/api.js";
import { el, fill, toast } from "/static/dom.js";
import { change, field, muted, plural, sheetForm } from "./parts.js";
import { chips } from "./picker.js";

const TYPING_MS = 300;

export function openImport() {
  const text = el("textarea", { rows: 5, oninput: () => (clearTimeout(timer), (timer = setTimeout(() => read(text.value), TYPING_MS))) });
  const file = el("input", { type: "file", accept: ".csv,.tsv,.txt,text/*", onchange: () => read(file.files[0]) });
  const preview = el("div", { class: "stack", "aria-live": "polite" });
  let chosen = new Set();
  let reading = Promise.resolve();
  let timer;

  function read(body, columns = []) {
    timer = null;
    const url = `/api/players/import?dry_run=true${columns.map((column) => `&column=${column}`).join("")}`;
    const fail = (error) => {
      chosen = new Set();
      fill(preview, body && el("p", { class: "notice bad" }, error.message));
    };
    reading = reading.then(() => request(url, { method: "POST", body })).then((response) => response.json()).then((found) => show(body, found), fail);
  }

  function show(body, { columns, chosen: used, names, known, repeated }) {
    const fresh = names.filter((one) => !known.includes(one));
    const toggle = ({ index }) => read(body, used.includes(index) ? used.filter((other) => other !== index) : [...used, index]);
    const offered = columns.map((heading, index) => ({ index, name: heading || `Column ${index + 1}` }));
    chosen = new Set(fresh);
    fill(
      preview,
      columns.length > 1 && [el("h3", {}, used.length ? "The names are in" : "Tap the column of names; for two, the first name first"), chips(offered, ({ index }) => used.includes(index), toggle).element],
      fresh.length > 0 && [el("h3", {}, `${plural(fresh.length, "new name")}; tap any to leave it out`), chips(fresh.map((name) => ({ name })), ({ name }) => chosen.has(name), ({ name }) => chosen.delete(name) || chosen.add(name)).element],
      known.length > 0 && muted(`On the roster already: ${known.join(", ")}.`),
      repeated.length > 0 && muted(`Listed twice, and added once: ${repeated.join(", ")}. Two people need two names.`),
    );
  }

  async function add() {
    if (timer) clearTimeout(timer), read(text.value);
    await reading;
    if (!chosen.size) throw new ApiError("There is no new name to add.", 400);
    await change("POST", "/api/players", { names: [...chosen] });
    toast(`${plural(chosen.size, "player")} added.`, "good");
  }

  sheetForm("Add a list of players", [field("Paste the names", text, "One a line, or cells copied from a spreadsheet."), field("Or choose a CSV file", file), preview], "Add them", add);
}
