import { Capture } from "./capture.js";
import { Local } from "./local.js";
import { checkSamples, unlessAborted } from "./options.js";

/** @import { Source } from "./capture.js" */
/** @import { Options } from "./options.js" */

/** @typedef {{samples: Float32Array, sampleRate: number}} Example One word, with some quiet around it. */

/** A word of two seconds, and time to begin it. */
const RECORDING_SECONDS = 3;

/** Makes a file of taught words from examples, on the calling thread. */
export class Teacher {
  #local;

  /** @param {Omit<Options, "words" | "sensitivity">} options With `taught`, it goes on from that file. */
  static async create(options = {}) {
    return new Teacher(await Local.load(options));
  }

  /**
   * @private
   * @param {Local} local
   */
  constructor(local) {
    if (!(local instanceof Local)) throw new TypeError("a teacher is made by `await Teacher.create()`");
    this.#local = local;
  }

  /** @returns {readonly string[]} Those that it has been taught. */
  get words() {
    return this.#local.session.vocabulary.taught;
  }

  /**
   * Records three seconds. If they hold no usable word, the error's `code` is `no_word` or `too_long`.
   * @param {Source & {onStart?: () => void, signal?: AbortSignal}} options `onStart` is the moment to prompt.
   * @returns {Promise<Example>}
   */
  async record({ onStart, signal, ...source } = {}) {
    signal?.throwIfAborted();
    const { port1, port2 } = new MessageChannel();
    /** @type {(error: Error) => void} */
    let fail = () => {};
    const lost = () => fail(Object.assign(new Error("the microphone has gone"), { code: "microphone_lost" }));
    const script = await this.#local.session.files.script("worklet.js");
    const opening = Capture.open(source, script, (flow) => flow === "ended" && lost());
    try {
      const capture = await unlessAborted(opening, signal);
      const { sampleRate } = capture;
      const samples = new Float32Array(RECORDING_SECONDS * sampleRate);
      let filled = 0;
      const recording = new Promise((resolve, reject) => {
        fail = reject;
        port1.onmessage = (/** @type {MessageEvent<Float32Array>} */ { data: block }) => {
          if (filled === 0) onStart?.();
          samples.set(block.subarray(0, samples.length - filled), filled);
          filled = Math.min(filled + block.length, samples.length);
          if (filled === samples.length) resolve(undefined);
        };
      });
      capture.sendTo(port2);
      await unlessAborted(recording, signal);
      this.#local.engine.checkExample({ samples, sampleRate });
      return { samples, sampleRate };
    } finally {
      port1.close();
      opening.then(
        (capture) => capture.close(),
        () => {},
      );
    }
  }

  /**
   * Replaces a word of that name. Gives its doubts about all the words, such as two that sound alike.
   * @param {string} word In any language.
   * @param {readonly Example[]} examples From 3 to 10; five is best.
   */
  async teach(word, examples) {
    for (const { samples, sampleRate } of examples) checkSamples(samples, sampleRate);
    await this.#local.session.change("teach", word.trim().normalize(), [...examples]);
    return this.#local.engine.doubts();
  }

  /** @param {string} word */
  async forget(word) {
    await this.#local.session.change("forget", word.trim().normalize());
  }

  /** The bytes to keep, and to give as `taught`. They hold the examples' audio. */
  file() {
    return this.#local.engine.taughtFile();
  }

  /** Gives its memory back. */
  free() {
    this.#local.free();
  }
}
