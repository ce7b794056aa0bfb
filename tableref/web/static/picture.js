// A picture with shapes drawn over it. Coordinates are its pixels, with (0, 0) the centre of the top-left one.

import { ApiError } from "./api.js";
import { el, fill, svg } from "./dom.js";

const LABELS_ACROSS = 75;

function drawn(shape) {
  const ink = `ink-${shape.ink}`;
  if (shape.points) return svg("polyline", { class: ink, points: shape.points.join(" ") });
  return svg("text", { class: ink, x: shape.at[0], y: shape.at[1] }, shape.text);
}

export class Picture {
  constructor(label = "The table") {
    this.image = el("img", { alt: label, draggable: "false" });
    this.canvas = svg("svg", { preserveAspectRatio: "none" });
    this.element = el("div", { class: "picture" }, this.image, this.canvas);
    this.layers = new Map();
    this.size = null;
  }

  /** `size` is the [width, height] in which shapes are given, where the image is a smaller copy. */
  async show(url, size = null) {
    const next = Object.assign(new Image(), { src: url });
    this.wanted = url;
    await next.decode().catch(() => {
      throw new ApiError("The picture did not arrive. Is tableref still running?", 0);
    });
    if (this.wanted !== url) return;
    this.image.src = url;
    this.resize(size || [next.naturalWidth, next.naturalHeight]);
  }

  resize([width, height]) {
    this.size = [width, height];
    this.canvas.setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`);
    this.canvas.setAttribute("font-size", Math.max(width, height) / LABELS_ACROSS);
    this.element.style.setProperty("--aspect", width / height);
  }

  /** An SVG group, made when first asked for. */
  layer(name) {
    if (!this.layers.has(name)) this.layers.set(name, this.canvas.appendChild(svg("g", { class: `layer-${name}` })));
    return this.layers.get(name);
  }

  /** Replaces a layer with shapes from tableref.web.overlay. */
  draw(shapes, layer = "shapes") {
    fill(this.layer(layer), shapes.map(drawn));
    this.element.classList.toggle(`with-${layer}`, shapes.length > 0);
  }

  /** The pixel under a pointer event. */
  pixel(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.canvas.getScreenCTM().inverse());
    return [point.x, point.y];
  }
}
