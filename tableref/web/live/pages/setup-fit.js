// The fit drawn over the live picture, advice on it, and dragging four points where the board was not found.

import { get, post, sleep } from "/static/api.js";
import { button, el, fill, reporting, view } from "/static/dom.js";
import { Handles } from "/static/handles.js";

const ADVICE_MS = 2000;
const FIRST_GUESS = [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8]];
const LABELS = ["top left", "top right", "bottom right", "bottom left"];
const TARGETS = { corners: "corners of the playing surface", pockets: "centres of the pockets" };

/** The table's messages are written for a terminal too, where they name its flags. */
function sentence(text) {
  const plain = text.replace(/,? (or|so) give its --\w+/, "").replace(" and --camera-height", "");
  return `${plain.charAt(0).toUpperCase()}${plain.slice(1)}.`;
}

const notice = (tone, ...text) => el("p", { class: `notice ${tone}` }, text);

export function fitStep(wizard) {
  const { live } = wizard;
  const result = el("div", { class: "stack" });
  const advice = el("div", { class: "stack" });
  const keys = el("div", { class: "row" });
  const showAdvice = view(advice, (lines) => lines.map((line) => notice("warn", sentence(line))));
  const next = () => button("Next", () => wizard.next(), { class: "primary grow" });
  let handles;

  async function drag(reason) {
    await live.freeze();
    const { size } = live.picture;
    const points = handles?.points ?? wizard.setup.fit?.points ?? FIRST_GUESS.map(([x, y]) => [x * size[0], y * size[1]]);
    handles?.remove();
    handles = new Handles(live.picture, points, { labels: LABELS });
    live.picture.draw([], "fit");
    const task = `Drag the four points onto the ${TARGETS[wizard.setup.points]}. The arrow keys nudge them.`;
    fill(result, reason && notice("bad", sentence(reason)), notice("", task));
    fill(keys, button("Look again", () => fit(null)), button("Fit to these points", () => fit(handles.points), { class: "primary grow" }));
  }

  function showFit({ shapes, accuracy }) {
    handles?.remove();
    handles = null;
    live.frozen = false;
    live.picture.draw(shapes, "fit");
    fill(result, notice("good", el("b", {}, "Found it. "), "The lines should lie on the board's own. ", accuracy));
    fill(keys, button("Look again", () => fit(null)), button("Drag the corners", () => drag()), next());
  }

  async function fit(points) {
    fill(result, notice("", "Looking for the board…"));
    fill(keys);
    try {
      wizard.setup = await post("/api/setup/fit", { points });
    } catch (error) {
      fill(result, notice("bad", sentence(error.message)));
      fill(keys, button("Look again", () => fit(null)));
      if (wizard.camera?.size && result.isConnected) await drag(error.message);
      return;
    }
    if (result.isConnected) showFit(wizard.setup.fit);
  }

  async function advise() {
    do {
      const { advice: lines } = await get("/api/setup/advice").catch(() => ({ advice: [] }));
      showAdvice([...new Set([...lines, ...(handles ? [] : (wizard.setup.fit?.warnings ?? []))])]);
      await sleep(ADVICE_MS);
    } while (advice.isConnected);
  }

  wizard.onleave = () => handles?.remove();
  if (wizard.fitted) reporting(fit)(null);
  else {
    fill(result, notice("good", "This game needs no board. Just keep the whole playing area in view."));
    fill(keys, next());
  }
  advise();
  return [el("h1", {}, "Does the camera see the table?"), live.element, result, advice, keys];
}
