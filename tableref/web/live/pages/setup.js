// First run, step by step. The table keeps every choice as it is made, so any screen can carry on.

import { get, post } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";
import { LivePicture } from "./camera.js";
import { follow } from "./connection.js";
import { cameraStep } from "./setup-camera.js";
import { fitStep } from "./setup-fit.js";
import { playersStep } from "./setup-players.js";
import { gameStep } from "./setup-table.js";

const chosenGame = ({ games, choices }) => games.find(({ game }) => game === choices.game);

const STEPS = [
  { title: "Camera", draw: cameraStep, done: () => true },
  { title: "Game", draw: gameStep, done: (setup) => setup.choices.game },
  { title: "Fit", draw: fitStep, done: (setup) => setup.ready, needed: (setup) => setup.choices.camera },
  { title: "Players", draw: playersStep },
];

class Wizard {
  live = new LivePicture();
  step = STEPS[0];
  /** A step may set these, to hear each status of the camera and to tidy up. */
  onstatus = null;
  onleave = null;

  get fitted() {
    return chosenGame(this.setup)?.fitted;
  }

  async change(changes) {
    this.setup = await post("/api/setup", changes, "PATCH");
  }

  next() {
    const steps = this.#steps();
    this.show(steps[steps.indexOf(this.step) + 1]);
  }

  show(step = this.step) {
    this.onleave?.();
    this.step = step;
    this.onstatus = this.onleave = null;
    this.live.frozen = false;
    this.live.picture.draw([], "fit");
    const steps = this.#steps();
    const tab = (each, index) =>
      button(`${index + 1}. ${each.title}`, () => this.show(each), {
        "aria-current": each === step && "step",
        disabled: !steps.slice(0, index).every(({ done }) => done(this.setup)),
      });
    fill(document.getElementById("steps"), steps.map(tab));
    fill(document.getElementById("step"), step.draw(this));
  }

  #steps() {
    return STEPS.filter(({ needed }) => !needed || needed(this.setup));
  }
}

const wizard = new Wizard();
let firstGame;

function showState({ id, stage }) {
  firstGame ??= id ?? "none";
  if (id && id !== firstGame) location.assign("/");
  fill(document.getElementById("tools"), stage !== "setup" && el("a", { class: "button", href: "/" }, "Back to the game"));
}

function showStatus({ camera }) {
  wizard.camera = camera;
  wizard.live.update({ camera, overlay: {} });
  wizard.onstatus?.(camera);
}

reporting(async () => {
  wizard.setup = await get("/api/setup");
  wizard.show(STEPS.find(({ title }) => `#${title.toLowerCase()}` === location.hash));
  follow({ state: showState, status: showStatus });
})();
