// Times the recognizer beside onnxruntime-web, and the page's first load, in Chromium.

import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { chromium as settings } from "../e2e/support/browsers.js";
import { ROOT, Sayso, staticHost } from "../e2e/support/servers.js";

const PEER_FILES = ["ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"];
const OUR_FILES = ["worker.js", "sayso_kws_wasm.js", "sayso_kws_wasm_bg.wasm"].map((name) => `recognizer/${name}`);
const STARTS = 4;

const site = mkdtempSync(join(tmpdir(), "sayso-bench-"));
cpSync(join(ROOT, "dist"), site, { recursive: true });
cpSync(join(ROOT, "bench/engines.js"), join(site, "engines.js"));
for (const name of PEER_FILES) cpSync(join(ROOT, "node_modules/onnxruntime-web/dist", name), join(site, name));
const browser = await chromium.launch(settings.launchOptions);

/** @param {string[]} names */
function megabytes(names) {
  const sizes = [...names, "recognizer/model.onnx"].map(
    (name) => brotliCompressSync(readFileSync(join(site, name))).length,
  );
  return sizes.reduce((sum, size) => sum + size) / 1e6;
}

/**
 * The best of a few workers, the first of which warms the caches.
 * @param {import("@playwright/test").Page} page
 * @param {string} engine
 */
async function timeEngine(page, engine) {
  /** @type {{startMs: number, stepUs: number}[]} */
  const runs = [];
  for (let run = 0; run < STARTS; run++) {
    /** @param {string} engine */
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

async function timeFirstLoad() {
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
  await sayso.stop();
  return `${Math.round(bytes / 1000)} kB, ${(Number(await milliseconds.jsonValue()) / 1000).toFixed(1)} s`;
}

const host = await staticHost(site);
const page = await browser.newPage();
await page.goto(host.url);
const [ours, whole, peer] = [
  await timeEngine(page, "sayso"),
  await timeEngine(page, "sayso48"),
  await timeEngine(page, "peer"),
];
console.log(`
| browser | sayso | onnxruntime-web |
| --- | ---: | ---: |
| a 40 ms step; ours includes the front end | ${ours.stepUs.toFixed(0)} us | ${peer.stepUs.toFixed(0)} us |
| listening, from 48 kHz samples to words | ${(whole.stepUs / 400).toFixed(2)}% of a core | |
| from creating the worker to its first step | ${ours.startMs.toFixed(0)} ms | ${peer.startMs.toFixed(0)} ms |
| engine, model and glue, with Brotli | ${megabytes(OUR_FILES).toFixed(2)} MB | ${megabytes(PEER_FILES).toFixed(2)} MB |
| first load to the terms, on a slow phone | ${await timeFirstLoad()} | |`);
host.close();
await browser.close();
rmSync(site, { recursive: true });
