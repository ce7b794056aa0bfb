// The review's own routes, for the game named in the page's address.

import { get, post } from "/static/api.js";

export const asked = new URLSearchParams(location.search);

export function url(route, parameters = {}) {
  const given = Object.entries({ game: asked.get("game"), ...parameters }).filter(([, value]) => value != null);
  return `api/${route}?${new URLSearchParams(given.flatMap(([key, value]) => [value].flat().map((item) => [key, item])))}`;
}

export const read = (route, parameters) => get(url(route, parameters));

export const send = (route, body) => post(url(route), body);
