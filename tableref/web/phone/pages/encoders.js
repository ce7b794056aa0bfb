// Compressing the canvas: as video where the browser has WebCodecs, and else as JPEG.

const CODECS = [
  ["h264", { codec: "avc1.42E028", avc: { format: "annexb" } }],
  ["vp8", { codec: "vp8" }],
];
const BITS_PER_PIXEL = 0.16;
const KEY_FRAME_S = 4;
const MOST_WAITING = 4;
const JPEG_QUALITY = 0.85;

export const hasVideoEncoder = "VideoEncoder" in window;

/** `onframe` gets { t, key, data } in order, with `t` in seconds. `onerror` means that this encoder is finished. */
export async function openEncoder(canvas, onframe, onerror, failed) {
  const { width, height } = canvas;
  const shared = { width, height, framerate: 30, bitrate: Math.round(width * height * 30 * BITS_PER_PIXEL), latencyMode: "realtime" };
  for (const [name, settings] of hasVideoEncoder ? CODECS : []) {
    const config = { ...shared, ...settings };
    const { supported } = await VideoEncoder.isConfigSupported(config).catch(() => ({}));
    if (supported && !failed.has(name)) return videoEncoder(name, config, canvas, onframe, onerror);
  }
  return jpegEncoder(canvas, onframe);
}

function videoEncoder(codec, config, canvas, onframe, error) {
  const output = (chunk) => {
    const data = new Uint8Array(chunk.byteLength);
    chunk.copyTo(data);
    onframe({ t: chunk.timestamp / 1e6, key: chunk.type === "key", data: new Blob([data]) });
  };
  const encoder = new VideoEncoder({ output, error });
  encoder.configure(config);
  let keyT = -Infinity;
  return {
    codec,
    wantKey: () => (keyT = -Infinity),
    close: () => encoder.state === "closed" || encoder.close(),
    encode(t) {
      if (encoder.state !== "configured" || encoder.encodeQueueSize > MOST_WAITING) return;
      const frame = new VideoFrame(canvas, { timestamp: Math.round(t * 1e6) });
      const keyFrame = t - keyT > KEY_FRAME_S;
      if (keyFrame) keyT = t;
      encoder.encode(frame, { keyFrame });
      frame.close();
    },
  };
}

function jpegEncoder(canvas, onframe) {
  let waiting = 0;
  let previous = Promise.resolve();
  return {
    codec: "mjpeg",
    wantKey() {},
    close() {},
    encode(t) {
      if (waiting > MOST_WAITING) return;
      waiting += 1;
      const blob = new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
      previous = Promise.all([blob, previous]).then(([data]) => {
        waiting -= 1;
        if (data) onframe({ t, key: true, data });
      });
    },
  };
}
