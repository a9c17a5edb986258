// Runs an engine off the main thread; `recognizer.js` is the other side. Bundlers copy this file as it is, so it
// has no static import.

/** @import { Engine } from "./layers.js" */
/** @import { Detection } from "./options.js" */
/** @import { Methods, Model } from "./session.js" */

/** @typedef {typeof handlers} Requests */
/** @typedef {{[Name in keyof Requests]: {name: Name, args: Parameters<Requests[Name]>}}[keyof Requests]} Request */
/** @typedef {{name: string, message: string, code?: string}} Failure */
/** @typedef {{Ok: unknown} | {Err: Failure}} Reply It goes to the port that came with the request. */

/**
 * What has been heard since the last one.
 * @typedef {object} Report
 * @property {number} level The RMS, from 0 to 1.
 * @property {Float32Array} frames Log-mel frames, one after another.
 * @property {number} [stepMs] Now and then: the time that 40 ms of audio takes, from samples to words.
 */

/** @typedef {{detection: Detection} | {report: Report} | {failure: Failure}} Event */

const STEP_MS = 40;
/** Each report makes a page draw, which costs far more than listening. */
const AUDIO_MS_PER_REPORT = 100;
/** Browsers blur their clocks, so a step's time is only known as an average. */
const AUDIO_MS_PER_TIMING = 2000;

/** @type {typeof import("./layers.js")} */
let module;
/** @type {Engine} */
let engine;
/** @type {MessagePort | undefined} */
let microphone;
let isDeaf = false;
/** Over all the streams so far. */
let heardMs = 0;

const handlers = {
  /** @param {string} address Of a module's glue. */
  async import(address) {
    module = await import(/* webpackIgnore: true */ /* @vite-ignore */ address);
  },

  /** @param {WebAssembly.Module} module_or_path */
  async instantiate(module_or_path) {
    await module.default({ module_or_path });
  },

  /** @param {Model} model */
  open(...model) {
    engine = new module.Engine(...model);
  },

  /**
   * @param {keyof Methods} method
   * @param {unknown[]} args
   * @returns {unknown}
   */
  call: (method, args) => Reflect.apply(engine[method], engine, args),

  /** @param {boolean} deaf It then hears silence, and time goes on. */
  deafen(deaf) {
    isDeaf = deaf;
  },

  /** @param {{audio: MessagePort, events: MessagePort, sampleRate: number, reports: boolean}} stream */
  listen({ audio, events, sampleRate, reports }) {
    microphone?.close();
    microphone = audio;
    // Nothing from an earlier stream may fire in this one.
    engine.finish();
    const startMs = Math.round(heardMs);
    const send = (/** @type {Event} */ event) => events.postMessage(event);
    const account = reports ? reporter(send) : undefined;
    audio.onmessage = (/** @type {MessageEvent<Float32Array>} */ { data: samples }) => {
      try {
        const [start, audioMs] = [performance.now(), (samples.length / sampleRate) * 1000];
        for (const found of engine.push(isDeaf ? samples.fill(0) : samples, sampleRate)) {
          send({ detection: { ...found, timeMs: startMs + found.timeMs } });
        }
        heardMs += audioMs;
        account?.(samples, audioMs, performance.now() - start);
      } catch (error) {
        audio.close();
        send({ failure: failure(error) });
      }
    };
  },
};

/**
 * Gives a function that takes each block, and sends a report when there are enough.
 * @param {(event: Event) => void} send
 */
function reporter(send) {
  const nothing = () => ({ audioMs: 0, energy: 0, samples: 0, frames: /** @type {number[]} */ ([]) });
  let [due, timing] = [nothing(), { audioMs: 0, busyMs: 0 }];
  return (/** @type {Float32Array} */ samples, /** @type {number} */ audioMs, /** @type {number} */ busyMs) => {
    for (const sample of samples) due.energy += sample * sample;
    due.frames.push(...engine.frames());
    due.samples += samples.length;
    due.audioMs += audioMs;
    timing = { audioMs: timing.audioMs + audioMs, busyMs: timing.busyMs + busyMs };
    if (due.audioMs < AUDIO_MS_PER_REPORT) return;
    const stepMs = timing.audioMs >= AUDIO_MS_PER_TIMING ? (timing.busyMs / timing.audioMs) * STEP_MS : undefined;
    if (stepMs !== undefined) timing = { audioMs: 0, busyMs: 0 };
    send({ report: { level: Math.sqrt(due.energy / due.samples), frames: new Float32Array(due.frames), stepMs } });
    due = nothing();
  };
}

/**
 * Not every browser can post an error, and none posts its `code`.
 * @param {any} error
 * @returns {Failure}
 */
const failure = (error) => ({ name: error?.name ?? "Error", message: `${error?.message ?? error}`, code: error?.code });

self.onmessage = async (/** @type {MessageEvent<Request>} */ { data, ports: [port] }) => {
  const reply = (/** @type {Reply} */ reply) => port?.postMessage(reply);
  try {
    if (!Object.hasOwn(handlers, data?.name)) throw new TypeError(`there is no request called ${data?.name}`);
    reply({ Ok: await Reflect.apply(handlers[data.name], undefined, data.args) });
  } catch (error) {
    reply({ Err: failure(error) });
  }
};
