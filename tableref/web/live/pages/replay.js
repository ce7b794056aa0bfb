// The instant replay that every screen shows. It asks for one picture at a time, so a slow screen simply sees fewer.

import { request, sleep } from "/static/api.js";
import { el, view } from "/static/dom.js";

const FRAME_MS = 40;
const STEP_MS = 80;

function caption({ title, labels, caveat, measured, challenge, challenger }) {
  return [
    el("span", { class: "stamp" }, challenge ? ["Challenge by ", el("bdi", {}, challenger)] : "Replay"),
    el("h2", {}, title),
    labels.map((label) => el("span", { class: "badge warn" }, label)),
    challenge && challenge.frames > 0 && el("span", { class: "badge" }, `Frame ${challenge.frame + 1} of ${challenge.frames}`),
    el("p", {}, [caveat, measured].filter(Boolean).join(" ")),
  ];
}

export class ReplayScreen {
  constructor(...keys) {
    const words = el("figcaption", { class: "row" });
    this.image = el("img", { alt: "The play again", hidden: true });
    this.element = el("figure", { class: "replay", hidden: true }, this.image, words, keys);
    this.caption = view(words, caption);
  }

  /** `replay` is that of the table's status, and `sides` those of its scoreboard. */
  update(replay, sides) {
    const begins = replay && (!this.replay || this.replay.serial !== replay.serial);
    this.replay = replay;
    this.element.hidden = !replay;
    if (!replay) return;
    const side = replay.challenge && sides.find(({ key }) => key === replay.challenge.side);
    this.element.classList.toggle("challenged", Boolean(replay.challenge));
    this.caption({ ...replay, challenger: side && side.name });
    if (begins) this.run(replay.serial);
  }

  async run(serial) {
    const current = () => this.replay && this.replay.serial === serial;
    let stamp = "";
    const next = async () => {
      const response = await request(`/api/replay.jpg?after=${encodeURIComponent(stamp)}`);
      if (response.status === 204) return;
      const picture = await response.blob();
      if (!current()) return;
      stamp = response.headers.get("ETag");
      const shown = this.image.src;
      this.image.src = URL.createObjectURL(picture);
      this.image.hidden = false;
      await this.image.decode().finally(() => URL.revokeObjectURL(shown));
    };
    this.image.hidden = true;
    while (current()) await Promise.all([sleep(this.replay.challenge ? STEP_MS : FRAME_MS), document.hidden || next().catch(() => {})]);
  }
}
