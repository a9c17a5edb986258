import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT, staticHost } from "./support/servers.js";
import { joined, silence, spoken } from "./support/sounds.js";
import { expect, test } from "./support/test.js";

test.use({ serviceWorkers: "allow" });

const keeps = (page, file) =>
  expect.poll(() => page.evaluate(async (file) => Boolean(await caches.match(file, { ignoreVary: true })), file));

test("a round is finished offline, and goes out at the next visit because Send was pressed @phone", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1, no: 1 });
  await volunteer.recordOneAndPause(sayso.url);
  await keeps(page, "codec_bg.wasm").toBe(true);
  await keeps(page, "recognizer/model.onnx").toBe(false);
  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.map(({ errorId }) => errorId).filter((id) => id !== "in-incognito")).toEqual([]);

  await sayso.stop();
  await page.reload();
  await volunteer.press("Resume");
  await volunteer.sees("Review your takes");
  await volunteer.send();
  await expect(page.getByText("cannot be reached")).toBeVisible();
  await page.goto("about:blank");
  await page.goto(sayso.url);
  await expect(page.getByText("cannot be reached")).toBeVisible();
  await sayso.start({ yes: 1, no: 1 });
  await volunteer.sees("Thank you", 40_000);
  expect(sayso.status().clips).toBe(2);
});

test("Listen works offline, also after a new release has reached the visitor @phone", async ({
  page,
  microphone,
}, testInfo) => {
  const site = testInfo.outputPath("site");
  cpSync(join(ROOT, "dist"), site, { recursive: true });
  const host = await staticHost(site);
  await page.goto(`${host.url}#/listen`);
  await keeps(page, "recognizer/model.onnx").toBe(true);
  const releases = () => page.evaluate(() => caches.keys());
  const [first] = await releases();

  appendFileSync(join(site, "index.html"), "<p>A new release</p>");
  execFileSync("node", [join(ROOT, "scripts/service-worker.js"), site]);
  await page.reload();
  await expect(page.getByText("A new release")).toBeAttached();
  await expect.poll(releases).not.toContain(first);

  host.close();
  await page.reload();
  await expect(page.getByText("A new release")).toBeAttached();
  await page.getByRole("button", { name: "Start listening" }).click();
  await expect(page.getByText(/^Listening/)).toBeVisible();
  await microphone.say(joined(silence(0.5), spoken("left"), silence(0.5)));
  await expect(page.getByRole("log")).toContainText("left");
});

test("on a static host, a round outlasts a reload with no network @phone", async ({ page, host, volunteer }) => {
  await volunteer.recordOneAndPause(host.url);
  await keeps(page, "codec_bg.wasm").toBe(true);
  await keeps(page, "api/campaign").toBe(true);
  host.close();
  await page.reload();
  await volunteer.press("Review");
  await Promise.all([page.waitForEvent("download"), volunteer.press(/as a ZIP$/)]);
});
