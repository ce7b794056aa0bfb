// The list of past games.

import { get, markSpectator, post } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";
import { openFilm } from "./films.js";

const when = (date) => (date ? new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "");

function row(game) {
  if (game.error) return el("article", { class: "card notice bad" }, game.error);
  const side = ({ name, score, colour, key }) =>
    el("div", { class: `result${key === game.winner ? " won" : ""}`, style: { "--team": colour } }, el("bdi", {}, name), el("b", {}, String(score)));
  const resume = async () => {
    await post(`/api/games/${encodeURIComponent(game.id)}/resume`);
    location.assign("/");
  };
  return el(
    "article",
    { class: "card past" },
    el("div", {}, el("h2", {}, game.title), el("small", {}, when(game.date)), " ", !game.over && el("span", { class: "badge warn" }, game.current ? "being played" : "unfinished")),
    el("div", {}, game.sides.map(side)),
    el(
      "div",
      { class: "row" },
      !game.over && !game.current && button("Continue", resume, { class: "organiser" }),
      button("Highlights", () => openFilm(game.id), { class: "organiser" }),
      el("a", { class: "button primary", href: game.current ? "/?review" : `/review/?${new URLSearchParams({ game: game.id })}` }, "Review"),
    ),
  );
}

const list = document.getElementById("games");

const showFrom = reporting(async (skip) => {
  const { games, more } = await get(`/api/games?skip=${skip}`);
  const older = button("Older games", () => {
    older.remove();
    return showFrom(skip + games.length);
  });
  fill(list, [...list.children], games.map(row), more && older);
  if (!list.children.length) fill(list, el("p", { class: "muted" }, "No game has been played yet."));
});

markSpectator();
showFrom(0);
