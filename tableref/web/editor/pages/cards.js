// Each target's print beside the value that it was read as, the doubtful ones first. Enter goes on to the next of those.

import { el, fill, svg } from "/static/dom.js";
import { pictureUrl } from "./stage.js";

const MARGIN = 1.12;

const wanting = ({ doubt, text }) => Boolean(doubt || !text);

function closeView({ box: [left, top, right, bottom], quarter_turns: turns }, { surface, size }) {
  const [x, y, side] = [(left + right) / 2, (top + bottom) / 2, MARGIN * Math.max(right - left, bottom - top)];
  const picture = { href: pictureUrl(surface), width: size[0], height: size[1], preserveAspectRatio: "none" };
  const image = svg("image", { ...picture, transform: `rotate(${-90 * turns} ${x} ${y})` });
  return svg("svg", { viewBox: `${x - side / 2} ${y - side / 2} ${side} ${side}`, "aria-hidden": "true" }, image);
}

export class Cards {
  /** ondone() follows the Enter that settles the last one in doubt. */
  constructor(editor, ondone) {
    Object.assign(this, { editor, ondone, shown: new Map() });
    this.grid = el("div", { class: "cards" });
    this.summary = el("h2");
    this.help = el("small");
    this.element = el("section", { class: "card stack values", "aria-label": "Values" }, this.summary, this.grid, this.help);
  }

  /** Cards stay where they are while the same targets are shown, so that none moves from under the cursor. */
  show({ cards, card_help: help }) {
    const layout = JSON.stringify(cards.map(({ key, box }) => [key, box]));
    const first = !this.layout;
    if (layout !== this.layout) {
      const ordered = [...cards.filter(wanting), ...cards.filter((card) => !wanting(card))];
      this.shown = new Map(ordered.map((card) => [card.key, this.build(card)]));
      fill(this.grid, [...this.shown.values()].map(({ element }) => element));
    }
    this.layout = layout;
    cards.forEach((card) => this.refill(card));
    const left = cards.filter(wanting).length;
    fill(this.summary, left ? `${left} to check or type, shown first` : "Does each value match its print?");
    fill(this.help, help);
    this.element.hidden = !cards.length;
    if (first && left) setTimeout(() => this.focusNext());
  }

  /** That card's, or else the first in doubt. */
  focusNext(key = null) {
    const next = this.shown.get(key) || [...this.shown.values()].find((each) => each.wanting);
    if (!next) return false;
    next.input.focus({ preventScroll: Boolean(key) });
    next.input.select();
    return true;
  }

  build(card) {
    const input = el("input", { autocomplete: "off", autocapitalize: "off", maxlength: 40, "aria-label": `Value of ${card.key}` });
    const shown = { input, words: el("small") };
    const send = async () => {
      const [text, was] = [input.value, shown.wanting];
      input.defaultValue = text;
      shown.wanting = false;
      try {
        await this.editor.send("value", { part: card.key, text });
      } catch (error) {
        shown.wanting = was;
        input.setAttribute("aria-invalid", "true");
        throw error;
      }
    };
    const onsubmit = (event) => {
      event.preventDefault();
      const sending = input.value.trim() && send();
      // At once, so that the next value can be typed without waiting.
      if (sending && !this.focusNext()) this.ondone();
      return sending;
    };
    const onfocusout = () => input.value !== input.defaultValue && send();
    shown.element = el("form", { onsubmit, onfocusout, title: card.label }, closeView(card, this.editor.draft.board), input, shown.words);
    return shown;
  }

  refill(card) {
    const shown = this.shown.get(card.key);
    const { input, words, element } = shown;
    const typing = input === document.activeElement;
    // With more changes on their way, this draft may not yet have what was typed here.
    if (this.editor.waiting > 1 && shown.wanting === false && wanting(card)) return;
    if (!(typing && input.value !== input.defaultValue) && input.value !== card.text) {
      input.value = input.defaultValue = card.text;
      input.removeAttribute("aria-invalid");
    }
    shown.wanting = wanting(card);
    element.classList.toggle("wanting", shown.wanting);
    fill(words, card.doubt || card.meaning);
  }
}
