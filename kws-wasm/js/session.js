// Gives an engine its model and its words, and fetches each part only if they need it. The engine may be on this
// thread or in a worker.

import { Files } from "./files.js";
import { checkedSensitivity, checkedWords, unlessAborted } from "./options.js";

/** @import { Engine, Vocabulary } from "./layers.js" */
/** @import { Options, Word } from "./options.js" */

/** @typedef {"layers" | "tract"} Build */
/** @typedef {ConstructorParameters<typeof Engine>} Model */
/** @typedef {{[Name in Exclude<keyof Engine, symbol>]: Engine[Name]}} Methods */

/**
 * @typedef {object} Host
 * @property {(build: Build, files: Files) => Promise<unknown>} start Makes that module the one that `open` uses.
 * @property {(...model: Model) => Promise<unknown>} open
 * @property {<Name extends keyof Methods>(name: Name, ...args: Parameters<Methods[Name]>) => Promise<ReturnType<Methods[Name]>>} call
 */

const codeOf = (/** @type {unknown} */ error) => /** @type {{code?: string}} */ (error)?.code;

export class Session {
  #host;
  #options;
  /** @type {Promise<unknown>} */
  #lastChange = Promise.resolve();
  /** @type {Build} The module that the model runs on. */
  build = "layers";
  /** @type {Vocabulary} What it reports. */
  vocabulary = { words: [], taught: [], replaced: [], typed: [], warnings: [] };

  /**
   * @param {Host} host
   * @param {Options} options
   */
  constructor(host, options) {
    this.#host = host;
    this.#options = options;
    this.files = new Files(options);
  }

  async load() {
    const { words, sensitivity, engine, signal } = this.#options;
    const settings = /** @type {const} */ ([checkedWords(words), checkedSensitivity(sensitivity)]);
    if (engine !== undefined && engine !== "tract") throw new RangeError('`engine` can only be "tract"');
    signal?.throwIfAborted();
    await unlessAborted(this.#load(...settings), signal);
    this.files.onProgress = undefined;
  }

  /**
   * @param {ReturnType<typeof checkedWords>} words
   * @param {number} sensitivity
   */
  async #load(words, sensitivity) {
    const [{ model, labels, features, taught, engine }, host, files] = [this.#options, this.#host, this.files];
    const text = async (/** @type {any} */ file) => new TextDecoder().decode(await files.read(file));
    const start = (/** @type {Build} */ build) => {
      this.build = build;
      return host.start(build, files);
    };
    const [onnx, classes, input, lessons] = await Promise.all([
      model ? files.read(model) : files.shipped("model.onnx"),
      Array.isArray(labels) ? labels.join("\n") : labels ? text(labels) : undefined,
      features ? text(features) : undefined,
      taught && files.read(taught),
      start(engine || labels ? "tract" : "layers"),
    ]);
    const open = () => host.open(onnx, classes, input, engine === "tract");
    await open()
      .catch((error) => (codeOf(error) === "needs_tract" ? start("tract").then(open) : Promise.reject(error)))
      .catch((cause) => {
        // tract asserts much of what a damaged graph makes false.
        if (cause.name !== "RuntimeError") throw cause;
        throw Object.assign(new Error("the file is not ONNX, or is damaged", { cause }), { code: "bad_model" });
      });
    if (lessons) await host.call("addTaught", lessons);
    await Promise.all([host.call("setSensitivity", sensitivity), this.change("setWords", words, false)]);
  }

  /** @param {readonly Word[]} [words] */
  async setWords(words) {
    await this.change("setWords", checkedWords(words), false);
  }

  /**
   * Changes happen in the order that they were asked for, and one that fails changes nothing.
   * @template {"setWords" | "setTaught" | "setSiteWords" | "addTaught" | "teach" | "forget"} Name
   * @param {Name} name
   * @param {Parameters<Methods[Name]>} args
   */
  change(name, ...args) {
    const attempt = () => /** @type {Promise<Vocabulary>} */ (this.#host.call(name, ...args));
    const change = this.#lastChange.then(async () => {
      this.vocabulary = await attempt().catch(async (error) => {
        if (codeOf(error) !== "needs_pronunciations") throw error;
        await this.#host.call("loadPronunciations", await this.files.shipped("pronunciations.bin"));
        return attempt();
      });
      return this.vocabulary;
    });
    this.#lastChange = change.catch(() => {});
    return change;
  }
}
