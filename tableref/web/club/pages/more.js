// The links for other screens, and backing the club up and restoring it.

import { request } from "/static/api.js";
import { button, el, fill, toast } from "/static/dom.js";
import { linkCards } from "./links.js";
import { agree, card, change, link, muted, plural, row } from "./parts.js";

function backupCard() {
  const report = el("div", { role: "status" });
  const file = el("input", { type: "file", accept: ".zip,application/zip", hidden: true, "aria-label": "A backup", onchange: restore });

  async function restore() {
    const [body] = file.files;
    file.value = "";
    const warning = "The roster, competitions, typed results and practice become those of the backup. No game’s log is removed, and the club as it is now is kept in the table’s folder.";
    if (!body || !(await agree(`Restore ${body.name}?`, warning, "Restore"))) return;
    fill(report, el("p", { class: "notice" }, "Restoring…"));
    try {
      const done = await (await request("/api/club/restore", { method: "POST", headers: { "Content-Type": "application/zip" }, body })).json();
      const differing = done.differing.length ? ` ${plural(done.differing.length, "game")} differed from the backup’s, and stayed as here: ${done.differing.slice(0, 5).join(", ")}.` : "";
      fill(report, el("p", { class: "notice good" }, `Restored ${plural(done.players, "player")} and ${plural(done.competitions, "competition")}, and added ${plural(done.games_added, "game")}.${differing}`));
    } catch (error) {
      fill(report, el("p", { class: "notice bad" }, error.message));
    }
  }

  const keys = row(el("a", { class: "button primary", href: "/api/club/backup" }, "Back up the club"), button("Restore a backup", () => file.click()), file);
  return card("Backup", muted("One file holds the players, competitions, practice, boards and the log of every game. Recordings are left out."), keys, report);
}

export async function morePage() {
  const rebuild = () => change("POST", "/api/club/rebuild").then(() => toast("Every log has been read again.", "good"));
  return el(
    "div",
    { class: "stack narrow" },
    el("h1", {}, "More"),
    card("Other screens", await linkCards()),
    backupCard(),
    card("Games", muted("Standings and ratings follow from the games’ logs, and take in every correction by themselves."), row(link("Past games", "/games.html"), button("Read every log again", rebuild))),
  );
}
