import { rmSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { Reviewer } from "./support/reviewer.js";
import { hum } from "./support/sounds.js";
import { expect, test } from "./support/test.js";

/** @typedef {import("./support/servers.js").Sayso} Sayso */

/**
 * Starts a campaign of the one word "on", with that many clips of it.
 * @param {Sayso} sayso
 * @param {number} clips
 */
async function collect(sayso, clips, settings = "") {
  await sayso.start({ on: 1 }, undefined, settings);
  sayso.import(Array.from({ length: clips }, (_, n) => ["on", `0000000${n}`, hum("on", 0.2 + n / 50)]));
}

/** @type {(sayso: Sayso, name: string) => string} */
const linkFor = (sayso, name) => sayso.json("token", "--reviewer", name).link;

/** @type {(sayso: Sayso) => () => [string, string][]} */
const answers = (sayso) => () =>
  sayso.sql(
    "SELECT name, verdict FROM answers JOIN clips ON clips.id = clip JOIN links ON links.id = reviewer ORDER BY 1",
  );

test("two links in one browser each answer for their own holder, until one signs out", async ({ page, sayso }) => {
  await collect(sayso, 9);
  const first = await Reviewer.at(page, linkFor(sayso, "First"), sayso.folder);
  const other = await page.context().newPage();
  const second = await Reviewer.at(other, linkFor(sayso, "Second"), sayso.folder);
  for (const reviewer of [first, second]) await reviewer.types(`${await reviewer.hears(["on"])}`);
  await expect.poll(answers(sayso)).toEqual([
    ["First", "accepted"],
    ["Second", "accepted"],
  ]);
  await page.reload();
  await expect(page.getByText(/Signed in as .First/)).toBeVisible();
  await page.goto(linkFor(sayso, "Third"));
  await expect(page.getByText(/Signed in as .Third/)).toBeVisible();
  await page.goto(sayso.json("token").link);
  await page.getByRole("link", { name: "Review clips yourself" }).click();
  await expect(page.getByText("Signed in as the organiser")).toBeVisible();

  await other.getByRole("button", { name: "Sign out" }).click();
  await expect(other.getByRole("alert")).toContainText("needs a link");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("needs a link");
});

test("answers given offline outlast a reload, and one that is refused is not counted", async ({ page, sayso }) => {
  await collect(sayso, 2);
  page.on("dialog", (dialog) => dialog.accept());
  const reviewer = await Reviewer.at(page, linkFor(sayso, "Reviewer"), sayso.folder);
  await reviewer.hears(["on"]);
  await sayso.stop();
  await reviewer.types("on");
  await reviewer.hears(["on"]);
  await reviewer.types("on");
  await expect(page.getByText("until they can be sent: 2")).toBeVisible();
  await expect(page.getByText("Reviewed: 0")).toBeVisible();
  await inspect(page, "reviewer-offline");

  await page.goto("about:blank");
  sayso.sql("DELETE FROM leases WHERE clip = (SELECT MIN(clip) FROM leases)");
  await sayso.start();
  await page.goto(`${sayso.url}#/review`);
  await expect(page.getByText(/Answers not counted.*: 1/)).toBeVisible();
  await expect(page.locator(".progress span")).toHaveText(["Reviewed: 1", "Waiting: 1"]);
  expect(answers(sayso)()).toEqual([["Reviewer", "accepted"]]);
});

test("an open tab follows a change of mode, and a doubled Y answers one clip", async ({ page, sayso }) => {
  await collect(sayso, 4);
  const reviewer = await Reviewer.at(page, linkFor(sayso, "Reviewer"), sayso.folder);
  await reviewer.hears(["on"]);
  await sayso.start({ on: 1 }, undefined, 'review = "confirm"');
  await reviewer.types("ON!");
  await expect(page.getByText("has changed how clips are reviewed")).toBeVisible();
  await page.getByRole("button", { name: "Start reviewing" }).click();
  await expect(page.locator(".asked")).toHaveText("on");
  // Both are made at once, so that a slow machine cannot put them further apart than a hand would.
  await page.evaluate(() => {
    for (const press of [0, 1].map(() => new KeyboardEvent("keydown", { key: "y", code: "KeyY" })))
      dispatchEvent(press);
  });
  await expect(page.locator(".progress span")).toHaveText(["Reviewed: 2", "Waiting: 2"]);
  await page.getByRole("button", { name: "No N" }).click();
  await expect(page.locator(".progress span")).toHaveText(["Reviewed: 3", "Waiting: 1"]);
  expect(
    answers(sayso)()
      .map(([, verdict]) => verdict)
      .sort(),
  ).toEqual(["accepted", "accepted", "wrong_word"]);
});

test("clips whose audio is missing block no reviewer, and the dashboard says so", async ({ page, sayso }) => {
  await collect(sayso, 5);
  for (const [speaker] of sayso.sql("SELECT speaker FROM clips ORDER BY hash LIMIT 4")) {
    for (const folder of ["clips", "cuts"]) rmSync(join(sayso.data, folder, speaker), { recursive: true });
  }
  const reviewer = await Reviewer.at(page, linkFor(sayso, "Reviewer"), sayso.folder);
  await reviewer.types(`${await reviewer.hears(["on"])}`);
  await expect(page.getByText(/lacks their audio: 4/)).toBeVisible();
  await expect(page.locator(".progress span")).toHaveText(["Reviewed: 1", "Waiting: 0"]);

  await page.goto(sayso.json("token").link);
  await page.getByRole("link", { name: "Dataset", exact: true }).click();
  await page.getByLabel("Also the clips that wait").check();
  await expect(page.getByText("lacks the audio of 4 recordings")).toBeVisible();
  await expect(page.getByRole("link", { name: "Download 1 clip" })).toBeVisible();
  // Speakers' ids, and so their splits, are random: with none left, no split has a clip.
  sayso.sql("DELETE FROM clips");
  await page.getByLabel("Format").selectOption("test-set");
  await expect(page.getByText("has no clip of a command")).toBeVisible();
  await expect(page.getByRole("link", { name: /Download/ })).toHaveCount(0);
});
