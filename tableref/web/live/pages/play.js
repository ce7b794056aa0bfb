// The play page: scoreboard, picture, calls and keypad.

import { mountNext } from "/club/next.js";
import { markSpectator, request } from "/static/api.js";
import { keepAwake } from "/static/awake.js";
import { button, el, fill, reporting, view } from "/static/dom.js";
import { keypad } from "/static/keypad.js";
import { earlierCalls, latestCall, openQuestions, openReview } from "./calls.js";
import { LivePicture } from "./camera.js";
import { command, evening, follow } from "./connection.js";
import { openFilm } from "./films.js";
import { askNextPlayers, askPoint, openMenu, openRules, point } from "./menus.js";
import { ReplayScreen } from "./replay.js";
import { Scoreboard } from "./scoreboard.js";
import { announce, speakAfterFirstTap } from "./speech.js";

const ACTIVITIES = { waiting: "Watching", hand: "Hand in view", moving: "In motion" };
const SIGNALS = { none: "Keypad only", connecting: "Connecting", lost: "Camera lost", ended: "Video ended" };
const TELEVISION_PX = 1800;

const part = (id) => document.getElementById(id);
const scoreboard = new Scoreboard(part("scoreboard"));
const live = new LivePicture();
const replayScreen = new ReplayScreen(button("✕", () => request("/api/replay", { method: "DELETE" }), { class: "organiser", "aria-label": "End the replay" }));
const pointerKeys = el("section", { class: "pointers" });
let state;
let pointers = [];
let ended = false;
let fixtureDue = false;
const lookForNext = mountNext(part("next"), (due) => ((fixtureDue = due), state && showStage()));

const banner = (tone, text, ...keys) => el("div", { class: `notice row ${tone}` }, el("span", { class: "grow" }, text), keys);
const primary = (label, onclick) => button(label, onclick, { class: "primary" });

function stageBanner({ stage: name, waiting, winner, ended, rests_on, fixtureDue }) {
  // While a match of the club's is due, its own key is the one to press: these start a friendly.
  const start = (label) => button(label, () => evening("start"), { class: !fixtureDue && "primary" });
  if (name === "warm-up") return banner("good", [el("b", {}, "Warm-up. "), "Calls are shown, but do not count."], start("Start"));
  if (name === "over") {
    const keys = [start("Rematch"), button("Next players", () => askNextPlayers(state)), button("Highlights", () => openFilm(state.id)), button("Review", () => openReview(state.id))];
    const result = el("b", {}, "Game over.", winner && [" ", el("bdi", {}, winner), " wins."]);
    return banner(rests_on ? "warn" : "good", [result, rests_on && ` The result rests on ${rests_on.text}.`], keys);
  }
  if (ended) return banner("", "The video has ended.", button("Play it again", () => evening("start")));
  return waiting && banner("warn", "The clocks wait for the next play.", primary("Continue", () => evening("continue")));
}

function activityBadge({ signal, activity, held }) {
  const tone = { live: activity === "waiting" ? "good" : "warn", lost: "bad" }[signal] || "";
  return [el("span", { class: `badge lamp ${tone}` }, SIGNALS[signal] || ACTIVITIES[activity]), held && el("span", { class: "badge warn" }, "Clocks stopped")];
}

function pointerGroup(each) {
  const key = (pointer, index) => button(pointer.label, () => askPoint(pointer), { class: index === 0 && "primary" });
  return each.length > 0 && [el("h3", {}, "Tap on the picture"), el("div", { class: "keys" }, each.map(key))];
}

/** Groups in which the camera can enter nothing come before those that it looks after. */
function mostNeededFirst({ keypad: actions, kinds }) {
  const seen = new Set(actions.filter(({ event }) => kinds.some(({ type }) => type === event.type)).map(({ group }) => group));
  return [false, true].flatMap((isSeen) => actions.filter(({ group }) => seen.has(group) === isSeen));
}

function showKeypad(shown) {
  document.body.classList.toggle("keyless", !shown);
  part("keys").setAttribute("aria-pressed", shown);
}

function toggleKeypad() {
  const shown = document.body.classList.contains("keyless");
  localStorage.setItem("keypad", shown);
  showKeypad(shown);
}

const show = {
  stage: view(part("stage"), stageBanner),
  troubles: view(part("notices"), (notices) => notices.map(({ tone, text }) => banner(tone, text))),
  activity: view(part("activity"), activityBadge),
  questions: view(part("questions"), openQuestions),
  latest: view(part("latest"), latestCall),
  earlier: view(part("earlier"), earlierCalls),
  keypad: view(part("keypad"), (actions) => [pointerKeys, keypad(actions, (event) => command({ do: "enter", event }))]),
  pointers: view(pointerKeys, pointerGroup),
};

function showStage() {
  const { stage, waiting, rests_on, scoreboard: board } = state;
  const winner = board.sides.find(({ key }) => key === board.winner);
  show.stage({ stage, waiting, ended, winner: winner && winner.name, rests_on, fixtureDue });
  part("keypad").hidden = !state.keypad.length && !pointers.length;
}

function showState(next) {
  if (next.stage === "setup") return location.replace("/setup.html");
  if (!state || state.id !== next.id || state.stage !== next.stage) lookForNext();
  state = next;
  const { id, counts, calls, questions, rests_on } = state;
  document.title = `${state.title} · tableref`;
  scoreboard.show({ ...state.scoreboard, rests_on });
  showStage();
  show.questions({ id, counts, questions });
  show.latest({ id, counts, calls });
  show.earlier({ id, counts, calls });
  show.keypad(mostNeededFirst(state));
  announce(state);
  if (location.search === "?review" && counts) {
    history.replaceState(null, "", "/");
    openReview(id);
  }
}

function showStatus(status) {
  if (!state) return;
  pointers = status.pointers;
  ended = status.camera.signal === "ended";
  showStage();
  scoreboard.setClocks(status.clocks);
  show.troubles(status.notices);
  show.activity({ signal: status.camera.signal, activity: status.activity, held: status.held && status.clocks.length > 0 });
  show.pointers(pointers);
  document.body.classList.remove("offline");
  document.body.classList.toggle("blind", status.camera.signal === "none");
  live.element.classList.toggle("pointable", pointers.length > 0);
  live.update(status);
  replayScreen.update(status.replay, state.scoreboard.sides);
}

function showLost() {
  document.body.classList.add("offline");
  replayScreen.update(null);
  scoreboard.setClocks(scoreboard.running.map((clock) => ({ ...clock, running: false })));
  show.troubles([{ tone: "bad", text: "This screen has lost touch with tableref. Trying again…" }]);
}

fill(part("camera"), live.element, replayScreen.element);
fill(
  part("tools"),
  button("Keypad", toggleKeypad, { id: "keys" }),
  button("Rules", openRules),
  button("Menu", () => openMenu(state)),
);
showKeypad(JSON.parse(localStorage.getItem("keypad") || innerWidth < TELEVISION_PX));
live.element.addEventListener("click", reporting((event) => pointers.length && point(pointers[0].key, live.picture, event)));
markSpectator();
keepAwake();
speakAfterFirstTap();
follow({ state: showState, status: showStatus, lost: showLost });
