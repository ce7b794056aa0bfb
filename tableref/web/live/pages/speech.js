// Spoken calls, by the browser's own voice. Each screen chooses for itself.

import { toast } from "/static/dom.js";

const KEY = "speak";
let heard = null;

export const canSpeak = "speechSynthesis" in window;
export const isSpeaking = () => canSpeak && localStorage.getItem(KEY) === "yes";

const say = (text) => speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }));

export function setSpeaking(on) {
  localStorage.setItem(KEY, on ? "yes" : "no");
  speechSynthesis.cancel();
  if (on) say("Calls will be spoken.");
}

/** After each load, iOS stays silent until the page has spoken from inside a tap. */
export function speakAfterFirstTap() {
  if (!isSpeaking()) return;
  toast("Tap anywhere to hear the calls.", "", Infinity);
  document.addEventListener("click", () => (toast("Calls will be spoken."), say("Calls will be spoken.")), { once: true, capture: true });
}

/** Says the newest call and question, unless they were there when the page opened. */
export function announce({ id, calls, questions }) {
  const lines = [
    ...calls.map((call) => [`${id}/${call.id}/${call.text}`, `${call.text}. ${call.reasons.join(" ")}`]),
    ...questions.map((question) => [`${id}/${question.id}`, question.text]),
  ];
  const fresh = heard ? lines.filter(([key]) => !heard.has(key)) : [];
  heard = heard || new Set();
  lines.forEach(([key]) => heard.add(key));
  if (!fresh.length || !isSpeaking()) return;
  speechSynthesis.cancel();
  fresh.slice(-2).forEach(([, text]) => say(text));
}
