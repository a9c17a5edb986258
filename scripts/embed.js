// Adds embedded/ to the npm package's folder: the same code, with its files as modules that are imported when needed.
// It is for bundlers that take along nothing but imports: esbuild, and any that builds for a server.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [from = ""] = process.argv.slice(2);
const to = join(from, "embedded");
/** Without code splitting, tract would add 10 MB to every app. */
const isLeftOut = (/** @type {string} */ name) => name.startsWith("tract");
const REFUSAL = `this model needs tract, which is not bundled: set \`assets\` to a copy of node_modules/sayso`;

/** @param {string} name */
function entry(name) {
  if (isLeftOut(name)) return `() => Promise.reject(new Error(${JSON.stringify(REFUSAL)}))`;
  writeFileSync(join(to, `${name}.base64.js`), `export default "${readFileSync(join(from, name), "base64")}";\n`);
  return `() => import("./${name}.base64.js").then(bytes)`;
}

mkdirSync(to);
for (const name of readdirSync(from)) if (name.endsWith(".js")) copyFileSync(join(from, name), join(to, name));
const { shipped } = await import(pathToFileURL(resolve(from, "shipped.js")).href);
const entries = Object.keys(shipped).map((name) => `  "${name}": ${entry(name)},\n`);
const bytes = "const bytes = (module) => Uint8Array.from(atob(module.default), (byte) => byte.charCodeAt(0));";
writeFileSync(join(to, "shipped.js"), `${bytes}\nexport const shipped = {\n${entries.join("")}};\n`);
