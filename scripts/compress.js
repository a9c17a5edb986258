// Writes FILE.br beside a file, or beside each file in a folder that has none. The server sends these.

import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

/** @param {string} file */
function compress(file) {
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  writeFileSync(`${file}.br`, brotliCompressSync(readFileSync(file), { params }));
}

for (const path of process.argv.slice(2)) {
  if (statSync(path).isFile()) {
    compress(path);
    continue;
  }
  for (const name of readdirSync(path, { recursive: true, encoding: "utf8" })) {
    const file = join(path, name);
    if (statSync(file).isFile() && !file.endsWith(".br") && !existsSync(`${file}.br`)) compress(file);
  }
}
