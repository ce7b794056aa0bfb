// The recording, frame by frame. The server decodes each frame, so every step is exact in any kind of file.

import { sleep } from "/static/api.js";
import { button, el, fill, minutes } from "/static/dom.js";
import { Picture } from "/static/picture.js";
import { read, url } from "./server.js";

const SPEEDS = [1, 0.5, 0.25, 0.1];
const ZOOMS = [1, 2, 4, 8];
const PLAYING_WIDTH_PX = 1280;
const FRAME_MS = 15;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ",": -1, ".": 1 };

export class Viewer {
  /** `drawn` says whose shapes lie over the board's: { entry } or { measured: true }. */
  constructor(recording, calibrated) {
    Object.assign(this, { recording, index: 0, wanted: 0, t: 0, zoom: 1, drawn: {}, shapes: [], asks: 0 });
    this.picture = new Picture("The recording");
    this.veil = el("p", { class: "veil", hidden: true }, "The recording does not hold this call.");
    this.picture.element.append(this.veil);
    this.window = el("div", { class: "window", onclick: (event) => this.tapped(event) }, this.picture.element);
    this.slider = el("input", { type: "range", "aria-label": "Frame", max: recording.frames - 1, value: 0 });
    this.slider.oninput = () => this.go({ index: this.slider.valueAsNumber });
    this.pins = el("div", { class: "pins" });
    this.clock = el("output", { class: "clock" });
    this.playKey = button("Play", () => this.togglePlay());
    this.speed = el("select", { "aria-label": "Speed" }, SPEEDS.map((speed) => el("option", { value: speed }, `${speed}×`)));
    this.overlays = this.toggle("Overlays", true, () => this.draw());
    this.above = this.toggle("From above", false, () => this.load({ index: this.index }));
    this.tools = el("div", { class: "row" });
    const moving = recording.frames > 1;
    this.element = [
      this.window,
      moving && el("div", { class: "scrub" }, this.pins, this.slider),
      moving && el("div", { class: "row" }, this.stepKey("◀", -1), this.playKey, this.stepKey("▶", 1), this.speed, this.clock),
      el("div", { class: "row" }, this.zoomKey("−", -1), this.zoomKey("+", 1), this.overlays, calibrated && this.above, el("span", { class: "grow" }), this.tools),
    ];
    document.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** Stops, and shows the frame at { index } or { t }. */
  async go(where, drawn = { entry: this.drawn.entry }) {
    this.stop();
    this.drawn = drawn;
    this.veil.hidden = true;
    this.wanted = where.index === undefined ? this.wanted : where.index;
    await this.load(where);
  }

  /** Covers the picture, which is of some other moment. */
  cover() {
    this.stop();
    this.veil.hidden = false;
  }

  /** Resolves with the next pixel tapped, in the picture as filmed. */
  async tap() {
    if (pressed(this.above)) {
      this.above.setAttribute("aria-pressed", "false");
      await this.load({ index: this.index });
    }
    this.window.classList.add("tapping");
    this.window.scrollIntoView({ block: "nearest" });
    return new Promise((resolve) => (this.ontap = resolve));
  }

  cancelTap() {
    this.ontap = null;
    this.window.classList.remove("tapping");
  }

  async load(where, width) {
    const ask = ++this.asks;
    const above = pressed(this.above);
    const frame = await read("frame", { ...where, ...this.drawn, above });
    if (ask === this.asks) await this.picture.show(url("frame.jpg", { index: frame.index, above, width }), frame.size);
    if (ask !== this.asks) return;
    Object.assign(this, { index: frame.index, wanted: frame.index, t: frame.t, shapes: frame.shapes });
    this.slider.value = frame.index;
    fill(this.clock, `${minutes(frame.t)}${(frame.t % 1).toFixed(3).slice(1)} · frame ${frame.index}`);
    this.draw();
  }

  draw() {
    this.picture.draw(pressed(this.overlays) ? this.shapes : []);
  }

  step(by) {
    return this.go({ index: Math.min(Math.max(this.wanted + by, 0), this.recording.frames - 1) });
  }

  async togglePlay() {
    if (this.playing) return this.go({ index: this.index });
    await this.go({ index: this.index === this.recording.frames - 1 ? 0 : this.index });
    const playing = (this.playing = {});
    fill(this.playKey, "Pause");
    for (let t = this.t, then = performance.now(); this.playing === playing; then = playing.now) {
      if (this.index === this.recording.frames - 1) return this.go({ index: this.index });
      await sleep(FRAME_MS);
      playing.now = performance.now();
      t += ((playing.now - then) / 1000) * Number(this.speed.value);
      if (this.playing === playing) await this.load({ t }, PLAYING_WIDTH_PX * this.zoom);
    }
  }

  stop() {
    this.playing = null;
    fill(this.playKey, "Play");
  }

  /** Zooms about the piece in question, or else about the middle of the view. */
  zoomBy(steps) {
    const { window: view, picture } = this;
    const middle = [(view.scrollLeft + view.clientWidth / 2) / view.scrollWidth, (view.scrollTop + view.clientHeight / 2) / view.scrollHeight];
    const focus = this.zoom === 1 && this.shapes.find((shape) => shape.ink === "focus" && shape.points);
    const [x, y] = focus ? focus.points[0].map((value, axis) => value / picture.size[axis]) : middle;
    this.zoom = ZOOMS[ZOOMS.indexOf(this.zoom) + steps] || this.zoom;
    view.style.setProperty("--zoom", this.zoom);
    view.scrollTo(x * view.scrollWidth - view.clientWidth / 2, y * view.scrollHeight - view.clientHeight / 2);
  }

  tapped(event) {
    const { ontap } = this;
    if (!ontap || !this.picture.element.contains(event.target)) return;
    this.cancelTap();
    ontap(this.picture.pixel(event));
  }

  onKey(event) {
    if (!(event.key in STEPS) || event.defaultPrevented || event.target.closest("input, select, textarea, dialog")) return;
    event.preventDefault();
    this.step(STEPS[event.key] * (event.shiftKey ? 10 : 1));
  }

  stepKey(label, by) {
    return button(label, () => this.step(by), { "aria-label": by < 0 ? "Previous frame" : "Next frame" });
  }

  zoomKey(label, steps) {
    return button(label, () => this.zoomBy(steps), { "aria-label": steps < 0 ? "Zoom out" : "Zoom in" });
  }

  toggle(label, on, changed) {
    const key = button(label, () => (key.setAttribute("aria-pressed", String(!pressed(key))), changed()), { "aria-pressed": String(on) });
    return key;
  }
}

const pressed = (key) => key.getAttribute("aria-pressed") === "true";
