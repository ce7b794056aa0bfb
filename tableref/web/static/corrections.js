// A correction is shown with its consequences, and saved only once they have been seen.

import { commandId } from "./api.js";
import { dialog, el, minutes } from "./dom.js";

const NAME_KEY = "tableref-reviewer";
export const CONFLICT = 409;

const TONES = { question: "bad", refused: "bad", close: "warn", assumed: "warn", provisional: "warn", reread: "warn", corrected: "good", upheld: "good" };
const MEANINGS = {
  close: "The camera is not sure of it.",
  assumed: "Nobody said so: it follows from the play.",
  provisional: "It rests on an open question.",
  reread: "An earlier correction has changed what it means.",
  refused: "The rules do not allow it here, so it does not count.",
};

export const toneOf = ({ marks }) => marks.map((mark) => TONES[mark]).find(Boolean) || "";

export const badges = ({ marks }) => marks.map((mark) => el("span", { class: `badge ${TONES[mark] || ""}`, title: MEANINGS[mark] }, mark));

/** Why a call may be wrong through no fault of its own. */
export const caveats = ({ marks, rests_on }) => [
  marks.includes("reread") && el("p", { class: "notice warn" }, `${MEANINGS.reread} Check it.`),
  rests_on && el("p", { class: "notice warn" }, `It rests on ${rests_on.text}: ${rests_on.asks}`),
];

/** Every ruling that a call has had, if there is more to say than what it is. */
export function decisionList(decisions) {
  const row = ({ what, by, note }) => el("li", {}, what, " ", el("small", {}, `by ${by}`), note && `: “${note}”`);
  if (decisions.length < 2 && !decisions[0].note) return null;
  return el("div", {}, el("h3", {}, "History"), el("ol", { class: "decisions" }, decisions.map(row)));
}

const standing = (label, { score, headline }) => el("div", { class: "notice" }, el("h3", {}, label), el("strong", {}, score), headline);

function changeRow({ t, was, now, reason, reread }) {
  const words = [was && was !== now && [el("s", {}, was), " "], now && el("b", {}, now)];
  const note = !now ? "no longer counts" : !was ? "now counts" : reread && "reread";
  return el("li", {}, el("time", {}, minutes(t)), el("div", {}, words, " ", note && el("span", { class: "badge warn" }, note), el("small", {}, reason)));
}

function changeList({ changes, unlisted, questions }) {
  const rows = [changes.map(changeRow), unlisted > 0 && el("li", {}, el("time"), `and ${unlisted} more`)];
  return [
    changes.length > 0 && el("div", {}, el("h3", {}, "Calls that change"), el("ol", { class: "changes" }, rows)),
    questions.map((text) => el("p", { class: "notice warn" }, `It will then ask: ${text}`)),
  ];
}

/**
 * Resolves true once `send(decision)` has saved it, and false if the sheet is closed instead. If someone else has
 * got there first, the sheet closes and their ruling is thrown.
 * Options: an `evidence` picture; `opened(sheet)`; and `needless(preview)`, which may spare the second tap.
 */
export async function confirm(title, decision, send, { evidence, opened = () => {}, needless = () => false } = {}) {
  const preview = await send({ ...decision, dry_run: true });
  const settled = { ...decision, id: commandId(), seen: preview.revision };
  if (needless(preview)) return send(settled).then(() => true);
  const by = el("input", { name: "by", maxlength: 60, value: localStorage.getItem(NAME_KEY) });
  const note = el("input", { name: "note", maxlength: 2000, autocomplete: "off" });
  const field = (label, input) => el("label", { class: "field" }, el("span", {}, label), input);
  return new Promise((resolve, reject) => {
    const onsubmit = async (event) => {
      event.preventDefault();
      localStorage.setItem(NAME_KEY, by.value);
      try {
        await send({ ...settled, by: by.value, note: note.value });
        resolve(true);
      } catch (error) {
        if (error.status !== CONFLICT) throw error;
        reject(error);
      }
      sheet.close();
    };
    const sheet = dialog(
      title,
      evidence && el("img", { class: "evidence", src: evidence, alt: "The new measurement" }),
      el("div", { class: "change" }, standing("The game now", preview.before), standing("After this", preview.after)),
      changeList(preview),
      el("form", { class: "stack", onsubmit }, el("div", { class: "fields" }, field("Why", note), field("Your name", by)), el("button", { class: "primary" }, "Save")),
    );
    sheet.addEventListener("close", () => resolve(false));
    opened(sheet);
  });
}
