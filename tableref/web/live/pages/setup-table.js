// The second step: which game, on which table.

import { button, el } from "/static/dom.js";
import { form, words } from "/static/forms.js";
import { tile } from "./setup-camera.js";

const HEIGHT = {
  key: "camera_height",
  label: "The camera's height, in millimetres",
  help: "Straight up from the playing surface to the lens. Leave it empty to have it estimated; a tape measure gives closer calls.",
  kind: "number",
};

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
