import { Session } from "./session.js";

/** @import { Engine } from "./layers.js" */
/** @import { Options } from "./options.js" */
/** @import { Build, Host } from "./session.js" */

/** @type {Partial<Record<Build, Promise<typeof import("./layers.js")>>>} A module has one instance on a thread. */
const instances = {};

/**
 * @param {Build} build
 * @param {import("./files.js").Files} files
 */
async function instance(build, files) {
  const [glue, module_or_path] = await Promise.all([
    build === "tract" ? import("./tract.js") : import("./layers.js"),
    files.module(`${build}_bg.wasm`),
  ]);
  instances[build] ??= glue.default({ module_or_path }).then(() => glue);
  return instances[build];
}

/** An engine on the calling thread. */
export class Local {
  /** @type {Engine | undefined} */
  #engine;
  #isFreed = false;

  /** @param {Options} options */
  constructor(options) {
    /** @type {typeof import("./layers.js")} */
    let module;
    /** @type {Host} */
    const host = {
      start: async (build, files) => {
        module = await instance(build, files);
      },
      open: async (...model) => {
        if (!this.#isFreed) this.#engine = new module.Engine(...model);
      },
      call: async (name, ...args) => Reflect.apply(this.engine[name], this.engine, args),
    };
    this.session = new Session(host, options);
  }

  /** @param {Options} options */
  static async load(options) {
    const local = new Local(options);
    await local.session.load().catch((error) => {
      local.free();
      throw error;
    });
    return local;
  }

  get engine() {
    if (!this.#engine) throw new Error("it has been freed");
    return this.#engine;
  }

  free() {
    this.#engine?.free();
    [this.#engine, this.#isFreed] = [undefined, true];
  }
}
