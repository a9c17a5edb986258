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

/** @param {string} prefix */
const startingWith = (prefix) => files.filter((name) => name.startsWith(prefix));
// The dashboard and the review are of no use without the server.
const page = files.filter((name) => !/^(codec|recognizer|office|index\.html)/.test(name));
const parts = { page: ["./", ...page], codec: startingWith("codec"), recognizer: startingWith("recognizer") };

const release = `const RELEASE = ${JSON.stringify({ hash: hash.digest("hex").slice(0, 16), parts })};`;
const source = readFileSync(new URL("../app/service-worker.js", import.meta.url), "utf8");
writeFileSync(join(site, "service-worker.js"), source.replace(/^const RELEASE = .*/m, release));
