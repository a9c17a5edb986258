// From a microphone to blocks of samples on a port. Sayso's own page records through this file too, and takes it
// alone, so it imports nothing.

/**
 * Whether sound arrives. `muted` is the system's doing, and `suspended` the browser's, as during a call or before
 * the page has been touched; both pass by themselves. `ended` does not.
 * @typedef {"live" | "muted" | "suspended" | "ended"} Flow
 */

/**
 * @typedef {object} Source
 * @property {MediaStream} [stream] In place of the microphone. It stays yours to stop.
 * @property {string} [deviceId] From `navigator.mediaDevices.enumerateDevices()`.
 * @property {boolean} [echoCancellation] On by default, so that a page which speaks does not command itself.
 */

/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "the microphone is blocked for this site",
  NotFoundError: "no microphone was found",
  OverconstrainedError: "there is no microphone with that deviceId",
  NotReadableError: "the microphone could not be started; another app may be using it",
};
/** After these, a browser may let a suspended context run. */
const CHANCES = ["pointerup", "keydown", "visibilitychange"];

export class Capture {
  #closing = new AbortController();
  #track;
  #context;
  #worklet;
  /** Held, or the browser may collect it while it plays. */
  #source;
  /** The last event of the track, or what it would have been. */
  #trackState;

  /**
   * A refusal of the microphone keeps the `name` that the browser gave it.
   * @param {Source} source
   * @param {string} script The address of `worklet.js`.
   * @param {(flow: Flow) => void} onFlow Hears of each change.
   */
  static async open(source, script, onFlow) {
    const stream = source.stream ?? (await openMicrophone(source));
    const [track] = stream.getAudioTracks();
    if (track?.readyState !== "live") throw new TypeError("the stream has no live audio track");
    /** @type {AudioContext | undefined} */
    let context;
    const release = () => {
      if (!source.stream) track.stop();
      context?.close();
    };
    try {
      // At the device's own rate: Firefox distorts the microphone at any other.
      context = new AudioContext();
      await context.audioWorklet.addModule(script);
      const capture = new Capture(stream, track, context, onFlow);
      capture.#closing.signal.onabort = release;
      return capture;
    } catch (error) {
      release();
      throw error;
    }
  }

  /**
   * @private
   * @param {MediaStream} stream
   * @param {MediaStreamTrack} track
   * @param {AudioContext} context
   * @param {(flow: Flow) => void} onFlow
   */
  constructor(stream, track, context, onFlow) {
    this.#track = track;
    this.#context = context;
    this.#trackState = track.muted ? "mute" : "unmute";
    if (track.readyState === "ended") this.#trackState = "ended";
    this.#worklet = new AudioWorkletNode(context, "sayso-capture", { outputChannelCount: [1] });
    this.#source = context.createMediaStreamSource(stream);
    // The worklet outputs silence, but browsers only run what leads to the destination.
    this.#source.connect(this.#worklet).connect(context.destination);

    let { flow } = this;
    const resume = () => context.state === "running" || context.resume().catch(() => {});
    const report = () => {
      resume();
      if (flow === this.flow) return;
      flow = this.flow;
      onFlow(flow);
    };
    const { signal } = this.#closing;
    const follow = (/** @type {Event} */ { type }) => {
      this.#trackState = type;
      report();
    };
    for (const event of ["mute", "unmute", "ended"]) track.addEventListener(event, follow, { signal });
    context.addEventListener("statechange", report, { signal });
    for (const event of CHANCES) document.addEventListener(event, resume, { signal, capture: true });
    resume();
  }

  /** @returns {Flow} A new context may be `suspended` for a moment. */
  get flow() {
    if (this.#trackState === "ended") return "ended";
    if (this.#trackState === "mute") return "muted";
    return this.#context.state === "running" ? "live" : "suspended";
  }

  /** Of the blocks. The device's own is in `settings`, where the browser tells it. */
  get sampleRate() {
    return this.#context.sampleRate;
  }

  /** What the browser granted. */
  get settings() {
    return this.#track.getSettings();
  }

  /** @param {MessagePort} [port] From now on it gets the blocks, each a mono `Float32Array`; without one, nothing does. */
  sendTo(port) {
    this.#worklet.port.postMessage(port, port ? [port] : []);
  }

  close() {
    this.#closing.abort();
  }
}

/** @param {Source} source */
async function openMicrophone({ deviceId, echoCancellation = true }) {
  // The model is trained on speech that these two have not altered.
  const audio = { echoCancellation, autoGainControl: false, noiseSuppression: false };
  try {
    return await navigator.mediaDevices.getUserMedia({
      audio: deviceId ? { ...audio, deviceId: { exact: deviceId } } : audio,
    });
  } catch (cause) {
    const { name, message } = /** @type {Error} */ (cause);
    throw Object.assign(new Error(REFUSALS[name] ?? message, { cause }), { name });
  }
}
