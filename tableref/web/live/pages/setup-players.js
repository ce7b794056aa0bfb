// The last step: names, the game's options, and what the camera does by itself.

import { post } from "/static/api.js";
import { button, el, fill } from "/static/dom.js";
import { form } from "/static/forms.js";
import { rosterPicker } from "/club/picker.js";
import { wordDiceCard } from "/word-dice/card.js";
import { kindOptions, nameOptions, proposedTypes } from "./menus.js";
import { presetTiles } from "./presets.js";

const RECORDING = [
  { key: "keep", label: "Record", help: "The whole game, or only the seconds around the calls.", kind: "choice", choices: ["game", "calls", "nothing"] },
  { key: "budget_gb", label: "Disk budget, in GB", help: "Beyond it the oldest recordings make room. Scores and disputed calls are always kept.", kind: "number" },
];

const card = (title, ...content) => el("section", { class: "card stack" }, el("h2", {}, title), content);
const folded = (title, ...content) => el("details", { class: "card" }, el("summary", {}, title), el("div", { class: "stack" }, content));

export function playersStep(wizard) {
  const { choices, form: offered, folder } = wizard.setup;
  const options = form(offered.options, choices.options);
  const settings = form(offered.settings, choices.settings);
  const kinds = form(kindOptions(offered.kinds));
  const recording = form(RECORDING, choices);
  const players = el("div", { class: "stack" });
  let names;
  let sides;

  function showNames() {
    const now = wizard.setup.form.sides;
    if (String(now.map(({ key }) => key)) === sides) return;
    sides = String(now.map(({ key }) => key));
    names = form(nameOptions(now), names && names.values());
    fill(players, names.element, rosterPicker(names.element));
  }

  const save = () =>
    wizard.change({
      names: names.values(),
      options: options.changes(),
      settings: settings.changes(),
      proposed: proposedTypes(kinds.values()),
      ...recording.values(),
    });
  const begin = (step) => async () => {
    await save();
    await post(`/api/evening/${step}`);
  };
  // An option can change which sides there are to name.
  const presets = presetTiles(save, () => wizard.change({}).then(() => wizard.show()));
  const onchange = () => save().then(showNames).then(presets.refresh);

  showNames();
  return [
    el("h1", {}, "Who is playing?"),
    card("Players", players, el("small", {}, "For a roster, competitions and ratings, see the ", el("a", { href: "/club/" }, "club"), ".")),
    el("div", { class: "row" }, button("Warm up first", begin("warm-up"), { class: "primary grow" }), button("Start the game", begin("start"), { class: "grow" })),
    el("div", { onchange }, card("Options", presets.element, options.element)),
    wordDiceCard(wizard),
    choices.camera && folded("What the camera calls", kinds.element, settings.element),
    choices.camera && folded("Recording", recording.element, el("small", {}, `Games are kept in ${folder}`)),
  ];
}
