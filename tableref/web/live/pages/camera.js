// The live picture with its overlay. It asks for one frame at a time, so a slow screen simply sees fewer.

import { get, request, sleep } from "/static/api.js";
import { el } from "/static/dom.js";
import { Picture } from "/static/picture.js";

const FRAME_MS = 100;
const IDLE_MS = 500;
const VEILS = { connecting: "Waiting for the camera…", lost: "The camera is lost. Trying again…" };

export class LivePicture {
  constructor() {
    this.picture = new Picture("The table, live");
    this.veil = el("div", { class: "veil", hidden: true });
    this.element = this.picture.element;
    this.element.append(this.veil);
    this.frozen = false;
    this.versions = {};
    this.run();
  }

  update({ camera, overlay }) {
    this.camera = camera;
    this.veil.textContent = VEILS[camera.signal] || "";
    this.veil.hidden = !this.veil.textContent;
    if (camera.size) this.picture.resize(camera.size);
    for (const name of new Set([...Object.keys(this.versions), ...Object.keys(overlay)])) this.redraw(name, overlay[name]);
  }

  async redraw(name, version) {
    if (version === this.versions[name]) return;
    this.versions[name] = version;
    const layer = await get(`/api/overlay/${name}`).catch(() => (this.versions[name] = null));
    if (layer && version === this.versions[name]) this.picture.draw(layer.shapes, name);
  }

  /** Holds one full-size frame, for pointing at. */
  async freeze() {
    this.frozen = true;
    await this.picture.show(`/api/snapshot.jpg?at=${Date.now()}`);
  }

  async run() {
    for (;;) {
      const wanted = this.camera && this.camera.size && !this.frozen && !document.hidden && this.element.offsetParent;
      await Promise.all([sleep(wanted ? FRAME_MS : IDLE_MS), wanted && this.next().catch(() => sleep(IDLE_MS))]);
    }
  }

  async next() {
    const response = await request(`/api/preview.jpg?after=${encodeURIComponent(this.stamp || "")}`);
    if (response.status === 204) return;
    const url = URL.createObjectURL(await response.blob());
    if (!this.frozen) await this.picture.show(url, this.camera.size);
    URL.revokeObjectURL(this.url);
    [this.url, this.stamp] = [url, response.headers.get("ETag")];
  }
}
