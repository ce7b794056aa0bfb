// The fit drawn over the live picture, advice on it, and dragging four points where the board was not found.

import { get, post, sleep } from "/static/api.js";
import { button, el, fill, view } from "/static/dom.js";
import { Handles } from "/static/handles.js";

const ADVICE_MS = 2000;
const FIRST_GUESS = [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8]];
const LABELS = ["top left", "top right", "bottom right", "bottom left"];
const TARGETS = { corners: "corners of the playing surface", pockets: "centres of the pockets" };

/** The table's messages are written for a terminal too, where they name its flags. */
function sentence(text) {
  const plain = text.replace(/,? (or|so) give its --\w+|; if one is, give .*/, "").replace(" and --camera-height", "");
  return `${plain.charAt(0).toUpperCase()}${plain.slice(1)}.`;
}

const notice = (tone, ...text) => el("p", { class: `notice ${tone}` }, text);

export class FitPanel {
  /** teachKey() makes the key that is offered where no board is found. */
  constructor(wizard, teachKey) {
    Object.assign(this, { wizard, teachKey, searches: 0, handles: null });
    [this.result, this.advice, this.keys] = ["stack", "stack", "row"].map((name) => el("div", { class: name }));
    this.element = el("div", { class: "stack" }, wizard.live.element, this.result, this.advice, this.keys);
    wizard.onleave = () => this.begin();
    if (wizard.setup.choices.camera) this.advise();
  }

  /** Starts a search, and so ends any that is under way. */
  begin() {
    if (this.handles) this.handles.remove();
    this.handles = null;
    this.wizard.live.frozen = false;
    this.wizard.live.picture.draw([], "fit");
    this.say(notice("", "Looking for the board…"));
    return ++this.searches;
  }

  /** A table file has no board to look for again. */
  resume() {
    const search = this.begin();
    return this.wizard.setup.choices.board ? this.fit(search) : this.found();
  }

  /** Whether this search is over. With `quietly`, a failure is left for the caller to show. */
  async fit(search, points = null, quietly = false) {
    const setup = await post("/api/setup/fit", { points }).catch((error) => void (this.reason = error.message));
    if (search !== this.searches) return true;
    if (setup) {
      this.wizard.setup = setup;
      this.found();
    } else if (points) await this.drag(this.reason, points);
    else if (!quietly) this.missed(search, this.reason);
    return Boolean(setup) || !quietly;
  }

  found() {
    const { shapes, accuracy } = this.wizard.setup.fit;
    this.wizard.drawTabs();
    this.wizard.live.picture.draw(shapes, "fit");
    this.say(notice("good", el("b", {}, "Found it. "), "The lines should lie on the board's own. ", accuracy), this.otherKeys(), this.nextKey());
  }

  missed(search, reason = null) {
    if (search !== this.searches) return;
    const task = "If this is a new table, clear it, and teach it in a few clicks.";
    const known = this.wizard.setup.ready && button("Keep the last fit", () => this.wizard.next());
    this.say(notice("warn", reason ? sentence(reason) : "None of this game's boards is in the picture.", " ", task), this.otherKeys(), known, this.teachKey());
  }

  needless() {
    this.say(notice("good", "This game needs no board. Just keep the whole playing area in view."), this.nextKey());
  }

  async drag(reason = null, given = null) {
    const { live, setup } = this.wizard;
    await live.freeze();
    const { size } = live.picture;
    const points = given || (setup.fit ? setup.fit.points : FIRST_GUESS.map(([x, y]) => [x * size[0], y * size[1]]));
    const handles = new Handles(live.picture, points, { labels: LABELS });
    this.handles = handles;
    live.picture.draw([], "fit");
    const task = `Drag the four points onto the ${TARGETS[setup.points]}. The arrow keys nudge them.`;
    const fit = button("Fit to these points", () => this.fit(this.begin(), handles.points), { class: "primary grow" });
    this.say([reason && notice("bad", sentence(reason)), notice("", task)], this.otherKeys()[0], fit);
  }

  otherKeys() {
    return [button("Look again", () => this.fit(this.begin())), button("Drag the corners", () => this.drag())];
  }

  nextKey() {
    return button("Next", () => this.wizard.next(), { class: "primary grow" });
  }

  say(result, ...keys) {
    fill(this.result, result);
    fill(this.keys, keys);
  }

  async advise() {
    const show = view(this.advice, (lines) => lines.map((line) => notice("warn", sentence(line))));
    do {
      const { advice } = await get("/api/setup/advice").catch(() => ({ advice: [] }));
      const { fit } = this.wizard.setup;
      // A page that grows or shrinks would move the picture from under a point that is being dragged.
      if (!this.handles) show([...new Set([...advice, ...(fit ? fit.warnings : [])])]);
      await sleep(ADVICE_MS);
    } while (this.advice.isConnected);
  }
}
