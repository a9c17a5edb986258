/** @typedef {import("./options.js").Detection} Detection */
/** @typedef {import("./options.js").Options} Options */
/** @typedef {import("./listen.js").ListenOptions} ListenOptions */
/** @typedef {import("./listen.js").Listener} Listener */

export { listen } from "./listen.js";
export { Spotter } from "./spotter.js";
