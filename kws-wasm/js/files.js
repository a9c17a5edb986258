// Reads the package's files and the caller's, from a network or a disk.

import { shipped } from "./shipped.js";
import { sizes } from "./sizes.js";

/** @import { File, Options, Progress } from "./options.js" */
/** @typedef {keyof typeof shipped} Name */

/** One file on its way. It sends `progress` events. */
class Download extends EventTarget {
  loaded = 0;
  total = 0;

  /**
   * @param {File | Promise<File>} file
   * @param {{size?: number, signal?: AbortSignal}} about A compressed response does not say its file's size.
   */
  constructor(file, { size, signal }) {
    super();
    this.total = size ?? 0;
    this.bytes = this.#read(file, signal).then((bytes) => {
      this.total = bytes.length;
      this.#reach(bytes.length);
      return bytes;
    });
  }

  /**
   * @param {File | Promise<File>} coming
   * @param {AbortSignal} [signal]
   * @returns {Promise<Uint8Array>}
   */
  async #read(coming, signal) {
    const file = await coming;
    if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
    if (file instanceof ArrayBuffer) return new Uint8Array(file);
    if (file instanceof Blob) return new Uint8Array(await file.arrayBuffer());
    const address = `${file}`;
    // Not an import, which a bundler would try to resolve for the browser.
    const node = globalThis.process?.getBuiltinModule;
    if (node && !/^https?:/.test(address)) {
      const path = address.startsWith("file:") ? node("node:url").fileURLToPath(address) : address;
      return node("node:fs/promises").readFile(path);
    }
    try {
      const response = await fetch(address, { signal });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      this.total ||= Number(response.headers.get("content-length"));
      const counted = response.body?.pipeThrough(
        new TransformStream({
          transform: (chunk, onwards) => {
            this.#reach(this.loaded + chunk.length);
            onwards.enqueue(chunk);
          },
        }),
      );
      return new Uint8Array(await new Response(counted).arrayBuffer());
    } catch (cause) {
      throw unfetched(address, cause);
    }
  }

  /** @param {number} loaded */
  #reach(loaded) {
    [this.loaded, this.total] = [loaded, Math.max(loaded, this.total)];
    this.dispatchEvent(new Event("progress"));
  }
}

/**
 * @param {string} address
 * @param {unknown} [cause]
 */
export function unfetched(address, cause) {
  const why = cause instanceof Error ? ` (${cause.message})` : "";
  return Object.assign(new Error(`${address} could not be fetched${why}`, { cause }), { code: "unfetched" });
}

/** @type {Map<string, any>} */
const kept = new Map();

/**
 * Makes a thing once for the whole page; but one that fails is made again at the next call.
 * @template T
 * @param {string} key
 * @param {() => T} make
 * @param {(thing: T) => unknown} outcome
 * @returns {T}
 */
function once(key, make, outcome = (thing) => thing) {
  if (!kept.has(key)) Promise.resolve(outcome(kept.set(key, make()).get(key))).catch(() => kept.delete(key));
  return kept.get(key);
}

/** The files of one recognizer, with their progress together. */
export class Files {
  /** @type {Set<Download>} */
  #downloads = new Set();
  #options;
  /** @type {((progress: Progress) => void) | undefined} */
  onProgress;

  /** @param {Pick<Options, "assets" | "signal" | "onProgress">} options */
  constructor(options) {
    this.#options = options;
    this.onProgress = options.onProgress;
  }

  /** @param {File} file */
  read(file) {
    return this.#watch(new Download(file, { signal: this.#options.signal }));
  }

  /**
   * Others may be waiting for it too, so no signal cancels it.
   * @param {Name} name
   */
  shipped(name) {
    const start = () => new Download(this.#locate(name), { size: sizes[name] });
    return this.#watch(once(this.#key(name), start, ({ bytes }) => bytes));
  }

  /** @param {Name} name */
  module(name) {
    const bytes = /** @type {Promise<BufferSource>} */ (this.shipped(name));
    const compile = async () =>
      WebAssembly.compile(await bytes).catch((cause) => {
        // Many hosts answer any address with their front page.
        kept.delete(this.#key(name));
        throw unfetched(name, cause);
      });
    return once(`compiled ${this.#key(name)}`, compile);
  }

  /**
   * A whole address, for a browser to run.
   * @param {Name} name
   */
  script(name) {
    return once(this.#key(name), async () => {
      const file = await this.#locate(name);
      return file instanceof Uint8Array ? scriptAddress(file) : new URL(`${file}`, location.href).href;
    });
  }

  /** @param {Name} name */
  #key(name) {
    return `${this.#options.assets} ${name}`;
  }

  /** @param {Name} name */
  async #locate(name) {
    const { assets } = this.#options;
    return assets ? `${assets}`.replace(/\/?$/, `/${name}`) : /** @type {URL | Uint8Array} */ (await shipped[name]());
  }

  /** @param {Download} download */
  #watch(download) {
    const report = () => {
      const sum = (/** @type {keyof Progress} */ key) => [...this.#downloads].reduce((sum, one) => sum + one[key], 0);
      if (!this.#options.signal?.aborted) this.onProgress?.({ loaded: sum("loaded"), total: sum("total") });
    };
    this.#downloads.add(download);
    download.addEventListener("progress", report);
    return download.bytes.finally(() => download.removeEventListener("progress", report));
  }
}

/** @param {string | Uint8Array} source */
export function scriptAddress(source) {
  return URL.createObjectURL(new Blob([/** @type {BlobPart} */ (source)], { type: "text/javascript" }));
}
