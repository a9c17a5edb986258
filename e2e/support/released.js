// The volunteer's part of `scripts/released.sh`: takes that wait in the browser, and takes saved as a ZIP.

import { chromium } from "@playwright/test";
import * as settings from "./browsers.js";
import { injectMicrophone } from "./microphones.js";
import { staticHost } from "./servers.js";
import { Volunteer } from "./volunteer.js";

const [server, site] = process.argv.slice(2);
const browser = await chromium.launch(settings.chromium.launchOptions);

async function withTwoTakes(url) {
  const page = await browser.newPage({ permissions: ["microphone"], serviceWorkers: "block" });
  const volunteer = await Volunteer.at(page, await injectMicrophone(page));
  await volunteer.begin(url);
  await page.getByText(/^2 of/).waitFor();
  await volunteer.press("Review");
  await volunteer.sees("Review your takes");
  return volunteer;
}

const waiting = await withTwoTakes(server);
await waiting.page.context().storageState({ path: "browser.json", indexedDB: true });

const host = await staticHost(site);
const saving = await withTwoTakes(host.url);
const [download] = await Promise.all([saving.page.waitForEvent("download"), saving.press(/as a ZIP/)]);
await download.saveAs("saved.zip");
host.close();
await browser.close();
