// Named sets of options: the game's own, and those that the league has saved.

import { get, post } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";
import { ask, words } from "/static/forms.js";

const NAME = { key: "name", label: "Name", help: "Such as Tuesday league. It replaces a preset of the same name.", kind: "text" };

/** `save()` sends what the form holds; `redraw()` shows the form again once a preset has changed the options. */
export function presetTiles(save, redraw) {
  const element = el("div", { class: "stack" });
  const choose = async (name) => {
    await save().catch(() => {}); // Keeps the names typed so far; a wrong option is about to be replaced.
    await post("/api/presets/choose", { name });
    await redraw();
  };
  const keep = async (fields) => {
    await save();
    draw(await post("/api/presets/save", { name: " ", ...fields.values() }));
  };
  const remove = async (name) => window.confirm(`Remove the preset “${name}”?`) && draw(await post("/api/presets/remove", { name }));
  const tile = ({ name, help, own, chosen }) =>
    button([own ? name : words(name), el("small", {}, own ? "Your own" : help)], () => choose(name), { class: "tile", style: { "overflow-wrap": "anywhere" }, "aria-pressed": String(chosen) });

  function draw({ presets }) {
    const removable = presets.filter(({ own, chosen }) => own && chosen);
    fill(
      element,
      presets.length > 0 && el("div", { class: "tiles" }, presets.map(tile)),
      el(
        "div",
        { class: "row" },
        button("Save these options…", () => ask("Save these options", [NAME], keep, "Save"), { class: "quiet" }),
        removable.map(({ name }) => button(`Remove “${name}”`, () => remove(name), { class: "quiet" })),
      ),
    );
  }

  const refresh = reporting(async () => draw(await get("/api/presets")));
  refresh();
  return { element, refresh };
}
