// The second step: which game, and which table. Choosing a game looks for each of its boards; any other table is taught.

import { button, el, reporting, view } from "/static/dom.js";
import { form, words } from "/static/forms.js";
import { tile } from "./setup-camera.js";
import { FitPanel } from "./setup-fit.js";

const HEIGHT = {
  key: "camera_height",
  label: "The camera's height, in millimetres",
  help: "Straight up from the playing surface to the lens. Leave it empty to have it estimated; a tape measure gives closer calls.",
  kind: "number",
};

export function tableStep(wizard) {
  const chosen = () => wizard.setup.games.find(({ game }) => game === wizard.setup.choices.game);
  const boardsOf = (game) => wizard.setup.boards.filter(({ games }) => games.includes(game));
  const { camera } = wizard.setup.choices;
  const height = form([HEIGHT], wizard.setup.choices);
  const teachLink = (attributes, ...more) => {
    const query = new URLSearchParams({ game: chosen().teach, back: "/setup.html#table", then: "/setup.html#players" });
    return el("a", { href: `/editor/?${query}`, ...attributes }, more);
  };
  const panel = new FitPanel(wizard, () => teachLink({ class: "button primary grow" }, "Teach it this table"));
  const [games, boards, keys] = [el("div", { class: "tiles" }), el("div", { class: "tiles" }), el("div", { class: "stack" })];
  const card = el("div", { class: "card stack" }, el("h2", {}, "The board"), boards, el("div", { onchange: () => tape() }, height.element));

  /** Tries each in turn, and stays on the first if none is found. */
  async function look(game, candidates) {
    const search = panel.begin();
    if (!candidates.length) candidates = [{ board: null }];
    for (const { board } of candidates) {
      await wizard.change({ game, board });
      draw();
      if (!(camera && chosen().fitted) || (await panel.fit(search, null, candidates.length > 1))) return;
    }
    await wizard.change({ game, board: candidates[0].board });
    draw();
    panel.missed(search);
  }

  async function tape() {
    await wizard.change({ camera_height: null, ...height.values() });
    if (wizard.setup.fit) await panel.fit(panel.begin());
  }

  const gameTile = ({ game, title, pressed }) => tile(title, pressed, () => pressed || look(game, boardsOf(game)));
  const boardTile = ({ board, name, own, pressed }) =>
    tile([words(name.replace(/-/g, " ")), el("small", {}, own ? "Your own" : "Built in")], pressed, () => look(chosen().game, [{ board }]));
  const showGames = view(games, (all) => all.map(gameTile));
  const showBoards = view(boards, (all) => all && [all.map(boardTile), teachLink({ class: "button tile" }, "Teach it your own", el("small", {}, "Clear the table first"))]);
  const showKeys = view(keys, (plain) => plain && button("Next", () => wizard.next(), { class: "primary" }));

  function draw() {
    const { game, board } = wizard.setup.choices;
    const fitted = Boolean(camera && game && chosen().fitted);
    showGames(wizard.setup.games.map((each) => ({ ...each, pressed: each.game === game })));
    showBoards(fitted && boardsOf(game).map((each) => ({ ...each, pressed: each.board === board })));
    showKeys(Boolean(game) && !camera);
    card.hidden = !fitted;
    panel.element.hidden = !(camera && game);
    if (camera && game && !fitted) panel.needless();
  }

  draw();
  const { game, board } = wizard.setup.choices;
  if (camera && game && chosen().fitted) reporting(() => (board || wizard.setup.fit ? panel.resume() : look(game, boardsOf(game))))();
  return [el("h1", {}, "What are you playing?"), games, panel.element, card, keys];
}
