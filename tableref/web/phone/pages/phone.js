// The page that makes a phone the table's camera. It starts afresh whenever the phone takes the camera away.

import { el, fill } from "/static/dom.js";
import { Capture } from "/capture.js";
import { hasVideoEncoder, openEncoder } from "/encoders.js";
import { Uplink } from "/uplink.js";

const SETTLE_MS = 3000;
const RESTART_MS = 2000;
const ENCODER_TRIES = 3;
const CAUSES = {
  NotAllowedError: "The browser was not allowed to use the camera. Allow it in this site's settings, then press the button.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, then press the button.",
};

const byId = (id) => document.getElementById(id);
const failedCodecs = new Set();
let encoderFailures = 0;
let filming = null;
let wanted = true;

function say(text, tone) {
  byId("state").className = `notice ${tone}`;
  byId("state").textContent = text;
}

/** One unbroken run of the camera. */
class Filming {
  async start() {
    this.capture = await Capture.open(byId("view"), hasVideoEncoder ? 1080 : 720);
    this.uplink = new Uplink(this);
    this.encoder = await openEncoder(this.capture.canvas, (frame) => this.uplink.add(frame), () => this.onfailure(), failedCodecs);
    if (filming !== this) return this.close();
    this.capture.track.onended = () => restart(RESTART_MS);
    this.capture.film((t) => this.encoder.encode(t));
    this.uplink.send(this.encoder.codec);
    this.unlock();
    this.awake = navigator.wakeLock ? await navigator.wakeLock.request("screen").catch(() => null) : null;
  }

  onreply({ key, advice, steady, refereeing }) {
    if (key) this.encoder.wantKey();
    const next = refereeing ? "The table is watching." : "Connected. Finish setting up on the table's screen.";
    say(this.awake ? next : `${next} Set this phone's screen never to lock.`, "good");
    if (String(advice) !== this.advice) {
      this.advice = String(advice);
      fill(byId("advice"), advice.map((text) => el("p", { class: "notice warn" }, `${text[0].toUpperCase()}${text.slice(1)}.`)));
      if (advice.length) this.unlock();
    }
    if (steady && performance.now() > this.lockAt) this.lock();
  }

  ontrouble() {
    say("The table does not answer. Trying again: check the Wi-Fi, and that tableref is running with a phone as its camera.", "bad");
  }

  onrefusal(reason) {
    stop(reason);
  }

  onfailure() {
    encoderFailures += 1;
    if (encoderFailures % ENCODER_TRIES === 0) failedCodecs.add(this.encoder.codec);
    restart(0);
  }

  async lock() {
    this.lockAt = Infinity;
    const locked = await this.capture.setModes("manual");
    byId("lock").textContent = locked ? "Focus and exposure are locked." : "This browser cannot lock focus and exposure.";
    byId("refocus").hidden = !locked;
  }

  /** They are locked again once the picture has settled. */
  unlock() {
    this.lockAt = performance.now() + SETTLE_MS;
    this.capture.setModes("continuous");
    byId("lock").textContent = "";
  }

  close() {
    if (this.uplink) this.uplink.closed = true;
    for (const part of [this.encoder, this.capture]) if (part) part.close();
    if (this.awake) this.awake.release();
  }
}

function pause() {
  if (filming) filming.close();
  filming = null;
}

function stop(reason) {
  pause();
  wanted = false;
  say(reason, "bad");
  byId("start").hidden = false;
}

function restart(delayMs) {
  pause();
  setTimeout(() => {
    if (filming || !wanted || document.hidden) return;
    const attempt = (filming = new Filming());
    attempt.start().catch((error) => (filming === attempt ? stop(CAUSES[error.name] || `The camera failed: ${error.message}`) : attempt.close()));
  }, delayMs);
}

byId("start").onclick = () => {
  wanted = true;
  byId("start").hidden = true;
  restart(0);
};
byId("refocus").onclick = () => filming && filming.unlock();
document.addEventListener("visibilitychange", () => restart(0));
restart(0);
