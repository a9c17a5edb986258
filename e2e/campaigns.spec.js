import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { injectMicrophone } from "./support/microphones.js";
import { ROOT } from "./support/servers.js";
import { decode, hum, joined, measureHum, pitchOf, RATE, silence } from "./support/sounds.js";
import { expect, test } from "./support/test.js";
import { Volunteer } from "./support/volunteer.js";

const textsIn = (language) => JSON.parse(readFileSync(join(ROOT, `assets/texts/${language}.json`)));

test("an Arabic campaign runs right to left, and the visitor can choose another language @phone", async ({
  page,
  sayso,
  volunteer,
}) => {
  test.setTimeout(240_000);
  const ar = textsIn("ar");
  await sayso.init("prompt,label,takes\nيمين,right,1\nيسار,left,1\n", "ar", "--contact", "team@example.org");
  await page.goto(`${sayso.url}#/contribute`);
  await expect(page.locator("html")).toHaveAttribute("dir", "rtl");
  await expect(page.getByText(ar["language.note"])).toBeAttached();
  await inspect(page, "arabic-consent", ar["consent.agree"]);
  await volunteer.press(ar["consent.agree"]);
  await volunteer.press(ar["check.start"]);
  await expect(page.locator(".prompt")).toHaveText(/يمين|يسار/);
  await expect(page.locator(".prompt")).toHaveCSS("direction", "rtl");
  await expect(page.locator(".prompt")).toHaveAttribute("lang", "ar");
  await volunteer.sees(ar["review.title"], 60_000);
  await inspect(page, "arabic-review");
  await page.locator(".actions .primary").click();
  await inspect(page, "arabic-receipt");
  await page.locator(".actions .primary").click();
  await volunteer.sees(ar["thanks.title"]);
  expect(sayso.status().words).toEqual({ left: 1, right: 1 });

  await page.goto(`${sayso.url}#/listen`);
  await expect(page.locator(".tiles li")).toHaveCount(10);
  await inspect(page, "arabic-listen");
  await page.goto(sayso.url);
  for (const language of ["es", "zh"]) {
    await page.locator(".language select").selectOption(language);
    await volunteer.sees(textsIn(language)["home.title"]);
    await inspect(page, `home-${language}`);
  }
});

test("words stay distinct, and stay text, from the list to the export @phone", async ({ page, sayso, volunteer }) => {
  const words = ["sí", "si", "हाँ", "<i>=up</i>"];
  writeFileSync(join(sayso.folder, "texts.json"), '{"language.name": "Kiswahili", "home.title": "Karibu <b>"}');
  await sayso.init(words.map((word) => `${word};1\n`).join(""), "sw");
  await sayso.change((campaign) => campaign.replace("# texts =", "texts ="));
  await page.goto(sayso.url);
  await volunteer.sees("Karibu <b>");
  await expect(page.locator(".language option:checked")).toHaveText("Kiswahili");
  await volunteer.recordAll(sayso.url);
  await volunteer.send();
  await volunteer.sees("Thank you");
  expect(volunteer.prompts.toSorted()).toEqual(words.toSorted());

  const files = sayso.export("--include-unreviewed");
  for (const [place, folder] of ["sí", "si", "हाँ", "i =up i"].entries()) {
    const clip = files.find((name) => name.startsWith(`${folder}/`));
    expect(measureHum(decode(join(sayso.folder, "dataset", clip))).pitch / pitchOf(words[place])).toBeCloseTo(1, 2);
  }
});

test("a three-second phrase at the speaker's own pace is exported whole @phone", async ({
  page,
  sayso,
  volunteer,
  microphone,
}) => {
  await sayso.init("phrase,takes\nplease turn on the kitchen light,2\n", "en", "--clip-ms", "3500");
  volunteer.answer = () => undefined;
  await page.goto(`${sayso.url}#/contribute`);
  await volunteer.press("I agree");
  await page.getByLabel("At my own pace").check();
  await volunteer.press("Start recording");
  const say = async (pause) => {
    await page.getByRole("button", { name: "Record", exact: true }).click();
    await microphone.say(joined(silence(1), hum("a"), hum("a"), silence(pause), hum("a"), hum("a")));
    await volunteer.press("Done");
  };
  await expect(page.getByText("Press Record")).toBeVisible();
  await inspect(page, "own-pace", /^Record$/);
  await say(1);
  await volunteer.hasRecorded(1);
  await say(2.5);
  await volunteer.sees("Review your takes");
  await expect(page.locator(".take .tag")).toHaveText(["Long"]);
  await volunteer.send();
  await volunteer.sees("Thank you");

  sayso.export("--include-unreviewed");
  const rows = sayso
    .read("dataset/manifest.csv")
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split(","));
  expect(rows.map((row) => row[5]).sort()).toEqual(["false", "true"]);
  const whole = decode(join(sayso.folder, "dataset", rows.find((row) => row[5] === "false")[0]));
  expect(whole.length).toBe(3.5 * RATE);
  // A busy machine's sound server pads the pause, and never shortens a hum.
  expect(measureHum(whole).seconds).toBeGreaterThan(2.95);
});

test("two speakers on one device each get their own consent and receipt @phone", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1 }, undefined, "shared_devices = true");
  const receipts = [];
  for (const level of [0.3, 0.2]) {
    volunteer.answer = (word) => hum(word, level);
    await volunteer.recordAll(sayso.url);
    receipts.push(await volunteer.send());
    await page.getByRole("main").getByRole("link", { name: "Withdraw your clips" }).click();
    await page.goBack();
    await expect(page.getByText(receipts.at(-1))).toBeVisible();
    await volunteer.pressAndConfirm("Next speaker");
    await expect(volunteer.button("I agree")).toBeVisible();
    await expect(page.getByText(receipts.at(-1))).toHaveCount(0);
  }
  expect(sayso.run("consents").trim().split("\n")).toHaveLength(3);
  expect(sayso.json("withdraw", receipts[0]).clips).toBe(1);
  expect(sayso.status()).toMatchObject({ speakers: 1, clips: 1, withdrawn: 1 });
});

test("an invited speaker is one speaker on two devices, and never takes over another's takes @phone", async ({
  page,
  browser,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 }, undefined, 'invited_only = true\ncontact = "team@example.org"');
  await page.goto(`${sayso.url}#/contribute`);
  await volunteer.sees("By invitation only");
  await inspect(page, "uninvited");
  let [link, othersLink] = ["Patient 17", "Patient 18"].map((name) => sayso.json("invite", name).link);
  const record = async (who) => {
    await who.page.goto(link);
    await expect(who.page.getByText(/This link is for .Patient 17/)).toBeVisible();
    await who.page.getByRole("link", { name: "Sayso" }).click();
    await who.page.getByRole("navigation").getByRole("link", { name: "Contribute" }).click();
    await who.press("I agree");
    await who.press("Start recording");
    await who.sees("Review your takes");
  };
  await record(volunteer);
  await page.goto(othersLink);
  await volunteer.sees("Someone else’s takes");
  await inspect(page, "handover", "Go back");
  await volunteer.press("Go back");
  await page.goto(link.slice(0, -4));
  await volunteer.sees("This link cannot be used");
  await inspect(page, "bad-link");
  link = sayso.json("invite", "--reissue", "Patient 17").link;
  await page.goto(link);
  await volunteer.sees("Review your takes");
  const receipt = await volunteer.send();
  await volunteer.sees("Thank you");

  const laptop = await (await browser.newContext()).newPage();
  const again = await Volunteer.at(laptop, await injectMicrophone(laptop));
  again.answer = (word) => hum(word, 0.2);
  await record(again);
  expect(await again.send()).toBe(receipt);
  await again.sees("Thank you");
  await laptop.context().close();
  await page.goto(link);
  await inspect(page, "invited", "I agree");

  expect(sayso.status()).toMatchObject({ speakers: 1, clips: 2 });
  const documents = sayso.export("--include-unreviewed").filter((name) => !name.endsWith(".wav"));
  expect(documents.map((name) => sayso.read(`dataset/${name}`)).join()).not.toMatch(/Patient/);
});
