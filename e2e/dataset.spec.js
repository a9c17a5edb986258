import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { Reviewer } from "./support/reviewer.js";
import { ROOT } from "./support/servers.js";
import { decode, hum, joined, measureHum, pitchOf, silence } from "./support/sounds.js";
import { expect, test } from "./support/test.js";

const open = (page, tab) => page.getByRole("link", { name: tab, exact: true }).click();
const total = (page, name) => page.locator(".totals .card", { hasText: name }).locator("dd");

test("volunteers record, a reviewer rejects a wrong word, and the download holds exactly the accepted clips", async ({
  page,
  browser,
  sayso,
  volunteer,
}) => {
  await sayso.start({ two: 1, stop: 1 }, undefined, "shared_devices = true");
  await volunteer.recordAll(sayso.url);
  await volunteer.send();
  await volunteer.sees("Thank you");
  await volunteer.pressAndConfirm("Next speaker");
  volunteer.answer = (word) => hum(word === "stop" ? "top" : word, 0.25);
  await volunteer.recordAll(sayso.url);
  await volunteer.send();
  await volunteer.sees("Thank you");

  await page.goto(`${sayso.url}#/dashboard`);
  await expect(page.getByRole("alert")).toContainText("needs the organiser’s link");
  for (const address of ["clips", "overview", "export?include_unreviewed=true", `clips/${sayso.clips()[0].id}/audio`]) {
    expect(await page.evaluate(async (address) => (await fetch(`api/${address}`)).status, address)).toBe(401);
  }
  await page.goto(sayso.json("token").link);
  await expect(total(page, "Waiting")).toHaveText("4");
  expect(page.url()).toBe(`${sayso.url}#/dashboard`);
  await open(page, "People");
  await page.getByLabel("Reviewer’s name").fill("<b>Reviewer</b>");
  await volunteer.press("Make a link");
  const link = await page.locator(".made .code").textContent();

  const theirs = await (await browser.newContext()).newPage();
  const reviewer = await Reviewer.at(theirs, link, sayso.folder);
  const words = ["two", "stop", "top"];
  const first = await reviewer.hears(words);
  await theirs.keyboard.press("Escape");
  expect(await reviewer.hears(words)).toBe(first);
  await reviewer.types("slip");
  await reviewer.hears(words);
  await theirs.keyboard.press("ArrowUp");
  await expect(theirs.getByLabel("What did you hear?")).toHaveValue("slip");
  await theirs.keyboard.press("Control+a");
  for (let clip = 0; clip < 4; clip++) await reviewer.types(` ${(await reviewer.hears(words)).toUpperCase()}`);
  await expect(theirs.getByText("Every clip has been reviewed")).toBeVisible();

  await page.reload();
  for (const [name, count] of Object.entries({ Speakers: "2", Clips: "4", Accepted: "3", Waiting: "0" })) {
    await expect(total(page, name)).toHaveText(count);
  }
  await open(page, "Overview");
  await volunteer.press("1 not the word");
  await expect(page.locator(".clips > li")).toHaveText([/stop.*heard as “.TOP.”/]);
  await open(page, "People");
  await volunteer.press("Revoke: <b>Reviewer</b>");
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(theirs.getByRole("alert")).toContainText("needs a link");
  await theirs.context().close();

  await open(page, "Dataset");
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download 3 clips" }).click();
  execFileSync("python3", ["-m", "zipfile", "-e", await (await downloading).path(), sayso.folder]);
  const dataset = join(sayso.folder, "sayso-dataset");
  const clips = readdirSync(dataset, { recursive: true }).filter((name) => name.includes("_nohash_"));
  expect(clips.map((name) => name.split("/")[0]).sort()).toEqual(["stop", "two", "two"]);
  for (const name of clips) {
    expect(measureHum(decode(join(dataset, name))).pitch / pitchOf(name.split("/")[0])).toBeCloseTo(1, 2);
  }
});

test("the organiser plays, overrules and excludes, and adds noise", async ({ page, sayso, volunteer, microphone }) => {
  test.setTimeout(240_000);
  await sayso.start();
  const words = ["yes", "no", "up", "down", "left", "right", "stop"];
  for (const [place, speaker] of ["0a7c2a8d", "a69b9b3e", "bb05582b", "00000001"].entries()) {
    const clips = words
      .slice(place)
      .map((word, quiet) => [word, speaker, hum(word, quiet < place ? 0.004 * (place % 2) : 0.2 + place / 20)]);
    sayso.import(clips, ...(place % 2 ? [] : ["--reviewed"]));
  }
  await page.goto(sayso.json("token").link);
  await expect(total(page, "Accepted")).toHaveText("10");

  await open(page, "Dataset");
  await page.getByLabel("Upload noise").setInputFiles(join(ROOT, "fixtures/yes.wav"));
  await expect(page.getByRole("alert")).toContainText(/“yes.wav” was not added.*under 2 seconds/);
  await volunteer.press("Record noise");
  await expect(volunteer.button(/Stop and keep/)).toBeVisible();
  await microphone.say(joined(hum("fan"), silence(2.2)));
  await volunteer.press(/Stop and keep/);
  await volunteer.press("Play recording");
  await open(page, "People");
  await page.getByLabel("Speaker’s name").fill("Room 4, seat 12");
  await volunteer.press("Invite");
  await open(page, "Clips");
  await page.getByLabel("Verdict").selectOption("too quiet");
  await expect(page.locator(".clips > li")).toHaveCount(6);
  await inspect(page, "dashboard-clips");

  await volunteer.press("Play no by a69b9b3e");
  await volunteer.press("Accept: no by a69b9b3e");
  await expect(total(page, "Accepted")).toHaveText("11");
  await open(page, "Overview");
  await inspect(page, "dashboard");
  await page.locator(".losses").getByRole("button", { name: "bb05582b" }).click();
  await volunteer.press("Exclude this speaker");
  await expect(page.locator(".clips .tag")).toHaveText(Array(5).fill("speaker excluded"));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.locator(".funnel strong")).toHaveText(["22", "17", "17", "17", "17", "14", "8", "8"]);
  expect(sayso.export().filter((name) => /bb05582b|recording/.test(name))).toEqual([
    "_background_noise_/recording.wav",
  ]);

  await open(page, "Dataset");
  await volunteer.press("Record noise");
  await expect(volunteer.button(/Stop and keep \(([3-9]|\d\d) s/)).toBeVisible();
  await open(page, "Overview");
  await page.getByRole("link", { name: "Review clips yourself" }).click();
  await expect.poll(() => sayso.sql("SELECT name FROM noises ORDER BY 1").flat()).toEqual(["recording", "recording_2"]);
  await volunteer.press("Start reviewing");
  await inspect(page, "reviewer-type", "Undo");
});

test("an open dashboard follows the clips and the reviewers, and a double click rejects one clip", async ({
  page,
  sayso,
}) => {
  await sayso.start();
  sayso.import([["yes", "00000001", hum("yes")]]);
  sayso.run("token", "--reviewer", "Reviewer");
  await page.clock.install();
  await page.goto(sayso.json("token").link);
  const [rows, reviewer] = [
    page.locator(".clips > li"),
    page.locator(".items:not(.clips) > li", { hasText: "Reviewer" }),
  ];
  await expect(rows).toHaveCount(1);
  await expect(reviewer).toContainText("0 clips");
  sayso.import(["no", "up"].map((word) => [word, "00000002", hum(word)]));
  sayso.sql(
    "INSERT INTO answers SELECT clips.id, links.id, '', 'type', 'yes', 'yes', 1 FROM clips, links WHERE role = 'reviewer' AND word = 'yes'",
  );
  await page.clock.fastForward(15_000);
  await expect(rows).toHaveCount(3);
  await expect(reviewer).toContainText("1 clip");

  await open(page, "Clips");
  await page.getByLabel("Verdict").selectOption("waiting for review");
  await rows.first().getByRole("button", { name: "Reject" }).hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await expect(rows).toHaveCount(2);
  }
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(rows).toHaveCount(3);
  expect(sayso.sql("SELECT COUNT(ruling) FROM clips")).toEqual([[0]]);
});

for (const mode of ["pick", "confirm"]) {
  test(`a reviewer can ${mode} from the keyboard`, async ({ page, sayso }) => {
    await sayso.start({ on: 1, one: 1, off: 1 }, undefined, `review = "${mode}"`);
    sayso.import([
      ["on", "0a7c2a8d", hum("on")],
      ["one", "0a7c2a8d", hum("off")],
    ]);
    const reviewer = await Reviewer.at(page, sayso.json("token", "--reviewer", "Reviewer").link, sayso.folder);
    await inspect(page, `reviewer-${mode}`, "Undo");
    for (let clip = 0; clip < 2; clip++) {
      const word = await reviewer.hears(["on", "off"]);
      if (mode === "pick") await reviewer.types(word.slice(0, 2));
      else await page.keyboard.press(word === (await page.locator(".asked").textContent()) ? "y" : "n");
    }
    await expect(page.getByText("Every clip has been reviewed")).toBeVisible();
    expect(sayso.export().filter((name) => name.includes("_nohash_"))).toEqual(["on/0a7c2a8d_nohash_0.wav"]);
    expect(sayso.read("dataset/README.md")).toContain(mode === "pick" ? "picked the word" : "confirmed it");
  });
}
