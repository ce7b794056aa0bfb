// Points that are dragged over a Picture under a magnifier, or nudged with the arrow keys.

import { el, fill, svg } from "./dom.js";

const LOUPE_PX = 160;
const LOUPE_ZOOM = 5;
const HANDLES_ACROSS = 40;
const NUDGE_PX = 0.5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Handles {
  /** `points` are [x, y] pixels of a picture that is already shown. onchange(points) follows each drag or nudge. */
  constructor(picture, points, { onchange = () => {}, labels = [], outline = true, layer = "handles" } = {}) {
    Object.assign(this, { picture, onchange, labels, outline });
    this.group = picture.layer(layer);
    this.lens = el("canvas", { width: LOUPE_PX, height: LOUPE_PX });
    this.loupe = el("div", { class: "loupe", hidden: true }, this.lens);
    picture.element.append(this.loupe);
    picture.element.classList.add("with-handles");
    this.set(points);
  }

  set(points) {
    this.points = points.map((point) => [...point]);
    this.line = this.outline && svg("polygon", { class: "ink-line" });
    this.grips = this.points.map((_, index) => this.makeGrip(index));
    fill(this.group, this.line, this.grips);
    this.place();
  }

  remove() {
    fill(this.group);
    this.loupe.remove();
    this.picture.element.classList.toggle("with-handles", Boolean(this.picture.element.querySelector(".handle")));
  }

  makeGrip(index) {
    const radius = Math.max(...this.picture.size) / HANDLES_ACROSS;
    const name = this.labels[index] || String(index + 1);
    const attributes = {
      class: "handle",
      tabindex: 0,
      "aria-label": `Point ${name}`,
      onpointerdown: (event) => this.drag(index, event),
      onkeydown: (event) => this.nudge(index, event),
      onblur: () => (this.loupe.hidden = true),
    };
    const cross = svg("path", { d: `M${-radius / 2} 0h${radius}M0 ${-radius / 2}v${radius}` });
    return svg("g", attributes, svg("circle", { r: radius }), cross, svg("text", { y: -1.5 * radius }, name));
  }

  drag(index, down) {
    down.preventDefault();
    const grip = this.grips[index];
    // The point keeps its offset from the finger, so that taking hold of it does not move it.
    const offset = this.picture.pixel(down).map((value, axis) => this.points[index][axis] - value);
    grip.setPointerCapture(down.pointerId);
    grip.focus({ preventScroll: true });
    grip.onpointermove = (event) => this.move(index, this.picture.pixel(event).map((value, axis) => value + offset[axis]));
    grip.onpointerup = grip.onpointercancel = () => {
      grip.onpointermove = grip.onpointerup = grip.onpointercancel = null;
      this.loupe.hidden = true;
      this.onchange(this.points);
    };
    this.magnify(this.points[index]);
  }

  nudge(index, event) {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    const step = NUDGE_PX * (event.shiftKey ? 10 : 1);
    this.move(index, this.points[index].map((value, axis) => value + way[axis] * step));
    this.onchange(this.points);
  }

  move(index, point) {
    this.points[index] = point.map((value, axis) => Math.min(Math.max(value, -0.5), this.picture.size[axis] - 0.5));
    this.place();
    this.magnify(this.points[index]);
  }

  place() {
    if (this.line) this.line.setAttribute("points", this.points.join(" "));
    this.grips.forEach((grip, index) => grip.setAttribute("transform", `translate(${this.points[index]})`));
  }

  magnify([x, y]) {
    const { image, size } = this.picture;
    const zoom = Math.max(1, (LOUPE_ZOOM * image.clientWidth) / size[0]);
    const pen = this.lens.getContext("2d");
    pen.clearRect(0, 0, LOUPE_PX, LOUPE_PX);
    pen.drawImage(image, LOUPE_PX / 2 - (x + 0.5) * zoom, LOUPE_PX / 2 - (y + 0.5) * zoom, size[0] * zoom, size[1] * zoom);
    this.loupe.classList.toggle("right", x < size[0] / 2);
    this.loupe.hidden = false;
  }
}
