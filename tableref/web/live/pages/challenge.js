// A challenge: the clocks stop, every screen follows the frames, and the call is upheld or changed.

import { commandId, get, post, request } from "/static/api.js";
import { CONFLICT, confirm } from "/static/corrections.js";
import { button, dialog, el, key, toast } from "/static/dom.js";
import { ask } from "/static/forms.js";
import { keypad } from "/static/keypad.js";
import { command } from "./connection.js";
import { ReplayScreen } from "./replay.js";

const RENEW_MS = 3000;
const NO_LIMIT = "no limit";

export const replay = (call) => post("/api/replay", { call });

export async function askChallenger(callId) {
  const { scoreboard, replays } = await get("/api/state");
  const choice = (side) => {
    const left = replays.challenges_left[side.key];
    const label = [el("bdi", {}, side.name), left !== null && ` (${left} left)`];
    return key(label, () => challenge(callId, side).then(() => sheet.close()), { class: "primary grow", disabled: left === 0 });
  };
  const sheet = dialog("Who challenges?", el("div", { class: "row" }, scoreboard.sides.map(choice)));
}

/** Keys, a slider and the arrow keys, which call `moved()` once they have changed `at`. */
function stepper(at, frames, moved) {
  const go = (frame) => {
    slider.value = at.frame = Math.max(0, Math.min(frames - 1, frame));
    return moved();
  };
  const slider = el("input", { type: "range", class: "grow", min: 0, max: frames - 1, value: at.frame, "aria-label": "Frame", autofocus: true, oninput: () => go(Number(slider.value)) });
  const zoom = button("Close up", () => (zoom.setAttribute("aria-pressed", (at.close = !at.close)), moved()), { "aria-pressed": String(at.close) });
  const step = (label, name, by) => button(label, () => go(at.frame + by), { "aria-label": name });
  return el("div", { class: "row" }, step("◀", "Frame before", -1), slider, step("▶", "Frame after", 1), zoom);
}

async function challenge(callId, side) {
  const call = await get(`/api/calls/${encodeURIComponent(callId)}`);
  const url = `/api/challenges/${commandId()}`;
  const opened = await post(url, { call: callId, side: side.key });
  if (!opened) return;
  const at = { frame: opened.challenge.frame, close: opened.challenge.close };
  const screen = new ReplayScreen();

  // One at a time, so that the last frame asked for is the one that stays.
  let sending = Promise.resolve();
  let waiting = false;
  const send = () => {
    screen.update({ ...opened, challenge: { ...opened.challenge, ...at } }, [side]);
    if (waiting) return;
    waiting = true;
    sending = sending.then(() => ((waiting = false), post(url, at, "PUT"))).catch((error) => error.status === CONFLICT && sheet.close());
  };
  const signed = (body) => command(body.id ? { ...body, id: `challenge:${side.key}:${body.id}`, note: body.note || `Challenged by ${side.name}` } : body);
  const rule = async (title, decision, options) => {
    if (!(await confirm(title, { target: callId, ...decision }, signed, options))) return;
    sheet.close();
    toast(decision.do === "uphold" ? "The call stands." : "The call is changed.", "good");
  };
  const sheet = dialog(
    "Challenge",
    screen.element,
    opened.challenge.frames > 0 ? stepper(at, opened.challenge.frames, send) : el("small", {}, "The frames of this play are no longer kept."),
    el(
      "div",
      { class: "row" },
      key("It stands", () => rule("The call stands", { do: "uphold" }, { needless: () => true }), { class: "primary" }),
      call.alternatives.map(({ label, event }) => key(label, () => rule("Change the call", { do: "amend", event }))),
      key("Withdraw it", () => rule("Withdraw the call", { do: "void" }), { class: "danger" }),
    ),
    el("h2", {}, "Change it to"),
    keypad(call.keypad, (event) => rule("Change the call", { do: "amend", event })),
  );
  sheet.classList.add("wide");
  const timer = setInterval(send, RENEW_MS);
  send();
  sheet.addEventListener("close", async () => {
    clearInterval(timer);
    screen.update(null);
    await sending;
    await request(url, { method: "DELETE" }).catch(() => {});
  });
}

export function askReplayOptions({ replays }) {
  const limits = [NO_LIMIT, ...new Set([0, 1, 2, 3, 5, replays.challenges].filter((limit) => limit !== null).map(String))];
  const options = [
    { key: "auto", label: "Replay scores and close calls by themselves", kind: "flag", default: replays.auto_replay },
    { key: "limit", label: "Challenges that a side may lose in a game", kind: "choice", choices: limits, default: replays.challenges === null ? NO_LIMIT : String(replays.challenges) },
  ];
  const submit = (fields) => {
    const { auto, limit } = fields.values();
    return post("/api/replay/options", { auto_replay: auto, challenges: limit === NO_LIMIT ? null : Number(limit) }, "PUT");
  };
  ask("Replays and challenges", options, submit, "Save");
}
