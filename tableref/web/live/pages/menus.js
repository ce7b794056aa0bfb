// The sheets behind the play page's buttons.

import { linkCards } from "/club/links.js";
import { rosterPicker } from "/club/picker.js";
import { get, post } from "/static/api.js";
import { button, dialog, el, toast } from "/static/dom.js";
import { ask, form } from "/static/forms.js";
import { Picture } from "/static/picture.js";
import { openAllCalls, openReview, undo } from "./calls.js";
import { askReplayOptions } from "./challenge.js";
import { command, evening, holdWhileOpen } from "./connection.js";
import { openFilm } from "./films.js";
import { canSpeak, isSpeaking, setSpeaking } from "./speech.js";

const HOW = ["automatic", "only proposed"];

export const nameOptions = (sides, named = (side) => side.name !== side.label) =>
  sides.map((side) => ({ key: side.key, label: side.label, kind: "text", default: named(side) ? side.name : "" }));

export async function openRules() {
  const { title, rulebook } = await get("/api/rules");
  const parts = rulebook.map(([heading, text]) => el("section", {}, el("h3", {}, heading), el("p", {}, text)));
  holdWhileOpen(dialog(`${title}: the rules`, parts), "rules");
}

export function askNextPlayers({ scoreboard: { sides, winner } }) {
  const stays = (side) => side.key === winner && side.name !== side.label;
  const sheet = ask("Next players", nameOptions(sides, stays), (fields) => evening("warm-up", { names: fields.values() }), "Warm up");
  const fields = sheet.querySelector(".fields");
  fields.after(rosterPicker(fields));
}

async function askAdjustment() {
  const { adjustable } = await get("/api/adjustable");
  const submit = async (fields) => {
    const set = fields.changes();
    if (Object.keys(set).length) await command({ do: "enter", event: { type: "adjust", set } });
  };
  holdWhileOpen(ask("Set by hand", adjustable, submit, "Set"), "review");
}

export const kindOptions = (kinds) =>
  kinds.map(({ type, label, proposed }) => ({ key: type, label, kind: "choice", choices: HOW, default: HOW[Number(proposed)] }));

export const proposedTypes = (values) => Object.keys(values).filter((type) => values[type] === HOW[1]);

function askAutomatic({ kinds }) {
  const submit = (fields) => post("/api/proposed", { types: proposedTypes(fields.values()) }, "PUT");
  ask("What the camera calls by itself", kindOptions(kinds), submit, "Save");
}

async function openScreens() {
  const [{ obs }, cards] = await Promise.all([get("/api/screens"), linkCards()]);
  dialog("Other screens", cards, el("h3", {}, "A browser source in OBS"), el("code", {}, obs));
}

export async function point(key, picture, event) {
  const [x, y] = picture.pixel(event);
  await post("/api/point", { key, x, y });
  toast("Got it.", "good");
}

/** The picture, large enough for a finger. */
export async function askPoint({ key, label }) {
  const picture = new Picture();
  await picture.show(`/api/snapshot.jpg?at=${Date.now()}`);
  const onclick = async (event) => {
    await point(key, picture, event);
    sheet.close();
  };
  const pane = el("div", { class: "pan", onclick }, picture.element);
  const sheet = dialog(label, pane);
  sheet.classList.add("wide");
  pane.scrollLeft = (pane.scrollWidth - pane.clientWidth) / 2;
}

/** Leaving a game that is under way takes a second tap. */
function leaving(state, go) {
  if (state.stage !== "playing") return go();
  const leave = async () => {
    await go();
    sheet.close();
  };
  const sheet = dialog("Leave this game?", el("p", {}, "It stays under Past games, and can be continued from there."), button("Leave it", leave, { class: "primary" }));
}

function speechSwitch() {
  const fields = form([{ key: "speak", label: "Speak the calls on this screen", kind: "flag", default: isSpeaking() }]);
  fields.element.addEventListener("change", () => setSpeaking(fields.values().speak));
  return fields.element;
}

export function openMenu(state) {
  const item = (label, act, forAnyone = false) => button(label, () => (sheet.close(), act()), { class: !forAnyone && "organiser" });
  const link = (label, href) => el("a", { class: "button", href }, label);
  const group = (title, ...items) => el("section", {}, el("h3", {}, title), el("div", { class: "menu" }, items));
  const sheet = dialog(
    state.title,
    group(
      "This game",
      item("Undo", undo),
      item("All calls", () => openAllCalls(state), true),
      item("Set by hand", askAdjustment),
      state.counts && item("Review", () => openReview(state.id), true),
      state.kinds.length > 0 && item("Automatic calls", () => askAutomatic(state)),
      state.kinds.length > 0 && item("Replays", () => askReplayOptions(state)),
      state.counts && item("Highlights", () => openFilm(state.id)),
    ),
    group(
      "The evening",
      item("Start again", () => leaving(state, () => evening("start"))),
      item("Next players", () => leaving(state, () => askNextPlayers(state))),
      link("Club", "/club/"),
      link("Past games", "/games.html"),
      el("a", { class: "button organiser", href: "/setup.html" }, "Set up"),
      item("Other screens", openScreens),
    ),
    canSpeak && speechSwitch(),
  );
}
