// Who is in a competition: picking them, late arrivals, leaving, and who is here this evening.

import { button, dialog, el, fill } from "/static/dom.js";
import { agree, change, muted, name, row, select, sheetForm } from "./parts.js";
import { activePlayers, chips } from "./picker.js";

/** Returns { element, redraw(), entrants() }. The order of the taps is the seeding, and in doubles makes the pairs. */
export function entrantPicker(players, isDoubles, onchange = () => {}) {
  const chosen = [];
  const size = () => (isDoubles() ? 2 : 1);
  const place = (player) => chosen.findIndex(({ id }) => id === player.id);
  function toggle(player) {
    if (place(player) < 0) chosen.push(player);
    else chosen.splice(place(player), 1);
    onchange();
  }
  function everyone() {
    chosen.push(...players.filter((player) => place(player) < 0));
    picker.redraw();
    onchange();
  }
  const picker = chips(players, (player) => place(player) >= 0 && String(Math.floor(place(player) / size()) + 1), toggle, toggle);
  const entrants = () => Array.from({ length: Math.ceil(chosen.length / size()) }, (_, index) => chosen.slice(index * size(), (index + 1) * size()));
  return { element: picker.element, redraw: picker.redraw, everyone, entrants };
}

export const handicapInput = (value, attributes = {}) => el("input", { type: "number", inputmode: "numeric", min: 0, max: 99, value: String(value), class: "short", ...attributes });

export async function addEntrants(competition) {
  const entered = new Set(competition.entrants.flatMap(({ players }) => players));
  const picker = entrantPicker((await activePlayers()).filter(({ id }) => !entered.has(id)), () => competition.rules.doubles);
  const handicap = handicapInput(0);
  const done = new Set();
  async function enter() {
    for (const players of picker.entrants().filter(([first]) => !done.has(first.id))) {
      await change("POST", `/api/competitions/${competition.id}/entrants`, { players: players.map(({ id }) => id), handicap: Number(handicap.value) });
      done.add(players[0].id);
    }
  }
  const help = muted(competition.rules.doubles ? "Tap two players for each pair." : "Tap whoever has arrived.");
  sheetForm("Late arrivals", [help, picker.element, competition.rules.handicap && el("label", { class: "row" }, "Handicap", handicap)], "Add to the draw", enter);
}

export function takeAttendance(competition) {
  const staying = competition.entrants.filter(({ presence }) => presence !== "withdrawn");
  const here = new Set(staying.filter(({ presence }) => presence === "present").map(({ id }) => id));
  const picker = chips(staying, ({ id }) => here.has(id), ({ id }) => here.delete(id) || here.add(id));
  const setAll = (present) => () => {
    staying.forEach(({ id }) => (present ? here.add(id) : here.delete(id)));
    picker.redraw();
  };
  const content = [muted("The matches of those who are away wait for them."), picker.element, row(button("Everyone", setAll(true)), button("Nobody", setAll(false)))];
  sheetForm("Who is here?", content, "Save", () => change("PUT", `/api/competitions/${competition.id}/attendance`, { present: [...here] }));
}

export function openEntrants(competition) {
  const list = el("div", { class: "entrants" });
  const queue = competition.format === "winner-stays-on";
  const presences = [["present", "Here"], ["away", queue ? "Out of the queue" : "Away for now"], !queue && ["withdrawn", "Withdrawn"]].filter(Boolean);

  function line(entrant) {
    const send = async (method, body) => {
      try {
        competition = await change(method, `/api/competitions/${competition.id}/entrants/${entrant.id}`, body);
      } finally {
        draw();
      }
    };
    const setPresence = async ({ target: { value } }) => {
      const sure = value !== "withdrawn" || !competition.started || (await agree(`Withdraw ${entrant.name}?`, "The matches that they have not played go to their opponents. You can bring them back here.", "Withdraw"));
      return sure ? send("PATCH", { presence: value }) : draw();
    };
    const handicap = handicapInput(entrant.handicap, { "aria-label": `Handicap of ${entrant.name}`, onchange: ({ target }) => send("PATCH", { handicap: Number(target.value) }) });
    return row(
      el("b", { class: "grow" }, name(entrant.name)),
      competition.rules.handicap && handicap,
      select(presences, entrant.presence, { "aria-label": entrant.name, onchange: setPresence }),
      button("✕", () => send("DELETE"), { class: "quiet", "aria-label": `Remove ${entrant.name}` }),
    );
  }

  const draw = () => fill(list, competition.entrants.map(line));
  draw();
  dialog("Entrants", competition.rules.handicap && muted("The number is each one’s handicap."), list);
}
