import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { ROOT } from "./support/servers.js";
import { expect, test } from "./support/test.js";

const open = (page, tab) => page.getByRole("link", { name: tab, exact: true }).click();

/** Eight speakers say each word: the fixture, at a pitch of their own. */
function corpus(folder, words) {
  const names = ["ana", "bo", "cy", "di", "ed", "flo", "gus", "hal"];
  mkdirSync(folder);
  for (const [word, fixture] of Object.entries(words)) {
    for (const [place, name] of names.entries()) {
      const pitch = `aresample=16000,asetrate=${15000 + 300 * place}`;
      const source = join(ROOT, `fixtures/${fixture}.wav`);
      execFileSync("ffmpeg", ["-v", "error", "-i", source, "-af", pitch, join(folder, `${word}_${name}_1.wav`)]);
    }
  }
  const rows = names.map((name, place) => `${name},${place % 3 ? "coast" : "hills"},555 010${place}`);
  writeFileSync(join(folder, "speakers.csv"), ["speaker,dialect,phone", ...rows].join("\n"));
  return folder;
}

test("a linguist goes from recordings to a dataset and a recognizer, in the browser alone", async ({
  page,
  sayso,
  volunteer,
}) => {
  test.setTimeout(240_000);
  await sayso.start();
  await page.goto(sayso.json("token").link);
  await expect(page.getByRole("heading", { name: "Set up your campaign" })).toBeVisible();
  await page
    .getByLabel("Load the words")
    .setInputFiles({ name: "w.csv", mimeType: "text/csv", buffer: Buffer.from("\ufeffventana\r\nabajo\r\n") });
  await page.getByLabel("Language, as a tag").fill("es");
  await page.getByLabel("How volunteers can reach you").click();
  await expect(page.getByLabel("The terms")).toHaveValue(/licencia/);
  await page.getByLabel("Title").fill("Voces <b>del</b> valle");
  await volunteer.press("Ask age");
  await volunteer.press("See what this will do");
  await expect(page.getByText(/^2 words, from/)).toBeVisible();
  await inspect(page, "dashboard-set-up");
  await volunteer.press("Start the campaign");
  await expect(page.locator(".share .code")).toHaveText(sayso.url);
  await expect(page.getByAltText("The link as a QR code")).toHaveJSProperty("complete", true);
  await inspect(page, "dashboard-settings");

  await open(page, "Dataset");
  await page
    .getByLabel("Choose a folder")
    .setInputFiles(corpus(join(sayso.folder, "valle"), { ventana: "window", abajo: "down" }));
  await page.getByLabel("Their licence").fill("CC0");
  await page.getByLabel("How files are named").fill("{word}_{speaker}_{n}");
  await page.getByLabel("Columns of speakers.csv").fill("dialect");
  await page.getByLabel("People have reviewed").check();
  await volunteer.press("Import 17 files");
  await expect(page.getByText("Imported 16 clips.")).toBeVisible();
  await expect(page.getByText("not kept: phone")).toBeVisible();
  await volunteer.press("Teach the campaign’s words");
  await expect(page.getByRole("link", { name: "Save words.json" })).toBeVisible();
  await inspect(page, "dashboard-dataset");

  await open(page, "People");
  await expect(page.locator(".bars > li", { hasText: "hills" })).toHaveText("hills3");
  await expect(page.getByText("gus")).toBeVisible();
  await inspect(page, "dashboard-people");
  await page.goBack();
  await expect(page.getByText("Imported 16 clips.")).toBeVisible();
  await page.reload();
  await page.getByRole("link", { name: "Try it in Listen" }).click();
  await page.locator(".file input").setInputFiles(join(ROOT, "fixtures/window.wav"));
  await expect(page.locator(".file .detections li")).toHaveText([/ventana/]);

  await page.goto(sayso.url);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Voces <b>del</b> valle");
  await expect(page.locator("main")).toContainText(
    /Palabras en español.*Hablantes: 8\. Grabaciones: 16 de 1000.*Di «ventana»/s,
  );
  await inspect(page, "home-campaign");
});

test("a volunteer may answer the campaign's questions once their clips have arrived", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 }, undefined, 'questions = [{ field = "age" }, { field = "gender" }]');
  await page.goto(`${sayso.url}#/contribute`);
  await expect(page.getByText("optional questions about myself (Age; Gender)")).toBeVisible();
  await volunteer.recordAll(sayso.url);
  await volunteer.send();
  await page.getByRole("combobox", { name: /^Age/ }).selectOption("30–44");
  await volunteer.press("Send my answers");
  await expect(page.getByText("Your answers are saved.")).toBeVisible();
  await inspect(page, "thanks-questions");
  await page.reload();
  await expect(page.getByText("Your answers are saved.")).toBeVisible();
  expect(sayso.run("speakers")).toMatch(/^speaker,name,split,clips,age\n\w{8},,\w+,1,30–44\n$/);
});
