// The first step: which camera looks down on the table.

import { get } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";
import { PHONE, invitePhone, phoneInvitation } from "/phone-camera.js";

export const tile = (content, chosen, onclick) => button(content, onclick, { class: "tile", "aria-pressed": String(chosen) });

function describe({ name, signal, size, fps, format, problem }) {
  if (signal === "connecting") return el("p", { class: "notice" }, name === PHONE ? "Waiting for the phone…" : `Connecting to ${name}…`);
  if (signal === "lost") return el("p", { class: "notice bad" }, problem || `${name}: its picture has stalled`);
  const mode = size ? `: ${size.join(" × ")}${fps ? `, ${fps} frames a second` : ""}${format ? `, ${format}` : ""}` : "…";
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
  const usePhone = async () => {
    await invitePhone();
    return choose(PHONE);
  };
  const mode = el("div");
  wizard.onstatus = (camera) => camera.name && fill(mode, describe(camera));
  list();
  return [
    el("h1", {}, "Which camera looks down on the table?"),
    chosen === PHONE && el("div", { class: "card stack" }, el("h2", {}, "Scan this with the phone"), phoneInvitation()),
    chosen && el("div", { class: "card stack" }, wizard.live.element, mode, button("Use this camera", () => wizard.next(), { class: "primary" })),
    chosen !== PHONE && el("div", { class: "card row" }, el("h2", { class: "grow" }, "A phone, with no app"), button("Show the QR code", usePhone)),
    el("div", { class: "card stack" }, el("div", { class: "row" }, el("h2", { class: "grow" }, "A webcam"), button("Look again", list)), tiles),
    el(
      "form",
      { class: "card stack", onsubmit: connect },
      el("h2", {}, "A network camera"),
      el("div", { class: "row" }, address, el("button", {}, "Connect")),
      el("small", {}, "The camera's own app or manual gives the address of its stream."),
    ),
    el("div", { class: "card row" }, el("h2", { class: "grow" }, "No camera"), button("Use the keypad alone", () => choose(null))),
  ];
}
