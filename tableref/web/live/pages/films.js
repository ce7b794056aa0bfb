// A film to keep: a game's highlights, or a clip of one call.

import { get, post, sleep } from "/static/api.js";
import { dialog, el, fill, reporting } from "/static/dom.js";
import { form } from "/static/forms.js";

const POLL_MS = 500;

export function openFilm(game, call = null) {
  const fields = form([
    { key: "upright", label: "Upright, for a phone", kind: "flag", default: false },
    ...(call ? [] : [{ key: "every", label: "Every play", kind: "flag", default: false }]),
  ]);
  const result = el("div", { class: "stack film" });
  const sheet = dialog(call ? "A clip of this call" : "Highlights", result, fields.element);
  sheet.classList.add("wide");
  const make = reporting(async () => {
    const bar = el("progress", { max: 1, value: 0, "aria-label": "Making the film" });
    fill(result, el("small", {}, "Making the film…"), bar);
    try {
      let job = await post("/api/films", { game, call, ...fields.values() });
      while (!job.url && bar.isConnected) {
        bar.value = job.done;
        await sleep(POLL_MS);
        job = await get(`/api/films/${job.id}`);
      }
      if (!bar.isConnected) return;
      const video = el("video", { src: job.url, controls: true, autoplay: true, playsinline: true });
      const warnings = job.warnings.map((text) => el("p", { class: "notice warn" }, text));
      fill(result, video, warnings, el("a", { class: "button primary", href: job.url, download: true }, "Save the film"));
    } catch (error) {
      if (bar.isConnected) fill(result, el("p", { class: "notice bad" }, error.message));
    }
  });
  fields.element.addEventListener("change", make);
  make();
}
