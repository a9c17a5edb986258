import { Local } from "./local.js";
import { checkedSensitivity, checkSamples } from "./options.js";

/** @import { Detection, Options, Word } from "./options.js" */

/**
 * Finds words in samples that you give it, on the calling thread.
 * @template {string} [W=string]
 */
export class Spotter {
  #local;

  /**
   * @template {string} [const W=string]
   * @param {Options<W>} options
   * @returns {Promise<Spotter<W>>}
   */
  static async create(options = {}) {
    return new Spotter(await Local.load(options));
  }

  /**
   * @private
   * @param {Local} local
   */
  constructor(local) {
    if (!(local instanceof Local)) throw new TypeError("a spotter is made by `await Spotter.create()`");
    this.#local = local;
  }

  /** The words that it reports. */
  get words() {
    return /** @type {Readonly<W[]>} */ (/** @type {unknown} */ (this.#local.session.vocabulary.words));
  }

  /** Of typed words that sound alike or are too short. */
  get warnings() {
    return this.#local.session.vocabulary.warnings;
  }

  /** @param {readonly Word<W>[]} words In place of the earlier ones, which stay if it fails. */
  setWords(words) {
    return this.#local.session.setWords(words);
  }

  /** @param {number} sensitivity */
  setSensitivity(sensitivity) {
    this.#local.engine.setSensitivity(checkedSensitivity(sensitivity));
  }

  /**
   * Gives the words that these samples complete.
   * @param {Float32Array} samples Mono, from -1 to 1, in pieces of any size.
   * @param {number} sampleRate In Hz.
   */
  push(samples, sampleRate) {
    checkSamples(samples, sampleRate);
    return /** @type {Detection<W>[]} */ (this.#local.engine.push(samples, sampleRate));
  }

  /** Ends the stream, gives a word that it ended on, and is then as new. */
  finish() {
    return /** @type {Detection<W>[]} */ (this.#local.engine.finish());
  }

  /** Gives its memory back. */
  free() {
    this.#local.free();
  }
}
