import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { isMicrophoneOn } from "./support/microphones.js";
import { hum } from "./support/sounds.js";
import { expect, test } from "./support/test.js";
import { expectTakeOf } from "./support/volunteer.js";

const writes = (requests) =>
  requests.filter((request) => request.method() !== "GET").map((request) => request.method());

test("a round goes from consent to thanks @everywhere", async ({ page, sayso, volunteer, requests, pulse }) => {
  await sayso.start({ yes: 2, sí: 1, left: 1 });
  await page.goto(sayso.url);
  await page.getByRole("link", { name: /Lend your voice/ }).click();
  await volunteer.sees("A short round");
  expect(await page.context().cookies()).toEqual([]);
  expect(await page.evaluate(() => window.tracks)).toEqual([]);

  await volunteer.press("I agree");
  await volunteer.press("Start recording");
  await volunteer.sees("Review your takes", 60_000);
  await expect.poll(() => isMicrophoneOn(page)).toBe(false);
  expect(writes(requests)).toEqual(["POST"]);

  const receipt = await volunteer.send();
  await volunteer.sees("Thank you");
  await expect(page.getByText(receipt)).toBeVisible();
  const clips = sayso.clips();
  expect(clips.map((clip) => clip.word)).toEqual(["left", "sí", "yes", "yes"]);
  expect(sayso.status()).toMatchObject({ speakers: 1, clips: 4 });
  for (const { word, file, capture } of clips) {
    expect(readFileSync(file, "latin1")).toMatch(/^OggS.{24}OpusHead/s);
    expectTakeOf(word, file);
    expect(capture.sample_rate).toBeGreaterThanOrEqual(44_100);
    const processing = [capture.auto_gain_control, capture.echo_cancellation, capture.noise_suppression];
    if (pulse) expect(processing).toEqual([false, false, false]);
  }
  expect(
    requests.map((request) => request.url()).filter((url) => !url.includes(sayso.url) || url.includes("recognizer")),
  ).toEqual([]);

  // The cookie alone blocks a second round.
  await page.evaluate(
    () => new Promise((done) => indexedDB.deleteDatabase("sayso").addEventListener("success", () => done())),
  );
  await page.reload();
  await volunteer.sees("Thank you");
});

test("the paper's whole round of 135 prompts arrives @long", async ({ sayso, volunteer }) => {
  test.setTimeout(600_000);
  await sayso.start();
  await volunteer.begin(sayso.url);
  await volunteer.sees("Review your takes", 480_000);
  await volunteer.send();
  await volunteer.sees("Thank you", 60_000);
  const clips = sayso.clips();
  expect(clips).toHaveLength(135);
  for (const { word, file } of clips)
    expectTakeOf(/^(marvin|sheila)$/.test(word) ? word[0].toUpperCase() + word.slice(1) : word, file);
});

test("a faulty take is asked for again with its reason, but not for ever", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1 });
  const clipped = hum("yes", 4).map((sample) => Math.max(-1, Math.min(1, sample)));
  // It dies away, as a sudden silence would be a muted microphone.
  const answers = [Float32Array.from([...clipped, ...hum("yes", 0.002)]), hum("yes", 0.002)];
  volunteer.answer = () => answers.shift() ?? hum("yes", 0.002);
  await volunteer.begin(sayso.url);
  await expect(page.getByText("That was too loud")).toBeVisible();
  await expect(page.getByText("That was too quiet")).toBeVisible();
  await volunteer.sees("Review your takes");
  await expect(page.getByText("Quiet", { exact: true })).toBeVisible();
  expect(volunteer.prompts).toHaveLength(3);
});

test("prompts take their direction from the campaign, and stay text", async ({ page, sayso, volunteer }) => {
  sayso.direction = "rtl";
  await sayso.start({ نعم: 1 }, "<b>Terms</b>");
  await page.goto(`${sayso.url}#/contribute`);
  await expect(page.getByText("<b>Terms</b>")).toHaveCSS("direction", "rtl");
  await volunteer.begin(sayso.url);
  await expect(page.locator(".prompt")).toHaveText("نعم");
  await expect(page.locator(".prompt")).toHaveCSS("direction", "rtl");
});

test("a redo that goes wrong leaves the good take in place", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1 });
  await volunteer.recordAll(sayso.url);
  volunteer.answer = () => hum("another", 0.002);
  await volunteer.press(/^Redo/);
  await expect(page.getByRole("alert")).toContainText("your earlier take stays", { timeout: 40_000 });
  await volunteer.send();
  await volunteer.sees("Thank you");
  expectTakeOf("yes", sayso.clips()[0].file);
});

test("pausing, a locked screen, a hidden tab, unplugging and leaving each release the microphone", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 });
  volunteer.answer = () => undefined;
  await page.addInitScript(() => {
    navigator.wakeLock.request = async () => {
      window.wakeLock = Object.assign(new EventTarget(), { release() {} });
      return window.wakeLock;
    };
  });
  const interruptions = [
    () => volunteer.press("Pause"),
    () => page.evaluate(() => window.wakeLock.dispatchEvent(new Event("release"))),
    () => page.evaluate(() => window.tracks.at(-1).dispatchEvent(new Event("ended"))),
    () =>
      page.evaluate(() => {
        Object.defineProperty(document, "hidden", { value: true, configurable: true });
        document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
        delete document.hidden;
      }),
  ];
  await volunteer.begin(sayso.url);
  for (const interrupt of interruptions) {
    await expect(page.locator(".prompt")).toHaveText("yes");
    await interrupt();
    await expect.poll(() => isMicrophoneOn(page)).toBe(false);
    await volunteer.hasRecorded(0);
    await volunteer.press("Resume");
  }
  await expect.poll(() => isMicrophoneOn(page)).toBe(true);
  await page.getByRole("link", { name: "Sayso" }).click();
  await expect.poll(() => isMicrophoneOn(page)).toBe(false);
});

test("part of a round is sent, and then takes are played, redone and deleted", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1, no: 1, up: 1, down: 1 });
  await volunteer.begin(sayso.url);
  await volunteer.press("Skip word");
  await volunteer.hasRecorded(3);
  await volunteer.press("Review");
  await volunteer.send();
  await expect(page.getByText("Sent: 2 of 2.")).toBeVisible();
  const [redone, deleted] = sayso.clips();

  await volunteer.press(`Play take 1 of “${redone.word}”`);
  await expect(page.locator(".playing")).toHaveCount(1);
  await volunteer.press(`Delete take 1 of “${deleted.word}”`);
  await expect(page.getByText("Sent: 1 of 1.")).toBeVisible();
  volunteer.answer = () => hum("another");
  await volunteer.press(`Redo take 1 of “${redone.word}”`);
  await expect(page.locator(".take:focus").getByLabel(/^Play/)).toHaveAccessibleName(`Play take 1 of “${redone.word}”`);
  await volunteer.send();
  await volunteer.pressAndConfirm("Finish here");
  await volunteer.sees("Thank you");

  expect(sayso.clips().map((clip) => clip.word)).toEqual([redone.word]);
  expect(sayso.audioFiles()).toHaveLength(1);
  expectTakeOf("another", sayso.clips()[0].file);
});

test("the receipt withdraws the clips, however it is typed", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1 });
  await volunteer.recordAll(sayso.url);
  const receipt = await volunteer.send();
  await page.getByRole("main").getByRole("link", { name: "Withdraw your clips" }).click();
  await page.getByLabel("Your receipt").fill("0000-0000-0000");
  await volunteer.press("Find my clips");
  await expect(page.getByRole("alert")).toContainText("does not know this receipt");
  await page.getByLabel("Your receipt").fill(receipt.toLowerCase().replaceAll("-", " "));
  for (const _ of ["once", "twice"]) {
    await page.keyboard.press("Enter");
    await expect(page.getByText("You gave 1 clip")).toBeVisible();
  }
  expect(sayso.status().clips).toBe(1);
  await page.route("**/api/withdraw", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await volunteer.press("Delete my clips");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await volunteer.press("Delete my clips");
  await expect(page.getByText("1 clip was deleted")).toBeVisible();
  expect(sayso.audioFiles()).toEqual([]);
  await volunteer.press("Find my clips");
  await expect(page.getByText("already been withdrawn")).toBeVisible();
  await page.getByRole("link", { name: "Contribute" }).click();
  await expect(volunteer.button("I agree")).toBeVisible();
});

test("with no server, the takes are saved as a ZIP, which a corrected one replaces", async ({
  page,
  host,
  sayso,
  volunteer,
  requests,
}, testInfo) => {
  await volunteer.begin(host.url);
  await volunteer.hasRecorded(2);
  await volunteer.press("Review");
  const [download] = await Promise.all([page.waitForEvent("download"), volunteer.press("Save 2 clips as a ZIP")]);
  const folder = testInfo.outputPath("unpacked");
  execFileSync("python3", ["-m", "zipfile", "-e", await download.path(), folder]);
  const manifest = JSON.parse(readFileSync(join(folder, "sayso.json")));
  expect(manifest).toMatchObject({ format_version: 1, licence: "CC BY 4.0", clips: { length: 2 } });
  for (const { word, file } of manifest.clips) {
    expect(file).toBe(`${word}/${manifest.speaker}_nohash_0.ogg`);
    expectTakeOf(
      volunteer.prompts.find((prompt) => prompt.toLowerCase() === word),
      join(folder, file),
    );
  }
  await volunteer.sees("Now hand in your ZIP");
  await inspect(page, "saved");
  const receipt = await page.locator(".receipt .code").textContent();
  await volunteer.press("Back");
  await volunteer
    .button(/^Delete/)
    .first()
    .click();
  await expect(page.getByText("changed since you saved")).toBeVisible();
  const [corrected] = await Promise.all([page.waitForEvent("download"), volunteer.press("Save 1 clip as a ZIP")]);
  for (const [name, zip] of Object.entries({ "first.zip": download, "corrected.zip": corrected })) {
    await zip.saveAs(join(sayso.folder, name));
    sayso.run("import", name);
  }
  expect(sayso.run("consents")).toContain(manifest.speaker);
  expect(sayso.json("withdraw", receipt).clips).toBe(1);
  expect(writes(requests)).toEqual([]);
});
