// Keeps the screen on. Nobody touches a scoreboard, so it would go to sleep in mid-game.

import { el } from "./dom.js";

const REWIND_AT_S = 1;

/** Only secure pages get a wake lock, and a phone reaches the table by plain HTTP. A playing video does as much. */
function playSilence() {
  const video = el("video", { src: "/static/silence.mp4", playsinline: true, class: "awake", "aria-hidden": "true" });
  // iOS sleeps through a video that loops or is muted, so this one has a silent track and is wound back by hand.
  video.ontimeupdate = () => video.currentTime > REWIND_AT_S && (video.currentTime = 0);
  const play = () => video.paused && !document.hidden && video.play().catch(() => {});
  video.onended = play;
  document.body.append(video);
  document.addEventListener("click", play, true);
  return play;
}

function holdLock() {
  let lock = null;
  const request = async () => {
    if (!document.hidden && (!lock || lock.released)) lock = await navigator.wakeLock.request("screen").catch(() => null);
  };
  document.addEventListener("click", request, true); // Safari grants it only after a tap.
  return request;
}

export function keepAwake() {
  const renew = navigator.wakeLock ? holdLock() : playSilence();
  document.addEventListener("visibilitychange", renew);
  renew();
}
