// The scoreboard alone on a transparent page, for a browser source in OBS.

import { el, view } from "/static/dom.js";
import { follow } from "./connection.js";
import { Scoreboard } from "./scoreboard.js";

const scoreboard = new Scoreboard(document.getElementById("scoreboard"));
const showCaption = view(document.getElementById("latest"), (caption) => caption && el("p", { class: "caption" }, caption.text));

follow({
  state({ scoreboard: board, rests_on, calls, stage }) {
    const call = calls && calls[calls.length - 1];
    scoreboard.show(board && { ...board, rests_on });
    showCaption(call && { id: call.id, text: stage === "warm-up" ? `Warm-up: ${call.text}` : call.text });
  },
  status: ({ clocks }) => scoreboard.setClocks(clocks),
});
