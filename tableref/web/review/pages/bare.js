// A video with no log: referee all of it on a known board, or rule on one hanger with no board.

import { ApiError } from "/static/api.js";
import { button, el, fill } from "/static/dom.js";
import { form } from "/static/forms.js";
import { Handles } from "/static/handles.js";
import { verdictPanel } from "./panels.js";
import { read, send } from "./server.js";

const PROGRESS_MS = 500;
const TAPS = ["Tap the table’s back edge on one side of the puck.", "Tap the back edge on the other side.", "Tap the middle of the puck.", "Tap anywhere on the playing surface."];
const SIZES = [
  { key: "diameter", label: "Puck’s diameter, mm", kind: "number" },
  { key: "height", label: "Puck’s height, mm", kind: "number" },
  { key: "crosshair", label: "Crosshair, tip to tip, mm", kind: "number" },
];

export async function barePanels(viewer, panel, below) {
  const moving = viewer.recording.frames > 1;
  fill(panel, el("h2", {}, "Is it a hanger?"), el("p", { class: "muted" }, "For any table, filmed close up. Find a frame with the puck at rest, then:"), button("Mark the edge and the puck", () => markHanger(viewer, panel), { class: "primary" }));
  if (moving) fill(below, await refereeCard());
}

async function refereeCard() {
  const { boards, games } = await read("refereeing");
  const fields = form([
    { key: "board", kind: "choice", choices: boards, default: boards[0] },
    { key: "folder", label: "Or your own board’s folder", kind: "text" },
    { key: "game", label: "Game, if not the board’s own", kind: "choice", choices: games },
    { key: "camera_height", label: "Camera’s height, mm", help: "If you know it: it makes the calls surer.", kind: "number" },
  ]);
  const bar = el("progress", { hidden: true });
  const onsubmit = async (event) => {
    event.preventDefault();
    const { board, folder, game, camera_height } = fields.values();
    bar.hidden = false;
    const watch = setInterval(async () => (bar.value = (await read("refereeing")).done), PROGRESS_MS);
    try {
      sessionStorage.setItem("notes", (await send("refereeing", { board: folder || board, game, camera_height })).notes.join(" · "));
      location.reload();
    } finally {
      clearInterval(watch);
      bar.hidden = true;
    }
  };
  return el("form", { class: "card stack", onsubmit }, el("h2", {}, "Or referee the whole game"), fields.element, el("button", {}, "Referee"), bar);
}

async function markHanger(viewer, panel) {
  const points = [];
  const handles = new Handles(viewer.picture, points, { labels: ["Edge", "Edge", "Puck", "Surface"], outline: false });
  for (const instruction of TAPS) {
    fill(panel, el("h2", {}, "Is it a hanger?"), el("p", { class: "notice" }, instruction));
    handles.set([...handles.points, await viewer.tap()]);
  }
  const sizes = form(SIZES);
  const verdict = el("div", { class: "stack" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const size = sizes.values();
    if (SIZES.some(({ key }) => !(key in size))) throw new ApiError("Type all three sizes.", 400);
    const marks = { index: viewer.index, points: handles.points.flat(), ...size };
    const ruling = await read("hanger", marks);
    viewer.picture.draw(ruling.shapes);
    fill(verdict, verdictPanel(ruling, ["hanger.jpg", "hanger-ruling"], marks, viewer.recording.frames > 1));
  };
  fill(panel, verdict, el("form", { class: "stack", onsubmit }, el("p", { class: "muted" }, "Drag the marks if they are off."), sizes.element, el("button", { class: "primary" }, "Rule on it")));
}
