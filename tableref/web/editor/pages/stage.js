// A picture that can be magnified, tapped and dragged over. Places are in the unit of the size given to show().

import { button, el, reporting } from "/static/dom.js";
import { Handles } from "/static/handles.js";
import { Picture } from "/static/picture.js";

const UNITS_PER_MM = 2.5;
const ZOOM_STEP = 1.8;
const MOST_ZOOM = 11;
const GRIP_PX = matchMedia("(pointer: coarse)").matches ? 16 : 10;
const STILL_PX = 3;
const HANDLES_ACROSS = 40;

export const pictureUrl = (name) => `api/pictures/${name}`;

/** A Picture whose shapes are in millimetres, or with no size, in its own pixels. */
export class Plan extends Picture {
  async open(name, sizeMm = null) {
    this.inMm = Boolean(sizeMm);
    await this.show(pictureUrl(name), sizeMm && sizeMm.map((side) => side * UNITS_PER_MM));
  }

  toUnits(point) {
    return this.inMm ? point.map((mm) => mm * UNITS_PER_MM - 0.5) : point;
  }

  fromUnits(point) {
    return this.inMm ? point.map((units) => (units + 0.5) / UNITS_PER_MM) : [...point];
  }

  draw(shapes, layer) {
    const scaled = (shape) => ({ ...shape, points: shape.points && shape.points.map((point) => this.toUnits(point)), at: shape.at && this.toUnits(shape.at) });
    super.draw(shapes.map(scaled), layer);
  }
}

export class Stage {
  /** ontap(place, reach) is told how far a fingertip reaches there. */
  constructor(label, ontap = null) {
    this.zoom = 1;
    this.plan = new Plan(label);
    this.window = el("div", { class: "window" }, this.plan.element);
    const zoom = (text, name, by) => button(text, () => this.magnify(this.zoom * by), { "aria-label": name });
    const zooms = el("div", { class: "row zooms" }, zoom("−", "Zoom out", 1 / ZOOM_STEP), zoom("+", "Zoom in", ZOOM_STEP));
    this.element = el("div", { class: `stage ${ontap ? "tappable" : ""}` }, this.window, zooms);
    for (const name of ["shapes", "focus", "handles"]) this.plan.layer(name);
    let down;
    this.plan.canvas.addEventListener("pointerdown", (event) => (down = event));
    const tap = (event) => {
      const handle = event.target.closest(".handle");
      // The first handle lies on the middle of its part, where a smaller one may be waiting for a tap.
      const still = down && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < STILL_PX;
      if (!ontap || !this.plan.size || (handle && !(still && handle === this.handles.grips[0] && this.handles.grips.length > 1))) return null;
      const reach = (GRIP_PX * this.dot) / (this.plan.inMm ? UNITS_PER_MM : 1);
      return ontap(this.plan.fromUnits(this.plan.pixel(event)), reach);
    };
    this.plan.canvas.addEventListener("click", reporting(tap));
    // A finger on a handle drags it; anywhere else it scrolls.
    this.plan.canvas.addEventListener("touchmove", (event) => event.target.closest(".handle") && event.preventDefault(), { passive: false });
    new ResizeObserver(() => this.scale()).observe(this.plan.element);
  }

  async open(name, sizeMm) {
    await this.plan.open(name, sizeMm);
    this.scale();
  }

  /** ondrag(index, place) follows each drag or nudge. */
  hold(places, ondrag, outline = false) {
    const focused = this.handles && this.handles.grips.indexOf(document.activeElement);
    let before = places.map((place) => this.plan.toUnits(place));
    const onchange = reporting((points) => {
      const index = points.findIndex((point, each) => String(point) !== String(before[each]));
      before = points.map((point) => [...point]);
      return index >= 0 && ondrag(index, this.plan.fromUnits(points[index]));
    });
    if (this.handles) this.handles.remove();
    this.handles = new Handles(this.plan, before, { onchange, outline });
    if (focused >= 0 && this.handles.grips[focused]) this.handles.grips[focused].focus({ preventScroll: true });
  }

  /** Magnifies until the picture is as tall as its window may be, which on a phone makes a target a fingertip wide. */
  fillHeight() {
    const tallest = (parseFloat(getComputedStyle(this.element).getPropertyValue("--tallest")) * innerHeight) / 100;
    this.magnify(tallest / this.plan.element.clientHeight);
    this.window.scrollLeft = 0;
  }

  /** Scrolls a place into the window, if it is out of it. */
  reveal(place) {
    const [x, y] = this.plan.toUnits(place).map((units) => units / this.dot);
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.window;
    const shown = x > scrollLeft && x < scrollLeft + clientWidth && y > scrollTop && y < scrollTop + clientHeight;
    if (!shown) this.window.scrollTo(x - clientWidth / 2, y - clientHeight / 2);
  }

  get dot() {
    return this.plan.size[0] / this.plan.element.clientWidth;
  }

  scale() {
    if (!this.plan.size || !this.plan.element.clientWidth) return;
    const { style } = this.element;
    style.setProperty("--dot", this.dot);
    style.setProperty("--grip", (GRIP_PX * this.dot * HANDLES_ACROSS) / Math.max(...this.plan.size));
    style.setProperty("--type", Math.min(Math.max((13 * UNITS_PER_MM) / this.dot, 6), 18));
  }

  /** About the handle in hand, or else the middle of the window. */
  magnify(zoom) {
    const { window: pane, handles } = this;
    const held = handles && handles.points.length && !handles.outline ? handles.points[0].map((units, axis) => units / this.plan.size[axis]) : null;
    const [x, y] = held || [(pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth, (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight];
    this.zoom = Math.min(Math.max(zoom, 1), MOST_ZOOM);
    this.element.style.setProperty("--zoom", this.zoom);
    this.element.style.setProperty("--height", this.zoom > 1.01 ? "calc(var(--tallest) + 2rem)" : "auto");
    pane.scrollTo(x * pane.scrollWidth - pane.clientWidth / 2, y * pane.scrollHeight - pane.clientHeight / 2);
  }
}
