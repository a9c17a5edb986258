/**
 * @template {string} [W=string]
 * @typedef {import("./options.js").Detection<W>} Detection
 */
/**
 * @template {string} [W=string]
 * @typedef {import("./options.js").Word<W>} Word
 */
/**
 * @template {string} [W=string]
 * @typedef {import("./options.js").Options<W>} Options
 */
/**
 * @template {string} [W=string]
 * @typedef {import("./listen.js").ListenOptions<W>} ListenOptions
 */
/**
 * @template {string} [W=string]
 * @typedef {import("./listen.js").Listener<W>} Listener
 */
/** @typedef {import("./listen.js").State} State */
/** @typedef {import("./layers.js").Warning} Warning */
/** @typedef {import("./teacher.js").Example} Example */

export { listen, preload } from "./listen.js";
export { Spotter } from "./spotter.js";
export { Teacher } from "./teacher.js";
