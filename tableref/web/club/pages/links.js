// The links and QR codes for other screens: one to play, and one only to watch.

import { get, post } from "/static/api.js";
import { button, el, fill } from "/static/dom.js";
import { addStyles, agree } from "./parts.js";

const KINDS = {
  play: ["Players", "Keeps the score and runs the club."],
  watch: ["Spectators", "Watches, and can change nothing."],
};

export async function linkCards() {
  addStyles();
  const element = el("div", { class: "links" });

  function linkCard(access, { url, qr }) {
    const [title, help] = KINDS[access];
    const replace = async () => {
      const warning = "The old link and its QR code stop working at once. Every other screen that came by it must scan the new one.";
      if (await agree(`Replace the ${title.toLowerCase()}’ link?`, warning, "Replace it")) show(await post(`/api/links/${access}/replace`));
    };
    const code = el("img", { src: qr, alt: `QR code for ${title.toLowerCase()}` });

    return el("section", { class: "stack", "aria-label": title }, el("h3", {}, title), el("p", {}, help), code, el("code", {}, url), button("Replace this link", replace));
  }

  function show(links) {
    const alone = el("p", {}, "Only this computer can see the table. To add a phone or a television, start it as ", el("code", {}, "tableref watch --lan"), ".");
    fill(element, links.play ? Object.keys(KINDS).map((access) => linkCard(access, links[access])) : alone);
  }

  show(await get("/api/links"));
  return element;
}
