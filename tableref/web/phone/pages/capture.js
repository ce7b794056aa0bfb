// The phone's camera: opening it, copying its frames the same way up however it is held, and locking its lens.

const LONGEST_DELAY_MS = 3000;
const MODES = ["focusMode", "exposureMode", "whiteBalanceMode"];

const screenAngle = () => ((screen.orientation ? screen.orientation.angle : window.orientation || 0) + 360) % 360;
const even = (length) => length - (length % 2);

export class Capture {
  static async open(video, height) {
    const wanted = { facingMode: "environment", width: (height * 16) / 9, height, frameRate: 30 };
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted });
    await video.play();
    return new Capture(video);
  }

  constructor(video) {
    this.video = video;
    [this.track] = video.srcObject.getVideoTracks();
    const { videoWidth: width, videoHeight: height } = video;
    this.canvas = document.createElement("canvas");
    this.canvas.width = even(Math.max(width, height));
    this.canvas.height = even(Math.min(width, height));
    this.context = this.canvas.getContext("2d", { alpha: false });
    // A phone that lies flat turns its screen at random, and its picture with it. This angle leaves it lengthways.
    this.levelAngle = height > width !== (screenAngle() % 180 !== 0) ? 90 : 0;
    this.closed = false;
  }

  /** Calls `onframe` with each frame's capture time, in seconds, once it is on the canvas. */
  film(onframe) {
    const { video } = this;
    let shown = null;
    const next = () => (video.requestVideoFrameCallback ? video.requestVideoFrameCallback(take) : requestAnimationFrame(take));
    const take = (now, about) => {
      if (this.closed) return;
      next();
      // Not every browser gives a capture time, or gives it on the page's clock.
      const t = (about && Math.abs(now - about.captureTime) < LONGEST_DELAY_MS ? about.captureTime : now) / 1000;
      if ((about || shown === null || t - shown > 1 / 32) && this.draw()) onframe((shown = t));
    };
    next();
  }

  draw() {
    const { canvas, context, video } = this;
    const turn = (screenAngle() - this.levelAngle + 360) % 360;
    const sideways = turn % 180 !== 0;
    if (sideways !== video.videoHeight > video.videoWidth) return false;
    const [width, height] = sideways ? [canvas.height, canvas.width] : [canvas.width, canvas.height];
    context.setTransform(1, 0, 0, 1, canvas.width / 2, canvas.height / 2);
    context.rotate((turn * Math.PI) / 180);
    context.drawImage(video, -width / 2, -height / 2, width, height);
    return true;
  }

  /** Sets focus, exposure and white balance to "manual" or "continuous". Says whether the phone let any be set. */
  async setModes(mode) {
    const offered = this.track.getCapabilities ? this.track.getCapabilities() : {};
    const advanced = MODES.filter((name) => (offered[name] || []).includes(mode)).map((name) => ({ [name]: mode }));
    return advanced.length > 0 && this.track.applyConstraints({ advanced }).then(() => true, () => false);
  }

  close() {
    this.closed = true;
    this.track.stop();
  }
}
