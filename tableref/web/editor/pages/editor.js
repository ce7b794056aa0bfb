// Teaching a table, step by step. The server keeps the draft, so a reload, or another screen, carries on.

import { get, post, request, upload } from "/static/api.js";
import { button, el, fill, reporting, toast } from "/static/dom.js";
import { cornersStep } from "./corners.js";
import { photoStep } from "./photo.js";
import { piecesStep } from "./pieces.js";
import { saveStep } from "./save.js";
import { sheetStep } from "./sheet.js";

const STALE = 409;
const asked = new URLSearchParams(location.search);

/** Null unless it leads to a page of this table. */
function ownPage(link) {
  const url = el("a", { href: link });
  return link && url.origin === location.origin ? url.href : null;
}

async function sent(url, body) {
  if (!(body instanceof Blob)) return post(url, body);
  if (!url.startsWith("api/import")) return upload(url, body);
  return (await request(url, { method: "POST", headers: { "Content-Type": "application/zip" }, body })).json();
}

class Editor {
  constructor(draft) {
    this.draft = draft;
    /** A step may set this, to redraw only what a new draft changes. Otherwise it is drawn afresh. */
    this.ondraft = null;
    this.back = ownPage(asked.get("back"));
    this.onward = ownPage(asked.get("then")) || this.back || "/";
    this.queue = Promise.resolve();
    this.waiting = 0;
  }

  get steps() {
    const { board, placing } = this.draft;
    const sheets = board ? board.sheets : [{ title: "Marks" }];
    return [
      { title: "Photo", draw: photoStep, open: true },
      { title: "Corners", draw: cornersStep, open: placing },
      ...sheets.map(({ title }, index) => ({ title, draw: () => sheetStep(this, index), open: board })),
      { title: "Pieces", draw: piecesStep, open: board },
      { title: "Try", draw: saveStep, open: board },
    ];
  }

  /** Changes reach the server one at a time, in order. `doing` is shown during one that takes a while. */
  send(path, body, doing = "") {
    const sending = this.queue
      .then(() => {
        fill(document.getElementById("doing"), doing);
        return sent(`api/${path}?revision=${this.draft.revision}`, body);
      })
      .then(
        (draft) => this.take(draft),
        async (error) => {
          if (error.status === STALE) await this.redraw(await get("api/draft"));
          throw error;
        },
      );
    this.busy(1);
    this.queue = sending.catch(() => {}).then(() => this.busy(-1));
    return sending;
  }

  next() {
    const titles = this.steps.map(({ title }) => title);
    this.show(titles[titles.indexOf(this.title) + 1]);
  }

  /** With no such step, the one where the work stands. Each step is a page of the browser's history. */
  show(title, remembered = true) {
    const open = this.steps.filter((step) => step.open);
    const step = open.find((each) => each.title === title) || (this.draft.board ? this.steps[2] : open[open.length - 1]);
    const moved = step.title !== this.title;
    if (moved) scrollTo(0, 0);
    history[moved && remembered && this.title ? "pushState" : "replaceState"](null, "", `#${step.title}`);
    this.title = step.title;
    this.ondraft = null;
    fill(document.getElementById("step"), step.draw(this));
    this.drawBar();
  }

  redraw(draft = this.draft) {
    this.draft = draft;
    if (this.title) this.show(this.title, false);
  }

  take(draft) {
    this.draft = draft;
    if (draft.note) toast(draft.note);
    if (this.ondraft && this.steps.some(({ title, open }) => open && title === this.title)) this.ondraft();
    else this.redraw();
    this.drawBar();
  }

  drawBar() {
    const tab = ({ title, open }) => button(title, () => this.show(title), { "aria-current": title === this.title && "step", disabled: !open });
    const undo = async () => {
      await this.send("undo");
      if (this.title === "Corners") this.redraw();
    };
    fill(document.getElementById("steps"), this.steps.map(tab));
    fill(
      document.getElementById("tools"),
      button("Undo", undo, { disabled: !this.draft.undoable }),
      this.back && el("a", { class: "button", href: this.back }, "Back to set-up"),
    );
  }

  busy(change) {
    this.waiting += change;
    document.body.setAttribute("aria-busy", String(this.waiting > 0));
    if (!this.waiting) fill(document.getElementById("doing"));
  }
}

/** From the set-up page. A finished board makes way for the next, and unsaved work never does. */
async function arrive(editor, game) {
  if (editor.draft.saved) await editor.send("again");
  if (editor.draft.board) return toast("Here is the table that you had not finished. Start again is under Photo.");
  await editor.send("game", { game });
  if (editor.draft.camera) await editor.send("snapshots/table", {}, "Looking for the table…");
}

reporting(async () => {
  const editor = new Editor(await get("api/draft"));
  const game = asked.get("game");
  if (!location.hash && editor.draft.games.some((each) => each.game === game)) await reporting(arrive)(editor, game);
  editor.show(location.hash.slice(1));
  addEventListener("popstate", () => editor.show(location.hash.slice(1), false));
})();
