import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SAYSO = join(ROOT, "target/release/sayso");
const TEXT = /** @type {const} */ ({ encoding: "utf8" });
const ROWS =
  "import json, sqlite3, sys; print(json.dumps(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchall()))";

/** The real binary, on a port and in a folder of its own. */
export class Sayso {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;
  #address = "127.0.0.1:0";
  direction = "ltr";

  /** @param {string} folder */
  constructor(folder) {
    mkdirSync(folder, { recursive: true });
    this.folder = folder;
    this.data = join(folder, "data");
  }

  /**
   * A restart keeps the port.
   * @param {Record<string, number>} [words] Each word's takes; without it, the default campaign runs.
   */
  async start(words, consent = "My clips may be published.") {
    await this.stop();
    const options = ["serve", "--listen", this.#address, "--data", this.data];
    if (words) {
      const list = Object.entries(words).map(([label, takes]) => `{ label = "${label}", takes = ${takes} }`);
      const campaign = `title = "A short round"\nlanguage = "en"\ndirection = "${this.direction}"\nlicence = "CC0"\nconsent = "${consent}"\nwords = [${list}]`;
      writeFileSync(join(this.folder, "campaign.toml"), campaign);
      options.push("--campaign", join(this.folder, "campaign.toml"));
    }
    const server = spawn(SAYSO, options, { stdio: ["ignore", "pipe", "ignore"] });
    this.#process = server;
    const [line] = await once(server.stdout, "data");
    this.#address = `${line}`.replace(/.*http:\/\//, "").trim();
    this.url = `http://${this.#address}/`;
  }

  async stop() {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
    this.#process = undefined;
  }

  status() {
    return JSON.parse(execFileSync(SAYSO, ["status", "--json", "--data", this.data], TEXT));
  }

  /** Each stored clip, by the database, with the path of its audio. */
  clips() {
    const query = "SELECT word, speaker, hash, capture FROM clips ORDER BY word";
    /** @type {[string, string, string, string][]} */
    const rows = JSON.parse(execFileSync("python3", ["-c", ROWS, join(this.data, "sayso.db"), query], TEXT));
    return rows.map(([word, speaker, hash, capture]) => {
      return { word, speaker, capture: JSON.parse(capture), file: join(this.data, "clips", speaker, `${hash}.ogg`) };
    });
  }

  audioFiles() {
    return readdirSync(this.data, { recursive: true, ...TEXT }).filter((name) => name.endsWith(".ogg"));
  }
}

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** Serves a folder as any plain host would, under a sub-path. */
export async function staticHost(folder = join(ROOT, "dist")) {
  const prefix = "/some/where/";
  const files = new Set(readdirSync(folder, { recursive: true, ...TEXT }));
  const server = createServer((request, response) => {
    const name = request.url?.replace(prefix, "") || "index.html";
    if (!files.has(name)) return response.writeHead(404).end("Not found");
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(readFileSync(join(folder, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${prefix}`,
    close: () => server.close().closeAllConnections(),
  };
}
