// First run, step by step: camera, table, players, play. The table keeps every choice as it is made, so any screen can carry on.

import { get, post } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";
import { LivePicture } from "./camera.js";
import { follow } from "./connection.js";
import { cameraStep } from "./setup-camera.js";
import { playersStep } from "./setup-players.js";
import { tableStep } from "./setup-table.js";

const STEPS = [
  { title: "Camera", draw: cameraStep, done: () => true },
  { title: "Table", draw: tableStep, done: (setup) => setup.ready },
  { title: "Players", draw: playersStep, done: () => false },
];
const EARLIER_NAMES = { "#game": "#table", "#fit": "#table" };

const hashOf = ({ title }) => `#${title.toLowerCase()}`;

class Wizard {
  constructor() {
    this.live = new LivePicture();
    this.step = null;
    /** A step may set these, to hear each status of the camera and to tidy up. */
    this.onstatus = this.onleave = null;
  }

  async change(changes) {
    this.setup = await post("/api/setup", changes, "PATCH");
    this.drawTabs();
  }

  next() {
    this.show(STEPS[STEPS.indexOf(this.step) + 1]);
  }

  /** Each step is a page of the browser's history. */
  show(step = this.step, remembered = true) {
    if (this.onleave) this.onleave();
    history[remembered && this.step && step !== this.step ? "pushState" : "replaceState"](null, "", hashOf(step));
    this.step = step;
    this.onstatus = this.onleave = null;
    this.live.frozen = false;
    this.live.picture.draw([], "fit");
    this.drawTabs();
    fill(document.getElementById("step"), step.draw(this));
  }

  /** The step that the address names, or an earlier one that is not yet done. */
  showAddressed() {
    const wanted = STEPS.findIndex((step) => hashOf(step) === (EARLIER_NAMES[location.hash] || location.hash));
    this.show(STEPS[Math.max(Math.min(wanted, this.reached), 0)], false);
  }

  get reached() {
    return STEPS.findIndex(({ done }) => !done(this.setup));
  }

  drawTabs() {
    const tab = (step, index) =>
      button(`${index + 1}. ${step.title}`, () => this.show(step), { "aria-current": step === this.step && "step", disabled: index > this.reached });
    fill(document.getElementById("steps"), STEPS.map(tab), el("span", { class: "muted" }, `${STEPS.length + 1}. Play`));
  }
}

const wizard = new Wizard();
let firstGame;

function showState({ id, stage }) {
  firstGame = firstGame || id || "none";
  if (id && id !== firstGame) location.assign("/");
  fill(document.getElementById("tools"), stage !== "setup" && el("a", { class: "button", href: "/" }, "Back to the game"));
}

function showStatus({ camera }) {
  wizard.camera = camera;
  wizard.live.update({ camera, overlay: {} });
  if (wizard.onstatus) wizard.onstatus(camera);
}

reporting(async () => {
  wizard.setup = await get("/api/setup");
  wizard.showAddressed();
  addEventListener("popstate", () => wizard.showAddressed());
  follow({ state: showState, status: showStatus });
})();
