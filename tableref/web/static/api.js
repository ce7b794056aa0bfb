// Calls to the server. A refusal is thrown as an ApiError whose message is for the players.

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(url, options = {}) {
  const response = await fetch(url, options).catch(() => {
    throw new ApiError("tableref does not answer. Is it still running?", 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new ApiError(body.error || response.statusText, response.status);
}

const json = async (response) => (response.status === 204 ? null : response.json());

export const get = async (url) => json(await request(url));

export async function post(url, body = {}, method = "POST") {
  const headers = { "Content-Type": "application/json" };
  return json(await request(url, { method, headers, body: JSON.stringify(body) }));
}

/** Sends a picture file as the body. */
export async function upload(url, file) {
  const headers = { "Content-Type": file.type.startsWith("image/") ? file.type : "image/unknown" };
  return json(await request(url, { method: "POST", headers, body: file }));
}

/** An id for a command, so that sending it twice enters it once. (randomUUID needs HTTPS off loopback.) */
export const commandId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** On a spectator's link the page hides whatever is of class `organiser`. The server refuses it all anyway. */
export const markSpectator = () => get("/api/access").then(({ access }) => document.body.classList.toggle("spectator", access === "watch"), () => {});
