// An example project with the packed tarball installed. Bundlers and React come from the checkout around it.

import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./servers.js";
import { test as base } from "./test.js";

export const tool = (name) => join(ROOT, "node_modules/.bin", name);

export class Project {
  env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };

  constructor(folder, example) {
    this.folder = folder;
    cpSync(join(ROOT, "kws-wasm/examples", example), folder, { recursive: true });
    this.write("package.json", '{"type": "module"}');
    // Or bundlers would follow the checkout's own, to the package's sources.
    this.write("jsconfig.json", "{}");
    const tarball = readdirSync(join(ROOT, "target/package")).find((file) => file.endsWith(".tgz"));
    this.run("npm", ["install", "--offline", "--no-audit", "--silent", join(ROOT, "target/package", tarball)]);
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, text) {
    writeFileSync(this.path(name), text);
  }

  run(program, args, options) {
    return execFileSync(program, args, { cwd: this.folder, encoding: "utf8", env: this.env, ...options });
  }
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  example: async ({}, use, testInfo) => use((name) => new Project(testInfo.outputPath(name), name)),
});
