// Prints the module that tells the package how large its files are, which a compressed response does not say.

import { statSync } from "node:fs";
import { basename } from "node:path";

const sizes = Object.fromEntries(process.argv.slice(2).map((file) => [basename(file), statSync(file).size]));
console.log(`/** @type {Record<string, number>} */\nexport const sizes = ${JSON.stringify(sizes)};`);
