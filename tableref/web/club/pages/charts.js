// The club's drawings: a board with marks on it, a line over time, and a group of attempts about their target.

import { svg } from "/static/dom.js";

const BOARD_MARGIN = 0.04;
const CROPPED_ASPECT = 1.2;
const DOTS_ACROSS = 70;
const LINE = { width: 400, height: 130, left: 40, pad: 12 };
const RINGS_MM = [5, 10, 20, 50, 100, 200, 500, 1000];

function shape(one, size) {
  const ink = `ink-${one.ink}`;
  if (one.points) return svg(one.closed ? "polygon" : "polyline", { class: ink, points: one.points.join(" ") });
  if (one.centre) return svg("circle", { class: ink, cx: one.centre[0], cy: one.centre[1], r: one.radius });
  return svg("text", { x: one.at[0], y: one.at[1], "font-size": size / 75 }, one.text);
}

/** A mark is { at, tone, text, href, large }. */
function dot({ at: [cx, cy], tone, text, href, large }, radius) {
  const circle = svg("circle", { class: `dot ${tone}`, cx, cy, r: large ? 1.6 * radius : radius }, text && svg("title", {}, text));
  return href ? svg("a", { href, "aria-label": text }, circle) : circle;
}

/** The first shape of an outline is the edge of the board. With `crop`, a long board starts just short of its marks. */
export function boardMap(label, outline, marks = [], target = [], crop = false) {
  const [width, height] = [0, 1].map((axis) => Math.max(...outline[0].points.map((point) => point[axis])));
  const left = crop ? Math.max(0, Math.min(width - CROPPED_ASPECT * height, ...marks.map(({ at }) => at[0]))) : 0;
  const size = Math.max(width - left, height);
  const margin = BOARD_MARGIN * size;
  const viewBox = `${left - margin} ${-margin} ${width - left + 2 * margin} ${height + 2 * margin}`;
  const shapes = [...outline, ...target].map((one) => shape(one, Math.max(width, height)));
  return svg("svg", { class: "chart board", viewBox, role: "group", "aria-label": label }, shapes, marks.map((mark) => dot(mark, size / DOTS_ACROSS)));
}

/** Each point is { value, text, href }. */
export function lineChart(label, points, fromZero = false) {
  const values = points.map(({ value }) => value);
  const [low, high] = [fromZero ? 0 : Math.min(...values), Math.max(...values)];
  const y = (value) => LINE.height - LINE.pad - ((value - low) / (high - low || 1)) * (LINE.height - 2 * LINE.pad);
  const places = values.map((value, index) => [LINE.left + 6 + (index / Math.max(1, values.length - 1)) * (LINE.width - LINE.left - 6 - LINE.pad), y(value)]);
  const rule = (value) => [
    svg("polyline", { class: "ink-board", points: `${LINE.left},${y(value)} ${LINE.width},${y(value)}` }),
    svg("text", { x: LINE.left / 2, y: y(value), "font-size": 11 }, String(Math.round(value))),
  ];
  const dots = points.map((point, index) => dot({ ...point, at: places[index], tone: "accent" }, points.length > 40 ? 2 : 3.5));
  return svg("svg", { class: "chart", viewBox: `0 0 ${LINE.width} ${LINE.height}`, role: "group", "aria-label": label }, [low, high].map(rule), svg("polyline", { class: "ink-line", points: places.join(" ") }), dots);
}

export const attemptTone = ({ hit, close }) => (close ? "warn" : hit ? "good" : "bad");

/** Seen from the player's place: up is long. The cross is the middle of the group. */
export function groupChart(attempts, summary) {
  const measured = attempts.filter((one) => one.long_mm !== null || one.right_mm !== null);
  if (!measured.length) return null;
  const place = (one) => [one.right_mm || 0, -(one.long_mm || 0)];
  const furthest = Math.max(...measured.map((one) => Math.hypot(...place(one))));
  const ring = RINGS_MM.find((mm) => mm >= furthest) || furthest;
  const reach = 1.2 * ring;
  const [x, y] = place(summary);
  const arm = ring / 12;
  const word = (text, at) => svg("text", { x: at[0], y: at[1], "font-size": ring / 10 }, text);
  return svg(
    "svg",
    { class: "chart group", viewBox: `${-reach} ${-reach} ${2 * reach} ${2 * reach}`, role: "img", "aria-label": "The attempts about the target" },
    [ring, ring / 2].map((r) => [svg("circle", { class: "ink-board", r }), word(`${r} mm`, [0.72 * r + ring / 5, 0.72 * r + ring / 12])]),
    svg("path", { class: "ink-board", d: `M${-ring},0H${ring}M0,${-ring}V${ring}` }),
    word("long", [0, -1.1 * ring]),
    word("short", [0, 1.1 * ring]),
    measured.map((one, index) => dot({ at: place(one), tone: attemptTone(one), large: index === measured.length - 1 }, ring / 28)),
    svg("path", { class: "ink-line", d: `M${x - arm},${y}h${2 * arm}M${x},${y - arm}v${2 * arm}` }),
  );
}
