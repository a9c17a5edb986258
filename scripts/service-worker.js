// Writes the service worker into a built site, with the site's files. Any change to them changes the worker,
// which is how a browser learns of a new release.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [site = "dist"] = process.argv.slice(2);
const files = readdirSync(site, { recursive: true, encoding: "utf8" })
  .filter((name) => statSync(join(site, name)).isFile() && !/\.(br|ts)$|^service-worker/.test(name))
  .sort();
const hash = files.reduce((all, name) => all.update(readFileSync(join(site, name))), createHash("sha256"));

/** @param {RegExp} pattern */
const matching = (pattern) => files.filter((name) => pattern.test(name));
// The dashboard and the review are of no use without the server.
const parts = {
  page: ["./", ...matching(/^(?!codec|listen|recognizer|admin|index\.html)/)],
  codec: matching(/^codec/),
  recognizer: matching(/^(listen|recognizer\/(?!pronunciations|tract))/),
  pronunciations: matching(/^recognizer\/pronunciations/),
  tract: matching(/^recognizer\/tract/),
};

const release = `const RELEASE = ${JSON.stringify({ hash: hash.digest("hex").slice(0, 16), parts })};`;
const source = readFileSync(new URL("../app/service-worker.js", import.meta.url), "utf8");
writeFileSync(join(site, "service-worker.js"), source.replace(/^const RELEASE = .*/m, release));
