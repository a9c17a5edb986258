// The audio goes from a worklet straight to a worker, so a busy page drops none.

import { Capture } from "./capture.js";
import { Local } from "./local.js";
import { unlessAborted } from "./options.js";
import { Recognizer } from "./recognizer.js";

/** @import { Source } from "./capture.js" */
/** @import { Warning } from "./layers.js" */
/** @import { Detection, Options, Word } from "./options.js" */

/**
 * `opening` waits for the microphone, which the browser may be asking about. `muted` is the system's doing and
 * `suspended` the browser's; listening resumes from both by itself.
 * @typedef {"loading" | "opening" | "listening" | "paused" | "muted" | "suspended" | "stopped"} State
 */

/**
 * @template {string} [W=string]
 * @typedef {object} Callbacks
 * @property {(detection: Detection<NoInfer<W>>) => void} onWord
 * @property {(level: number) => void} [onLevel] The sound's RMS, from 0 to 1, about ten times a second.
 * @property {(state: State) => void} [onState] Gets each change, from `loading` on.
 * @property {(error: Error) => void} [onError] Something went wrong after the start, and the listener has stopped.
 * @property {() => void} [onEnd] The microphone has gone, and the listener has stopped.
 */

/**
 * @template {string} [W=string]
 * @typedef {Options<W> & Source & Callbacks<W>} ListenOptions
 */

/**
 * @template {string} [W=string]
 * @typedef {object} Controls
 * @property {() => void} pause The microphone stays open, so that resuming is instant.
 * @property {() => void} resume
 * @property {(words: readonly Word<W>[] | undefined) => Promise<void>} setWords If it fails, the earlier ones stay.
 * @property {(sensitivity: number) => void} setSensitivity
 * @property {() => void} stop Frees the microphone and the memory, for good.
 */

/**
 * @template {string} [W=string]
 * @typedef {Controls<W> & Readonly<{words: readonly W[], warnings: readonly Warning[], state: State}>} Listener
 */

/**
 * Listens until it is stopped, or its `signal` aborts. A refusal of the microphone keeps the `name` that the browser
 * gave it.
 * @template {string} [const W=string]
 * @param {ListenOptions<W>} options
 * @returns {Promise<Listener<W>>}
 */
export async function listen(options) {
  if (typeof options?.onWord !== "function") throw new TypeError("listen() needs an `onWord` function");
  if (!globalThis.AudioWorkletNode) {
    throw new Error("listen() needs a browser, on an HTTPS page or localhost; elsewhere, use `Spotter`");
  }
  const { onWord, onLevel, onState, onError, onEnd } = options;
  options.signal?.throwIfAborted();

  /** @type {State | undefined} */
  let state;
  const enter = (/** @type {State} */ next) => {
    if (state === next || state === "stopped") return;
    state = next;
    onState?.(next);
  };
  const stopping = new AbortController();
  const { signal } = stopping;
  const atStop = (/** @type {() => void} */ release) =>
    signal.aborted ? release() : signal.addEventListener("abort", release);
  const stop = () => {
    stopping.abort(options.signal?.reason);
    enter("stopped");
  };
  options.signal?.addEventListener("abort", stop, { signal });

  try {
    enter("loading");
    // All that can be wrong in the program is found before the visitor is asked for anything.
    const recognizer = await Recognizer.open({ ...options, signal });
    atStop(() => recognizer.close());
    const worklet = await recognizer.session.files.script("worklet.js");
    enter("opening");
    signal.throwIfAborted();
    let follow = () => {};
    // The browser's question cannot be taken back, so a microphone that is granted too late is closed then.
    const opening = Capture.open(options, worklet, () => follow()).then((capture) => {
      atStop(() => capture.close());
      return capture;
    });
    const capture = await unlessAborted(opening, signal);

    let [isPaused, isFed] = [false, false];
    const handlers = {
      onWord: /** @type {(detection: Detection) => void} */ (onWord),
      onReport: onLevel && ((/** @type {{level: number}} */ { level }) => onLevel(level)),
      onError(/** @type {Error} */ error) {
        stop();
        (onError ?? reportError)(error);
      },
    };
    follow = () => {
      const { flow } = capture;
      if (signal.aborted) return;
      if (flow === "ended") {
        stop();
        onEnd?.();
        return onError?.(Object.assign(new Error("the microphone has gone"), { code: "microphone_lost" }));
      }
      // Each stretch of sound is a stream of its own, so that no word is made of two halves.
      const flows = !isPaused && flow === "live";
      if (flows !== isFed) {
        if (!flows) recognizer.pause();
        capture.sendTo(flows ? recognizer.listen(capture.sampleRate, handlers) : undefined);
      }
      isFed = flows;
      enter(isPaused ? "paused" : flow === "live" ? "listening" : flow);
    };
    const setPaused = (/** @type {boolean} */ paused) => {
      isPaused = paused;
      follow();
    };
    follow();
    return {
      get words() {
        return /** @type {W[]} */ (recognizer.session.vocabulary.words);
      },
      get warnings() {
        return recognizer.session.vocabulary.warnings;
      },
      get state() {
        return /** @type {State} */ (state);
      },
      pause: () => setPaused(true),
      resume: () => setPaused(false),
      setWords: (words) => recognizer.session.setWords(words),
      setSensitivity: (sensitivity) => recognizer.setSensitivity(sensitivity),
      stop,
    };
  } catch (error) {
    stop();
    throw error;
  }
}

/**
 * Fetches what `listen` or `Spotter` would need for these options, and checks them. It asks for no microphone.
 * @param {Options} options
 */
export async function preload(options = {}) {
  if (globalThis.AudioWorkletNode) (await Recognizer.open(options)).close();
  else (await Local.load(options)).free();
}
