// Times the npm package beside onnxruntime-web in Chromium and Firefox, the page's first load, and Listen.
// `python -m bench browser` runs it, on a folder with the speech and the taught words.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { brotliCompressSync, constants } from "node:zlib";
import { chromium, firefox } from "@playwright/test";
import * as settings from "../e2e/support/browsers.js";
import { ROOT, Sayso, staticHost } from "../e2e/support/servers.js";

const PEER_FILES = ["ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"];
/** All that `listen` fetches for the ten commands, but the model. */
const SCRIPTS =
  "index listen recognizer session files shipped sizes options capture local spotter teacher worker worklet";
const ENGINE_FILES = [...`${SCRIPTS} layers`.split(" ").map((name) => `${name}.js`), "layers_bg.wasm"];
const TYPED_WORDS =
  `next, back, play, pause, cancel, confirm, help, menu, search, repeat, louder, quieter, faster, slower,
  open, close, zero, three, seven, nine, computer, good morning, start timer, lights on, scroll down, zoom in,
  take a picture, what time is it, previous page, Sayso`.split(/,\s+/);
const LISTENING_SECONDS = 30;
const STARTS = 4;

/** @typedef {{rate: number, taught?: string, words?: string[]}} Job */

const [site = ""] = process.argv.slice(2);
cpSync(join(ROOT, "target/staging/npm"), site, { recursive: true });
cpSync(join(ROOT, "bench/engines.js"), join(site, "engines.js"));
for (const name of PEER_FILES) cpSync(join(ROOT, "node_modules/onnxruntime-web/dist", name), join(site, name));
writeFileSync(join(site, "index.html"), "<title>Benchmark</title>");

/** @param {string[]} names */
function kilobytes(names) {
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  const sizes = names.map((name) => brotliCompressSync(readFileSync(join(site, name)), { params }).length);
  return sizes.reduce((sum, size) => sum + size) / 1000;
}

/**
 * The best of a few workers, the first of which warms the caches.
 * @param {import("@playwright/test").Page} page
 * @param {"peer" | Job} engine
 */
async function timeEngine(page, engine) {
  /** @type {{startMs: number, stepUs: number}[]} */
  const runs = [];
  for (let run = 0; run < STARTS; run++) {
    /** @param {"peer" | Job} engine */
    const inWorker = async (engine) => {
      const start = performance.now();
      const worker = new Worker("engines.js", { type: "module" });
      const next = () =>
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => reject(new Error(message));
        });
      worker.postMessage(engine);
      await next();
      const figures = { startMs: performance.now() - start, stepUs: Number(await next()) };
      worker.terminate();
      return figures;
    };
    runs.push(await page.evaluate(inWorker, engine));
  }
  return { startMs: Math.min(...runs.map((run) => run.startMs)), stepUs: Math.min(...runs.map((run) => run.stepUs)) };
}

/**
 * Runs in the page: from opening the recognizer that Listen and `listen` use, until its worker has taken a step.
 * @param {string} script
 */
async function timeOurStart(script) {
  /** @type {typeof import("../kws-wasm/js/recognizer.js")} */
  const { Recognizer } = await import(script);
  const start = performance.now();
  const recognizer = await Recognizer.open({});
  await recognizer.call("push", new Float32Array(1280).fill(0.1), 16000);
  const milliseconds = performance.now() - start;
  recognizer.close();
  return milliseconds;
}

/** The share of a core that all of Chromium's processes take while Listen hears speech, in percent. */
async function measureListen() {
  const speech = join(site, "speech.wav");
  const raw = ["-f", "f32le", "-ar", "48000", "-i", join(site, "speech-48000.f32")];
  execFileSync("ffmpeg", ["-v", "error", "-y", ...raw, "-ar", "44100", speech]);
  const { executablePath, args } = settings.chromium.launchOptions;
  const microphone = ["--use-fake-device-for-media-stream", `--use-file-for-fake-audio-capture=${speech}`];
  const browser = await chromium.launch({ executablePath, args: [...args, ...microphone] });
  const [host, devtools] = [await staticHost(), await browser.newBrowserCDPSession()];
  const page = await browser.newPage({ permissions: ["microphone"], serviceWorkers: "block" });
  await page.goto(`${host.url}#/listen`);
  await page.getByRole("button", { name: "Start listening" }).click();
  await page.getByText(/Each 40 ms/).waitFor();
  const busySeconds = async () =>
    (await devtools.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  // The browser goes on optimising the code for a while.
  await setTimeout(10_000);
  const before = await busySeconds();
  await setTimeout(LISTENING_SECONDS * 1000);
  const percent = (((await busySeconds()) - before) / LISTENING_SECONDS) * 100;
  host.close();
  await browser.close();
  return percent;
}

async function timeFirstLoad() {
  const browser = await chromium.launch(settings.chromium.launchOptions);
  const sayso = new Sayso(join(site, "server"));
  await sayso.start();
  const page = await browser.newPage();
  const devtools = await page.context().newCDPSession(page);
  let bytes = 0;
  devtools.on("Network.loadingFinished", ({ encodedDataLength }) => {
    bytes += encodedDataLength;
  });
  await devtools.send("Network.enable");
  const network = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 0.75e6 / 8 };
  await devtools.send("Network.emulateNetworkConditions", network);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.goto(`${sayso.url}#/contribute`, { waitUntil: "commit" });
  const milliseconds = await page.waitForFunction(() => document.querySelector(".actions button") && performance.now());
  const load = { kB: bytes / 1000, seconds: Number(await milliseconds.jsonValue()) / 1000 };
  await Promise.all([browser.close(), sayso.stop()]);
  return load;
}

/**
 * @param {string[]} cells
 * @param {boolean} [isMet]
 */
function row(cells, isMet) {
  console.log(`| ${cells.join(" | ")}${isMet === undefined ? "" : isMet ? ": met" : ": missed"} |`);
}

/** @param {import("@playwright/test").Browser} browser */
async function timeEngines(browser) {
  const [host, page] = [await staticHost(site, { "cache-control": "max-age=3600" }), await browser.newPage()];
  await page.goto(host.url);
  const [ours, peer] = [await timeEngine(page, { rate: 16000 }), await timeEngine(page, "peer")];
  ours.startMs = Infinity;
  for (let run = 0; run < STARTS; run++) {
    // A page keeps what it has fetched and compiled, and the peer's worker does not.
    await page.reload();
    ours.startMs = Math.min(ours.startMs, await page.evaluate(timeOurStart, `${host.url}recognizer.js`));
  }
  const listening = await timeEngine(page, { rate: 48000 });
  const taught = await timeEngine(page, { rate: 48000, taught: "taught.json" });
  const typed = await timeEngine(page, { rate: 48000, words: TYPED_WORDS });
  /** @param {{stepUs: number}} engine */
  const core = ({ stepUs }) => `${(stepUs / 400).toFixed(2)}% of a core`;
  const [steps, starts] = [
    [ours, peer].map(({ stepUs }) => `${stepUs.toFixed(0)} us`),
    [ours, peer].map(({ startMs }) => `${startMs.toFixed(0)} ms`),
  ];

  console.log(`\n| ${browser.browserType().name()} ${browser.version()} | Sayso | onnxruntime-web | goal |`);
  row(["---", "---:", "---:", "---"]);
  row(["a 40 ms step; ours includes the front end", ...steps, "8 times as fast"], 8 * ours.stepUs <= peer.stepUs);
  row(["from creating the worker to its first step", ...starts, "a tenth"], 10 * ours.startMs <= peer.startMs);
  row(["listening, from 48 kHz samples to words", core(listening), "", ""]);
  row([`the same with ${TYPED_WORDS.length} typed words too`, core(typed), "", "0.5%"], typed.stepUs <= 200);
  row(["the same with ten taught words; its start", `${core(taught)}; ${taught.startMs.toFixed(0)} ms`, "", ""]);
  host.close();
  await browser.close();
}

await timeEngines(await chromium.launch(settings.chromium.launchOptions));
await timeEngines(await firefox.launch({ ...settings.firefox.launchOptions, channel: settings.firefox.channel }));

const page = await measureListen();
console.log("\n| Chromium, all its processes | Sayso | goal |\n| --- | ---: | --- |");
row(["the whole Listen page while it listens", `${page.toFixed(1)}% of a core`, "5%"], page <= 5);

const { kB, seconds } = await timeFirstLoad();
const [engine, model, typing] = [kilobytes(ENGINE_FILES), kilobytes(["model.onnx"]), kilobytes(["pronunciations.bin"])];
/** @param {number} size */
const inKb = (size) => `${size.toFixed(0)} kB`;
console.log("\n| downloads, with Brotli | Sayso | onnxruntime-web | goal |\n| --- | ---: | ---: | --- |");
const [ours, peer] = [engine + model, kilobytes(PEER_FILES) + model];
row(["all that is fetched to hear the ten commands", inKb(ours), inKb(peer), "1000 kB"], ours <= 1000);
row(["of which engine and glue", inKb(engine), inKb(peer - model), "150 kB"], engine <= 150);
row(["more for typed words", inKb(typing), "", "300 kB"], typing <= 300);
row(["more for a model that needs tract", inKb(kilobytes(["tract.js", "tract_bg.wasm"])), "", ""]);
const firstLoad = `${kB.toFixed(0)} kB, ${seconds.toFixed(1)} s`;
row(["first load to the terms, on a slow phone", firstLoad, "", "300 kB, 3 s"], kB <= 300 && seconds <= 3);
