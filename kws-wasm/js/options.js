// What `listen`, `Spotter` and `Teacher` all take.

/**
 * @template {string} [W=string]
 * @typedef {object} Detection
 * @property {W} word
 * @property {number} timeMs How much audio had been heard when it fired.
 * @property {number} score From 0 to 1.
 */

/**
 * An English word or short phrase, a taught word, or one of the model's classes.
 * @template {string} [W=string]
 * @typedef {W | {word: W, pronunciation?: string}} Word
 */

/** @typedef {string | URL | Blob | ArrayBuffer | ArrayBufferView} File An address, a path in Node, or the bytes. */

/** @typedef {{loaded: number, total: number}} Progress In bytes. The total grows if another file turns out to be needed. */

/**
 * @template {string} [W=string]
 * @typedef {object} Options
 * @property {readonly Word<W>[]} [words] Report these and no others. By default, the model's and the taught ones.
 * @property {number} [sensitivity] From -4 (careful) to 4 (eager); 0 by default.
 * @property {File} [taught] A file of taught words, from a `Teacher`, `sayso teach` or the Teach page.
 * @property {File} [model] An ONNX file, in place of the shipped one.
 * @property {readonly string[] | File} [labels] The classes of a model that is not Sayso's, or a file with one a line.
 * @property {File} [features] The JSON file that describes that model's input, unless it takes a waveform.
 * @property {"tract"} [engine] Runs any model on tract, which is otherwise fetched only for those that need it.
 * @property {string | URL} [assets] A copy of the package's folder to take its files from.
 * @property {(progress: Progress) => void} [onProgress] Follows the loading.
 * @property {AbortSignal} [signal] Cancels the loading.
 */

export function checkedSensitivity(sensitivity = 0) {
  if (!(Math.abs(sensitivity) <= 4)) throw new RangeError(`the sensitivity must be from -4 to 4, not ${sensitivity}`);
  return sensitivity;
}

/** @param {readonly Word[]} [words] */
export function checkedWords(words) {
  if (words === undefined) return undefined;
  /** @type {{word: string, pronunciation?: string}[] | undefined} */
  const entries = Array.isArray(words)
    ? words.map((entry) => (typeof entry === "string" ? { word: entry } : entry))
    : undefined;
  const isSound = (/** @type {any} */ entry) =>
    typeof entry?.word === "string" && typeof (entry.pronunciation ?? "") === "string";
  if (!entries?.every(isSound)) {
    throw new TypeError('`words` must be an array, such as ["next", {word: "read", pronunciation: "R EH D"}]');
  }
  return entries.map(({ word, pronunciation }) => ({ word: word.normalize(), pronunciation }));
}

/**
 * @param {Float32Array} samples
 * @param {number} sampleRate
 */
export function checkSamples(samples, sampleRate) {
  if (samples?.[Symbol.toStringTag] !== "Float32Array") {
    throw new TypeError("the samples must be a Float32Array of values from -1 to 1");
  }
  if (!Number.isFinite(sampleRate)) throw new TypeError("give the samples' rate in Hz, such as 48000");
}

/**
 * Rejects as soon as the signal aborts, whatever becomes of the work.
 * @template T
 * @param {Promise<T>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export function unlessAborted(work, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
