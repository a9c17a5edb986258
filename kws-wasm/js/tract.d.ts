// The module with tract is built from the same source as the one without.
export * from "./layers.js";
export { default } from "./layers.js";
