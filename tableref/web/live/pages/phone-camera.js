// The QR code by which a phone becomes the camera, and the steps past its browser's warning.

import { post } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";

export const PHONE = "Phone";
export const invitePhone = (fresh) => post("/api/phone", { new: Boolean(fresh) });

const STEPS = [
  "Put the phone on the same Wi-Fi as this computer, and scan the code with its camera.",
  "Its browser warns that the page is not private, because this computer signed its own certificate. " +
    "On Android, tap Advanced, then Proceed. On an iPhone, tap Show Details, then “visit this website”.",
  "Allow the camera, and fix the phone over the table.",
];

export function phoneInvitation() {
  const element = el("div", { class: "stack" });
  const show = (links, chosen) => {
    const { url, qr } = links[chosen];
    fill(
      element,
      el("img", { src: qr, alt: "QR code for the phone", width: 220, height: 220 }),
      el("ol", {}, STEPS.map((step) => el("li", {}, step))),
      el("a", { href: url, target: "_blank", rel: "noopener" }, "The same link, to send to the phone"),
      el("small", {}, "Whoever has this link can send pictures, and nothing else. If it does not open, let tableref through this computer's firewall."),
      el(
        "div",
        { class: "row" },
        links.length > 1 && button("Try this computer's other address", () => show(links, (chosen + 1) % links.length)),
        button("Replace the link", () => load(true)),
      ),
    );
  };
  const load = async (fresh) => show((await invitePhone(fresh)).links, 0);
  reporting(load)(false);
  return element;
}
