// The club's pages: which one the address asks for, and drawing it again when the club changes.

import { get, markSpectator, sleep } from "/static/api.js";
import { el, fill, view } from "/static/dom.js";
import { competitionPage, competitionsPage, tonightPage } from "./competition.js";
import { morePage } from "./more.js";
import { newCompetitionPage } from "./new-competition.js";
import { addStyles, CHANGED } from "./parts.js";
import { playerPage } from "./player.js";
import { playersPage } from "./players.js";
import { practicePage } from "./practice.js";

const POLL_MS = 1500;
const BUSY = 503;
/** The tab, the page, and whether it follows the club. A page that is a form does not. */
const ROUTES = [
  [/^competitions\/new$/, "competitions", newCompetitionPage, false],
  [/^competitions\/([\w-]+)$/, "competitions", competitionPage, true],
  [/^competitions$/, "competitions", competitionsPage, true],
  [/^players\/(\w+)(?:\/([\w-]+))?$/, "players", playerPage, true],
  [/^players$/, "players", playersPage, true],
  [/^practice$/, "practice", practicePage, false],
  [/^more$/, "more", morePage, false],
  [/^/, "", tonightPage, true],
];

const page = document.getElementById("page");
const notice = (tone, text) => el("p", { class: `notice ${tone}` }, text);
const showNotices = view(document.getElementById("notices"), (notices) => notices.map(([tone, text]) => notice(tone, text)));
let drawing = 0;
let drawnRevision = null;

function route() {
  const path = location.hash.replace(/^#\/?/, "");
  const [pattern, tab, make, follows] = ROUTES.find(([each]) => each.test(path));
  return { tab, follows, make: () => make(...pattern.exec(path).slice(1)) };
}

async function draw() {
  const number = ++drawing;
  const { tab, make } = route();
  const content = await make().catch((error) => {
    if (error.status === undefined) throw error;
    drawnRevision = null;
    return notice("bad", error.message);
  });
  if (number !== drawing) return;
  const focused = document.activeElement;
  fill(page, content);
  if (page.contains(focused)) focused.focus();
  for (const anchor of document.querySelectorAll("#tabs a")) {
    if (anchor.hash === `#/${tab}`) anchor.setAttribute("aria-current", "page");
    else anchor.removeAttribute("aria-current");
  }
}

async function look() {
  try {
    const { revision, notices } = await get("/api/club?polling=true");
    showNotices(notices.map((text) => ["warn", text]));
    if (revision === drawnRevision) return;
    drawnRevision = revision;
  } catch (error) {
    showNotices([[error.status === BUSY ? "" : "bad", error.message]]);
    return;
  }
  if (route().follows) await draw();
}

async function follow() {
  if (!route().follows) draw();
  for (;;) {
    if (!document.hidden) await look();
    await sleep(POLL_MS);
  }
}

addStyles();
markSpectator();
addEventListener(CHANGED, look);
addEventListener("hashchange", () => {
  document.querySelectorAll("dialog[open]").forEach((sheet) => sheet.close());
  fill(page);
  draw();
});
follow();
