// The first two steps: which camera, and which game on which board.

import { get } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";
import { form, words } from "/static/forms.js";

const HEIGHT = {
  key: "camera_height",
  label: "The camera's height, in millimetres",
  help: "Straight up from the playing surface to the lens. Leave it empty to have it estimated; a tape measure gives closer calls.",
  kind: "number",
};

const tile = (content, chosen, onclick) => button(content, onclick, { class: "tile", "aria-pressed": String(chosen) });

function describe({ name, signal, size, fps, problem }) {
  if (signal === "lost") return el("p", { class: "notice bad" }, problem || `${name}: its picture has stalled`);
  const mode = size ? `: ${size.join(" × ")}${fps ? `, ${fps} frames a second` : ""}` : "…";
  return el("p", { class: "notice good" }, name, mode);
}

export function cameraStep(wizard) {
  const chosen = wizard.setup.choices.camera;
  const choose = async (camera) => {
    await wizard.change({ camera });
    return camera ? wizard.show() : wizard.next();
  };
  const preview = (name) => {
    const source = `/api/cameras/preview.jpg?${new URLSearchParams({ name })}`;
    const image = el("img", { alt: "", src: source, onerror: () => image.replaceWith(el("small", {}, "No picture: is it in use?")) });
    return tile([image, name], name === chosen, () => choose(name));
  };
  const tiles = el("div", { class: "tiles" });
  const list = reporting(async () => {
    const { cameras } = await get("/api/cameras");
    fill(tiles, cameras.length ? cameras.map(preview) : el("p", { class: "muted" }, "No camera is plugged into this computer."));
  });
  const address = el("input", { type: "url", class: "grow", required: true, placeholder: "http://…/video or rtsp://…", "aria-label": "Stream address" });
  const connect = (event) => {
    event.preventDefault();
    return choose(address.value);
  };
  const mode = el("div");
  wizard.onstatus = (camera) => camera.name && fill(mode, describe(camera));
  list();
  return [
    el("h1", {}, "Which camera looks down on the table?"),
    chosen && el("div", { class: "card stack" }, wizard.live.element, mode, button("Use this camera", () => wizard.next(), { class: "primary" })),
    el("div", { class: "card stack" }, el("div", { class: "row" }, el("h2", { class: "grow" }, "A webcam"), button("Look again", list)), tiles),
    el(
      "form",
      { class: "card stack", onsubmit: connect },
      el("h2", {}, "A phone or network camera"),
      el("div", { class: "row" }, address, el("button", {}, "Connect")),
      el("small", {}, "A camera app on the phone shows the address of its stream."),
    ),
    el("div", { class: "card row" }, el("h2", { class: "grow" }, "No camera"), button("Use the keypad alone", () => choose(null))),
  ];
}

export function gameStep(wizard) {
  const { games, boards, choices } = wizard.setup;
  const boardsOf = (game) => boards.filter((board) => board.game === game);
  const choose = async (changes) => {
    await wizard.change({ ...height.values(), ...changes });
    wizard.show();
  };
  const gameTile = ({ game, title }) =>
    tile(title, game === choices.game, () => game === choices.game || choose({ game, board: boardsOf(game)[0].board }));
  const boardTile = ({ board, name, own }) =>
    tile([words(name.replaceAll("-", " ")), el("small", {}, own ? "Your own" : "Built in")], board === choices.board, () => choose({ board }));
  const teach = `/editor/?${new URLSearchParams({ game: choices.game, back: "/setup.html#game" })}`;
  const height = form([HEIGHT], choices);
  const next = async () => {
    await wizard.change({ camera_height: null, board: choices.board ?? boardsOf(choices.game)[0].board, ...height.values() });
    wizard.next();
  };
  return [
    el("h1", {}, "What are you playing?"),
    el("div", { class: "tiles" }, games.map(gameTile)),
    choices.camera &&
      wizard.fitted &&
      el(
        "div",
        { class: "card stack" },
        el("h2", {}, "On which board?"),
        el("div", { class: "tiles" }, boardsOf(choices.game).map(boardTile), el("a", { class: "button tile", href: teach }, "Teach it your own", el("small", {}, "About five minutes"))),
        height.element,
      ),
    button("Next", next, { class: "primary", disabled: !choices.game }),
  ];
}
