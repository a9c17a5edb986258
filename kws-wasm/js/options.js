// What `listen` and `Spotter` both take.

/**
 * @typedef {object} Detection
 * @property {string} word
 * @property {number} timeMs How much audio had been heard when it fired.
 * @property {number} score From 0 to 1.
 */

/** @typedef {string | URL | Blob | ArrayBuffer | ArrayBufferView} File An address, a path in Node, or the bytes. */

/**
 * @typedef {object} Options
 * @property {File} [model] An ONNX file from `make model`, in place of the shipped one.
 * @property {File} [taught] A file of taught words, from `sayso teach` or the Teach page.
 * @property {string[]} [words] Report only these.
 * @property {number} [sensitivity] From -4 (careful) to 4 (eager); 0 by default.
 */

/** @param {File} file */
export async function bytesOf(file) {
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  if (file instanceof Blob) return new Uint8Array(await file.arrayBuffer());
  // Not an import, which a bundler would try to resolve for the browser.
  const disk = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (disk && !/^https?:/.test(`${file}`)) return disk.readFile(`${file}`.startsWith("file:") ? new URL(file) : file);
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} could not be fetched (HTTP ${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * A word that could never fire is a mistake in the program, so it is not passed over.
 * @param {string[]} known
 * @param {string[]} wanted
 */
export function chosen(known, wanted = known) {
  const words = wanted.map((word) => word.normalize());
  const unknown = words.find((word) => !known.includes(word));
  if (unknown !== undefined) throw new RangeError(`"${unknown}" is not one of the known words: ${known.join(", ")}`);
  return words;
}

export function checkedSensitivity(sensitivity = 0) {
  if (!(Math.abs(sensitivity) <= 4)) throw new RangeError(`the sensitivity must be from -4 to 4, not ${sensitivity}`);
  return sensitivity;
}
