// The scoreboard and replays on a transparent page, for a browser source in OBS.

import { el, view } from "/static/dom.js";
import { follow } from "./connection.js";
import { ReplayScreen } from "./replay.js";
import { Scoreboard } from "./scoreboard.js";

const scoreboard = new Scoreboard(document.getElementById("scoreboard"));
const showCaption = view(document.getElementById("latest"), (caption) => caption && el("p", { class: "caption" }, caption.text));
const replayScreen = new ReplayScreen();
let sides = [];
document.body.prepend(replayScreen.element);

follow({
  state({ scoreboard: board, rests_on, calls, stage }) {
    const call = calls && calls[calls.length - 1];
    sides = board ? board.sides : [];
    scoreboard.show(board && { ...board, rests_on });
    showCaption(call && { id: call.id, text: stage === "warm-up" ? `Warm-up: ${call.text}` : call.text });
  },
  status({ clocks, replay }) {
    scoreboard.setClocks(clocks);
    replayScreen.update(replay, sides);
  },
  lost: () => replayScreen.update(null),
});
