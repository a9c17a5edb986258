// Keeps Listen going in Chromium while its main thread is blocked again and again. It fails if audio or a word is
// lost, or if memory grows. Linux only. Usage: endurance.js [MINUTES]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "@playwright/test";
import * as settings from "../e2e/support/browsers.js";
import { ROOT, Sayso } from "../e2e/support/servers.js";

const WORDS = ["left", "yes", "stop", "down"];
const SECONDS_A_WORD = 2;
const BLOCKED_MS = 2000;
const BLOCKS_A_MINUTE = 3;
const MOST_GROWTH_MB = 20;

const minutes = Number(process.argv[2] ?? 60);
assert(minutes >= 4, "memory is compared between quarters, so it needs four minutes");
const folder = mkdtempSync(join(tmpdir(), "sayso-endurance-"));
const speech = join(folder, "speech.wav");
const inputs = WORDS.flatMap((word) => ["-i", join(ROOT, `fixtures/${word}.wav`)]);
const padded = WORDS.map((_, place) => `[${place}]adelay=500,apad=whole_dur=${SECONDS_A_WORD}[${place}p];`).join("");
const inTurn = `${padded}${WORDS.map((_, place) => `[${place}p]`).join("")}concat=${WORDS.length}:0:1`;
execFileSync("ffmpeg", ["-v", "error", ...inputs, "-filter_complex", inTurn, "-ar", "44100", speech]);

const sayso = new Sayso(folder);
await sayso.start();
const { executablePath, args } = settings.chromium.launchOptions;
const microphone = ["--use-fake-device-for-media-stream", `--use-file-for-fake-audio-capture=${speech}`];
const browser = await chromium.launch({ executablePath, args: [...args, ...microphone] });
const page = await (await browser.newContext({ permissions: ["microphone"] })).newPage();

// Counts what the worker reports, since the page shows only the last few words.
await page.addInitScript(() => {
  const tally = { frames: 0, words: /** @type {string[]} */ ([]), firstMs: 0, lastMs: 0 };
  Object.assign(window, { tally });
  window.MessageChannel = class extends MessageChannel {
    constructor() {
      super();
      this.port1.addEventListener("message", ({ data: { report, detection } }) => {
        if (detection) tally.words.push(detection.word);
        if (!report) return;
        tally.lastMs = performance.now();
        tally.firstMs ||= tally.lastMs;
        tally.frames += report.frames.length / 40;
      });
    }
  };
});
await page.goto(`${sayso.url}#/listen`);
await page.getByRole("button", { name: "Start listening" }).click();

/** Of the page, its worker and its worklet. */
async function residentMegabytes() {
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  await devtools.detach();
  const statuses = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  return Math.max(...statuses.map((status) => Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1000));
}

const memory = [];
for (let minute = 1; minute <= minutes; minute++) {
  for (let block = 0; block < BLOCKS_A_MINUTE; block++) {
    await setTimeout(1000);
    await page.evaluate((milliseconds) => {
      for (const end = performance.now() + milliseconds; performance.now() < end;);
    }, BLOCKED_MS);
    await setTimeout(60_000 / BLOCKS_A_MINUTE - BLOCKED_MS - 1000);
  }
  memory.push(await residentMegabytes());
  console.error(`minute ${minute}: ${memory.at(-1)?.toFixed(0)} MB`);
}
/** @type {{frames: number, words: string[], firstMs: number, lastMs: number}} */
const { frames, words, firstMs, lastMs } = await page.evaluate("tally");
await Promise.all([browser.close(), sayso.stop()]);
rmSync(folder, { recursive: true });

const [passed, heard] = [(lastMs - firstMs) / 1000, frames / 100];
const outOfTurn = words
  .slice(1)
  .filter((word, place) => word !== WORDS[(WORDS.indexOf(words[place] ?? "") + 1) % WORDS.length]);
// Collecting garbage makes memory swing, so the lowest of each quarter is compared. The first is the warm-up.
const [early, late] = [Math.min(...memory.slice(minutes / 4, minutes / 2)), Math.min(...memory.slice(-minutes / 4))];
console.log(`${passed.toFixed(1)} s passed, and ${heard.toFixed(1)} s were heard.`);
console.log(`${words.length} words were heard, ${outOfTurn.length} of them out of turn.`);
console.log(`The page took ${early.toFixed(0)} MB in the second quarter, and ${late.toFixed(0)} MB in the last.`);
assert(heard > minutes * 60 - 5 && passed - heard < BLOCKED_MS / 1000 / 2, "audio was lost");
assert(outOfTurn.length === 0 && words.length >= Math.floor(heard / SECONDS_A_WORD) - 1, "words were lost");
assert(late - early < MOST_GROWTH_MB, "memory grew");
