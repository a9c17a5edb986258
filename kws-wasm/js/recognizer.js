// An engine in a worker of its own. `listen` and Sayso's page both hear through this.

import { Files, scriptAddress, unfetched } from "./files.js";
import { checkedSensitivity, unlessAborted } from "./options.js";
import { Session } from "./session.js";

/** @import { Detection, Options } from "./options.js" */
/** @import { Host } from "./session.js" */
/** @import { Event, Failure, Reply, Report, Requests } from "./worker.js" */

/**
 * @typedef {object} Handlers
 * @property {(detection: Detection) => void} onWord
 * @property {(report: Report) => void} [onReport] About ten times a second.
 * @property {(error: Error) => void} onError Nothing more is heard after it.
 */

/** @param {Failure} failure */
const revived = ({ message, ...rest }) => Object.assign(new Error(message), rest);

export class Recognizer {
  #worker;
  /** @type {Set<(error: Error) => void>} Whoever waits for the worker. */
  #waiting = new Set();
  /** @type {Error | undefined} */
  #end;
  /** @type {(() => void) | undefined} */
  #unplug;

  /** @param {Options} options */
  static async open(options) {
    const script = await unlessAborted(new Files(options).script("worker.js"), options.signal);
    const recognizer = new Recognizer(script, options);
    await recognizer.session.load().catch((error) => {
      recognizer.close();
      throw error;
    });
    return recognizer;
  }

  /**
   * @private
   * @param {string} script
   * @param {Options} options
   */
  constructor(script, options) {
    // A worker must be of the page's origin, but may import from any.
    const stub = new URL(script).origin !== location.origin && scriptAddress(`import ${JSON.stringify(script)};`);
    this.#worker = new Worker(stub || script, { type: "module" });
    this.#worker.onerror = ({ message }) => this.#fail(message ? new Error(message) : unfetched(script));
    /** @type {Host} */
    const host = {
      start: async (build, files) => {
        const importing = files
          .script(`${build}.js`)
          .then((glue) =>
            this.#ask("import", [glue]).catch((cause) => Promise.reject(this.#end ?? unfetched(glue, cause))),
          );
        const [module] = await Promise.all([files.module(`${build}_bg.wasm`), importing]);
        await this.#ask("instantiate", [module]);
      },
      open: (...model) => this.#ask("open", model),
      call: (name, ...args) => /** @type {Promise<any>} */ (this.#ask("call", [name, args])),
    };
    this.session = new Session(host, options);
    /** Calls one of the engine's methods. Those that change its words go through `session`. */
    this.call = host.call;
  }

  /**
   * Starts a stream, in place of any earlier one. Gives the port to post its blocks of samples to.
   * @param {number} sampleRate
   * @param {Handlers} handlers
   */
  listen(sampleRate, { onWord, onReport, onError }) {
    this.pause();
    const [audio, events] = [new MessageChannel(), new MessageChannel()];
    events.port1.onmessage = (/** @type {MessageEvent<Event>} */ { data }) => {
      if ("report" in data) onReport?.(data.report);
      else if ("failure" in data) onError(revived(data.failure));
      // The words may have changed while it was on its way.
      else if (this.session.vocabulary.words.includes(data.detection.word)) onWord(data.detection);
    };
    this.#waiting.add(onError);
    this.#unplug = () => {
      this.#waiting.delete(onError);
      events.port1.onmessage = null;
      events.port1.close();
    };
    const stream = { audio: audio.port2, events: events.port2, sampleRate, reports: Boolean(onReport) };
    this.#ask("listen", [stream], [stream.audio, stream.events]).catch((error) => this.#fail(error));
    return audio.port1;
  }

  /** No handler of the stream is called after this. */
  pause() {
    this.#unplug?.();
    this.#unplug = undefined;
  }

  /** @param {number} sensitivity */
  setSensitivity(sensitivity) {
    this.call("setSensitivity", checkedSensitivity(sensitivity)).catch((error) => this.#fail(error));
  }

  /** @param {boolean} deaf It then hears silence, so a word that has just been said still ends. */
  deafen(deaf) {
    this.#ask("deafen", [deaf]).catch((error) => this.#fail(error));
  }

  close() {
    this.pause();
    this.#fail(new DOMException("the recognizer has been stopped", "AbortError"));
  }

  /** @param {Error} error */
  #fail(error) {
    this.#end ??= error;
    this.#worker.terminate();
    const waiting = [...this.#waiting];
    this.#waiting.clear();
    for (const tell of waiting) tell(error);
  }

  /**
   * @template {keyof Requests} Name
   * @param {Name} name
   * @param {Parameters<Requests[Name]>} args
   * @param {Transferable[]} given
   * @returns {Promise<Awaited<ReturnType<Requests[Name]>>>}
   */
  #ask(name, args, given = []) {
    return new Promise((resolve, reject) => {
      if (this.#end) return reject(this.#end);
      const { port1, port2 } = new MessageChannel();
      this.#worker.postMessage({ name, args }, [port2, ...given]);
      this.#waiting.add(reject);
      port1.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
        this.#waiting.delete(reject);
        port1.close();
        if ("Err" in data) reject(revived(data.Err));
        else resolve(/** @type {any} */ (data.Ok));
      };
    });
  }
}
