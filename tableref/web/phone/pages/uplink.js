// Sends frames in order, one request at a time. Through a short break in the Wi-Fi it keeps them, and loses none.

const BATCH_FRAMES = 30;
const KEPT_S = 8;
const TIMEOUT_MS = 10000;
const RETRY_MS = 500;
const GATHER_MS = 30;
const REFUSALS = [401, 409];

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Uplink {
  /** `listener` has onreply(reply), ontrouble() and onrefusal(reason), after which nothing more is sent. */
  constructor(listener) {
    this.listener = listener;
    this.run = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.waiting = [];
    this.closed = false;
  }

  add(frame) {
    // A video can be taken up again only from a key frame.
    if (frame.key && this.waiting.length && frame.t - this.waiting[0].t > KEPT_S) this.waiting = [];
    this.waiting.push(frame);
  }

  async send(codec) {
    while (!this.closed) {
      const batch = this.waiting.slice(0, BATCH_FRAMES);
      const answer = batch.length ? await this.post(codec, batch).catch(() => ({})) : null;
      if (this.closed) return;
      if (answer && REFUSALS.includes(answer.status)) return this.listener.onrefusal(answer.body.error);
      if (answer && answer.status === 200) {
        this.waiting = this.waiting.filter((frame) => !batch.includes(frame));
        this.listener.onreply(answer.body);
      } else if (answer) {
        this.listener.ontrouble();
        await sleep(RETRY_MS);
      }
      if (!this.waiting.length) await sleep(GATHER_MS);
    }
  }

  async post(codec, batch) {
    const query = new URLSearchParams({ run: this.run, codec, now: performance.now() / 1000 });
    for (const { t, data } of batch) {
      query.append("t", t);
      query.append("size", data.size);
    }
    const body = new Blob(batch.map((frame) => frame.data), { type: "video/x-frames" });
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
    try {
      const response = await fetch(`/api/frames?${query}`, { method: "POST", body, signal: abort.signal });
      return { status: response.status, body: await response.json() };
    } finally {
      clearTimeout(timer);
    }
  }
}
