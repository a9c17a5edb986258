// What the simulation in `crates/visit` cannot see: the microphone, the pointer, the browser's storage and the texts.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { ROOT } from "./support/servers.js";
import { decode, hum, joined, RATE, silence } from "./support/sounds.js";
import { expect, test } from "./support/test.js";
import { expectTakeOf } from "./support/volunteer.js";

test("a class with no network records in turn, and all of it goes out later", async ({
  page,
  context,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 }, undefined, "shared_devices = true");
  await volunteer.recordAll(sayso.url);
  await page.reload();
  await volunteer.sees("Is this your round?");
  await inspect(page, "returning");
  await volunteer.press("Yes, it is mine");
  // There is no service worker here to keep the codec, so a redo fetches it.
  await volunteer.press(/^Redo/);
  await volunteer.sees("Recording");
  await volunteer.sees("Review your takes");

  await context.setOffline(true);
  const receipts = [await volunteer.send()];
  await volunteer.pressAndConfirm("Next speaker");
  volunteer.answer = (word) => hum(word, 0.2);
  await volunteer.press("I agree");
  await volunteer.press("Start recording");
  await volunteer.sees("Review your takes");
  receipts.push(await volunteer.send());
  await volunteer.pressAndConfirm("Next speaker");
  await expect(page.getByText("2 earlier speakers’ takes wait")).toBeVisible();
  await inspect(page, "earlier-speakers", "I agree");

  await context.setOffline(false);
  await expect(page.getByText("earlier speaker")).toHaveCount(0);
  expect(sayso.status()).toMatchObject({ speakers: 2, consented: 2, clips: 2 });
  expect(receipts.map((receipt) => sayso.json("withdraw", receipt).clips)).toEqual([1, 1]);
});

test("an upload that arrives after Stop and Delete does not bring the take back", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 });
  await volunteer.recordAll(sayso.url);
  await page.route("**/api/clips/*", () => {});
  const [upload] = await Promise.all([page.waitForRequest("**/api/clips/*"), volunteer.send()]);
  await volunteer.press("Stop sending");
  await expect(page.getByText("The server may also hold 1 take")).toBeVisible();
  await Promise.all([page.waitForResponse("**/api/slots/*"), volunteer.press(/^Delete/)]);
  expect((await page.request.fetch(upload)).status()).toBe(200);
  expect(sayso.status().clips).toBe(0);
});

// Not in Firefox, whose driver sends two single clicks where a mouse would send a double one.
test("a double click presses once, and a deletion can be undone", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1 });
  await volunteer.recordAll(sayso.url);
  // Record takes the place of Delete.
  await volunteer.button(/^Delete/).dblclick({ delay: 80 });
  await expect(page.getByText("There are no takes yet.")).toBeVisible();
  await volunteer.press("Undo");
  await volunteer.send();
  await volunteer.sees("Thank you");
  expect(volunteer.prompts).toEqual(["yes"]);
  expectTakeOf("yes", sayso.clips()[0].file);
});

test("Pause, Skip and Review just after a word keep its take", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1, no: 1, up: 1, down: 1, left: 1 });
  const justAfterAWord = (name) =>
    page.evaluate(async (name) => {
      for (const isShown of [true, false]) {
        while (Boolean(document.querySelector(".prompt")?.textContent) !== isShown)
          await new Promise((resolve) => setTimeout(resolve, 10));
      }
      [...document.querySelectorAll("button")].find((button) => button.textContent === name).click();
    }, name);
  await volunteer.begin(sayso.url);
  await justAfterAWord("Pause");
  await volunteer.hasRecorded(1);
  await volunteer.press("Resume");
  await justAfterAWord("Skip word");
  await justAfterAWord("Review");
  await expect(page.getByText("3 takes are on this device")).toBeVisible();
});

test("a microphone that goes dead in a word pauses the round, and half the word is not kept", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 });
  volunteer.answer = (word) => hum(word).slice(0, 0.3 * RATE);
  await volunteer.begin(sayso.url);
  await expect(page.getByRole("alert")).toContainText("went completely silent");
  await expect(volunteer.button("Resume")).toBeVisible();
  await volunteer.hasRecorded(0);
});

test("at one's own pace a soft first word is kept, and the limit is announced", async ({
  page,
  sayso,
  volunteer,
  microphone,
}) => {
  await sayso.start({ yes: 1 });
  volunteer.answer = () => undefined;
  await page.goto(`${sayso.url}#/contribute`);
  await volunteer.press("I agree");
  await page.getByLabel("At my own pace").check();
  await volunteer.press("Start recording");
  await expect(page.getByText("Press Record")).toBeVisible();
  await page.getByRole("button", { name: "Record", exact: true }).click();
  await microphone.say(joined(silence(0.3), hum("a", 0.03), silence(2), hum("a")));
  await expect(page.getByText(/This take ends in \d s/)).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("limit of 19 seconds");
  await volunteer.send();
  await volunteer.sees("Thank you");
  const sounding = decode(sayso.clips()[0].file).map((sample) => Number(Math.abs(sample) > 0.01));
  expect((sounding.lastIndexOf(1) - sounding.indexOf(1)) / RATE).toBeCloseTo(3, 0);
});

test("a campaign that is refused is waited for, and terms that change under I agree say so", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 2 });
  await page.route("**/api/campaign", (route) => route.fulfill({ status: 403, body: "Forbidden" }));
  await page.goto(`${sayso.url}#/contribute`);
  await expect(page.getByRole("alert")).toContainText("HTTP 403");
  await page.unrouteAll();
  await expect(page.locator(".facts")).toContainText(/1 word.*2 takes/);
  await expect(page.getByText(/Licence: .CC0/)).toBeVisible();

  await sayso.start({ yes: 2 }, "My clips may be sold.");
  await volunteer.press("I agree");
  await expect(page.getByRole("alert")).toContainText("The terms changed");
  await expect(page.getByText("may be sold")).toBeVisible();
  expect(sayso.status().consented).toBe(0);
});

test("texts that arrive late are applied, and an Arabic prompt that starts in Latin runs right to left", async ({
  page,
  sayso,
  volunteer,
}) => {
  writeFileSync(join(sayso.folder, "texts.json"), '{"consent.agree": "Late", "check.start": "Begin"}');
  await sayso.init("prompt,label\nWiFi شغل,wifi\n", "ar");
  await sayso.change((campaign) => campaign.replace("# texts =", "texts ="));
  const held = [];
  await page.route("**/api/texts", (route) => void held.push(route));
  await page.goto(`${sayso.url}#/contribute`);
  await expect(volunteer.button("I agree")).toBeVisible();
  await held[0].continue();
  await volunteer.press("Late");
  await volunteer.press("Begin");
  await expect(page.locator(".prompt")).toContainText("WiFi");
  await expect(page.locator(".prompt")).toHaveCSS("direction", "rtl");
});

test("the browser is asked to keep the takes, and the page says if it will not", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1 });
  await page.addInitScript(() => {
    navigator.storage.persist = () => new Promise((answer) => Object.assign(window, { answer }));
  });
  await volunteer.recordAll(sayso.url);
  await expect(page.getByText("has not promised")).toBeVisible();
  await page.evaluate(() => window.answer(true));
  await expect(page.getByText("has not promised")).toHaveCount(0);
});

test("takes that the first release left in the browser are sent", async ({ page, sayso, volunteer }) => {
  execFileSync("python3", ["-m", "zipfile", "-e", join(ROOT, "fixtures/released/c20e757.zip"), sayso.folder]);
  await sayso.start();
  const [stored, before] = [JSON.parse(sayso.read("browser.json")), sayso.clips().map((clip) => clip.id)];
  stored.origins[0].origin = new URL(sayso.url).origin;
  // Its session lasts a month, so the page has to renew it.
  await page.context().setStorageState({ ...stored, cookies: [] });
  await page.goto(`${sayso.url}#/contribute`);
  await volunteer.hasRecorded(2);
  await volunteer.press("Review");
  await volunteer.send();
  await expect.poll(() => sayso.status().clips).toBe(before.length + 2);
  for (const { id, word, file } of sayso.clips()) if (!before.includes(id)) expectTakeOf(word, file);
  expect(sayso.status().consented).toBe(JSON.parse(sayso.read("status.json")).consented);
});

test("the dashboard gives an invited speaker a new link", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1 });
  const earlier = sayso.json("invite", "Ana").link;
  await page.goto(sayso.json("token").link);
  await page.getByRole("link", { name: "People", exact: true }).click();
  await volunteer.press("New link: Ana");
  await volunteer.press("Make a new link");
  await page.goto(await page.locator(".made .code").textContent());
  await expect(page.getByText(/This link is for .Ana/)).toBeVisible();
  await page.goto(earlier);
  await volunteer.sees("This link cannot be used");
});
