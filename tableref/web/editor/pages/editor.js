// Teaching a table, step by step. The server keeps the draft, so a reload, or another screen, carries on.

import { get, post, upload } from "/static/api.js";
import { button, el, fill, reporting, toast } from "/static/dom.js";
import { cornersStep } from "./corners.js";
import { photoStep } from "./photo.js";
import { piecesStep } from "./pieces.js";
import { saveStep } from "./save.js";
import { sheetStep } from "./sheet.js";

const asked = new URLSearchParams(location.search);

class Editor {
  /** A step may set this, to redraw only what a new draft changes. Otherwise it is drawn afresh. */
  ondraft = null;
  back = this.#ownPage(asked.get("back"));
  #queue = Promise.resolve();
  #waiting = 0;

  get steps() {
    const { board, placing } = this.draft;
    const sheets = board?.sheets ?? [{ title: "Marks" }];
    return [
      { title: "Photo", draw: photoStep, open: true },
      { title: "Corners", draw: cornersStep, open: placing },
      ...sheets.map(({ title }, index) => ({ title, draw: () => sheetStep(this, index), open: board })),
      { title: "Pieces", draw: piecesStep, open: board },
      { title: "Save", draw: saveStep, open: board },
    ];
  }

  /** Changes reach the server one at a time, in the order that they were made. */
  send(path, body) {
    const sending = this.#queue.then(() => (body instanceof Blob ? upload : post)(`api/${path}`, body)).then((draft) => this.#take(draft));
    this.#busy(1);
    this.#queue = sending.catch(() => {}).then(() => this.#busy(-1));
    return sending;
  }

  next() {
    const titles = this.steps.map(({ title }) => title);
    this.show(titles[titles.indexOf(this.title) + 1]);
  }

  /** With no such step, the one where the work stands. */
  show(title) {
    const open = this.steps.filter((step) => step.open);
    const step = open.find((each) => each.title === title) ?? (this.draft.board ? this.steps[2] : open.at(-1));
    if (step.title !== this.title) scrollTo(0, 0);
    this.title = step.title;
    this.ondraft = null;
    history.replaceState(null, "", `#${step.title}`);
    fill(document.getElementById("step"), step.draw(this));
    this.#drawBar();
  }

  #take(draft) {
    this.draft = draft;
    if (draft.note) toast(draft.note);
    if (!this.title) return;
    if (this.ondraft && this.steps.some(({ title, open }) => open && title === this.title)) this.ondraft();
    else this.show(this.title);
    this.#drawBar();
  }

  #drawBar() {
    const tab = ({ title, open }) => button(title, () => this.show(title), { "aria-current": title === this.title && "step", disabled: !open });
    const undo = async () => {
      await this.send("undo");
      if (this.title === "Corners") this.show(this.title);
    };
    fill(document.getElementById("steps"), this.steps.map(tab));
    fill(
      document.getElementById("tools"),
      button("Undo", undo, { disabled: !this.draft.undoable }),
      this.back && el("a", { class: "button", href: this.back }, "Back to set-up"),
    );
  }

  #busy(change) {
    this.#waiting += change;
    document.body.setAttribute("aria-busy", String(this.#waiting > 0));
  }

  #ownPage(link) {
    const url = link && URL.canParse(link, location) && new URL(link, location);
    return url && url.origin === location.origin ? url.href : null;
  }
}

reporting(async () => {
  const editor = new Editor();
  editor.draft = await get("api/draft");
  const game = editor.draft.games.find((each) => each.game === asked.get("game"))?.game;
  // Only on arriving, not on a reload: a finished board makes way for the next, and unsaved work never does.
  if (game && !location.hash) {
    if (editor.draft.saved) await editor.send("again");
    if (!editor.draft.board) await editor.send("game", { game });
  }
  editor.show(location.hash.slice(1));
})();
