// The page's link to the table: the stream that it follows, and the commands that it sends.

import { commandId, post, request, sleep } from "/static/api.js";

const SILENCE_MS = 8000;
const RETRY_MS = 1000;
const RESENDS = 2;
const RENEW_MS = 3000;
const device = commandId();
let seen;

/** Calls handlers.state and handlers.status as each changes, and handlers.lost when the table falls silent. */
export function follow(given) {
  const handlers = { state() {}, status() {}, lost() {}, ...given };
  const source = new EventSource("/api/events?lines=false&changes=true");
  let watchdog;
  const restart = () => {
    clearTimeout(watchdog);
    source.close();
    handlers.lost();
    setTimeout(() => follow(handlers), RETRY_MS);
  };
  // A phone that slept, or lost the network, is told nothing by its socket.
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(restart, SILENCE_MS);
  };
  source.onerror = restart;
  let state;
  const show = (next) => {
    state = next;
    seen = state.revision;
    handlers.state(state);
  };
  source.addEventListener("state", (event) => show(JSON.parse(event.data)));
  source.addEventListener("change", (event) => show({ ...state, ...JSON.parse(event.data) }));
  source.addEventListener("status", (event) => {
    heard();
    handlers.status(JSON.parse(event.data));
  });
  heard();
}

/** Sent again under the same id if the network fails, so it is entered once whatever became of the first try. */
export async function command(body) {
  const whole = { id: commandId(), device, seen, ...body };
  for (let tries = 0; ; tries++) {
    try {
      return await post("/api/commands", whole);
    } catch (error) {
      if (error.status !== 0 || tries === RESENDS) throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** Tells the table, for as long as this dialog is open, that a review or the rules are being read. */
export function holdWhileOpen(sheet, reason) {
  const url = `/api/holds/${commandId()}`;
  let sent;
  const renew = () => (sent = post(url, { reason }, "PUT").catch(() => {}));
  const timer = setInterval(renew, RENEW_MS);
  renew();
  sheet.addEventListener("close", async () => {
    clearInterval(timer);
    await sent;
    await request(url, { method: "DELETE" }).catch(() => {});
  });
  return sheet;
}

export const evening = (step, body) => post(`/api/evening/${step}`, { seen, ...body });
