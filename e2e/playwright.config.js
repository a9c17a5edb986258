import { defineConfig, devices } from "@playwright/test";
import { chromium, firefox } from "./support/browsers.js";

// It takes six minutes, so it runs only when it is asked for.
const long = process.env.SAYSO_FULL_ROUND ? [{ name: "long", use: chromium, grep: /@long/ }] : [];

export default defineConfig({
  timeout: 120_000,
  expect: { timeout: 20_000 },
  // Audio runs in real time, so a starved browser would fail for no fault of ours.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  outputDir: "../target/test-results",
  // Its requests would slip past those that tests hold up. `offline.spec.js` allows it.
  use: { serviceWorkers: "block" },
  projects: [
    { name: "chromium", use: chromium, grepInvert: /@phone|@long/ },
    { name: "firefox", use: firefox, grep: /@everywhere/ },
    // No sound server: the page is handed a stream, as it is on systems that have no PulseAudio.
    { name: "android", use: { ...devices["Pixel 7"], ...chromium, soundServer: false }, grep: /@everywhere|@phone/ },
    ...long,
  ],
});
