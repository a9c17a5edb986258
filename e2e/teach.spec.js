import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { changedModel, damagedModel, windowModel } from "./support/models.js";
import { ROOT } from "./support/servers.js";
import { clatter, saying, spoken, takesOf } from "./support/sounds.js";
import { expect, test } from "./support/test.js";

test.use({ serviceWorkers: "allow" });

test("a word is taught by voice, and after a reload with no network it is heard beside the others", async ({
  page,
  sayso,
  volunteer,
  microphone,
  requests,
}) => {
  await sayso.start();
  await page.goto(`${sayso.url}#/teach`);
  await page.getByLabel("The word", { exact: true }).fill("fenêtre");
  volunteer.answer = () => (volunteer.prompts.length === 2 ? clatter() : spoken("window"));
  await volunteer.press("Say it five times");
  await expect(page.getByText("Once more")).toBeVisible();
  await expect(volunteer.button("Forget “fenêtre”")).toBeVisible({ timeout: 60_000 });
  expect(volunteer.prompts).toHaveLength(6);
  await expect(page.getByLabel("Microphone")).toBeEnabled();
  for (const file of ["recognizer/model.onnx", "codec_bg.wasm"]) {
    const isKept = (file) => caches.match(file, { ignoreVary: true }).then(Boolean);
    await expect.poll(() => page.evaluate(isKept, file)).toBe(true);
  }

  await sayso.stop();
  await page.reload();
  await page.getByRole("link", { name: "Listen" }).click();
  await expect(page.locator(".tiles li")).toHaveCount(11);
  await volunteer.press("Start listening");
  await expect(page.getByText(/^Listening/)).toBeVisible();
  await microphone.say(saying("window", "left"));
  await expect(page.getByRole("log").locator("strong")).toHaveText(["left", "fenêtre"]);
  await page.getByLabel(/Drop an audio file/).setInputFiles(join(ROOT, "fixtures/window.wav"));
  await expect(page.locator(".mark")).toHaveText("fenêtre");
  expect(requests.filter((request) => request.method() !== "GET")).toEqual([]);
});

test("words are taught from files, saved for the command line, and loaded back", async ({ page, sayso, volunteer }) => {
  await sayso.start();
  const folder = join(takesOf("window", join(sayso.folder, "examples")), "window");
  const takes = readdirSync(folder).map((name) => join(folder, name));
  await page.goto(`${sayso.url}#/teach`);
  const teach = async (word, files) => {
    await expect(volunteer.button("Say it five times")).toBeEnabled();
    await page.getByLabel("The word", { exact: true }).fill(word);
    await page.getByLabel("Use recordings").setInputFiles(files);
  };
  await teach("window", [...takes.slice(1), join(ROOT, "README.md")]);
  await expect(page.getByRole("alert")).toContainText("README.md could not be used");
  await teach("window", takes);
  await expect(volunteer.button("Forget “window”")).toBeVisible();
  await teach("<i>pane</i>", [...takes.slice(1), join(ROOT, "fixtures/stop.wav")]);
  await expect(page.locator(".teach .tag")).toHaveText([/Example 5 is unlike/, "Sounds like “window”"]);
  await inspect(page, "teach");
  // The second click would land on the word that slides up.
  await volunteer.button("Forget “window”").dblclick({ delay: 120 });
  await expect(page.locator(".teach .items strong")).toHaveText(["<i>pane</i>"]);
  await volunteer.press("Undo");
  await expect(page.locator(".teach .items li")).toHaveCount(2);
  await volunteer.press("Forget “<i>pane</i>”");
  await expect(page.locator(".teach .items li")).toHaveCount(1);
  await page.getByLabel("The word", { exact: true }).fill("window");
  await expect(page.getByText("You have taught this word before")).toBeVisible();
  await teach("window", takes.slice(1));
  await expect(page.getByText("Replaced: “window”")).toBeVisible();

  const saving = page.waitForEvent("download");
  await volunteer.press("Save as a file");
  const file = await (await saving).path();
  expect(sayso.json("spot", join(ROOT, "fixtures/window.wav"), "--words", file).word).toBe("window");
  await volunteer.press("Forget “window”");
  await expect(page.getByText("None yet")).toBeVisible();
  const foreign = join(sayso.folder, "foreign.json");
  writeFileSync(foreign, readFileSync(file, "utf8").replace('"model":"sayso"', '"model":"other"'));
  await page.getByLabel("Load words").setInputFiles(foreign);
  await expect(page.getByRole("alert")).toContainText("taught on another model");
  await page.getByLabel("Load words").setInputFiles(file);
  await expect(volunteer.button("Forget “window”")).toBeVisible();
});

test("the server's model and a loaded one bring their own words", async ({ page, sayso }) => {
  const renamed = (to) => changedModel(join(sayso.folder, `${to}.onnx`), '"left"', `"${to}"`);
  sayso.options = ["--model", renamed("west")];
  await sayso.start();
  await page.goto(`${sayso.url}#/listen`);
  await expect(page.locator(".tiles")).toContainText("west");
  await page.getByLabel("Load a model").setInputFiles(join(ROOT, "README.md"));
  await expect(page.getByRole("alert")).toContainText("not ONNX");
  await page.getByLabel("Load a model").setInputFiles(damagedModel(join(sayso.folder, "damaged.onnx")));
  await expect(page.getByRole("alert")).toContainText(/damaged\.onnx.*(is damaged|graph is wrong)/);
  await page.getByLabel("Load a model").setInputFiles(renamed("port"));
  await expect(page.locator(".tiles")).toContainText("port");
  await page.getByLabel(/Drop an audio file/).setInputFiles(join(ROOT, "fixtures/left.wav"));
  await expect(page.locator(".file .detections")).toContainText("port");
  await page.getByRole("navigation").getByRole("link", { name: "Teach" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Teach a word");
  await expect(page.getByText("The model is port.onnx")).toBeVisible();
  await expect(page.locator(".tiles")).toContainText("port");
  await page.getByRole("button", { name: "Use the site’s model" }).click();
  await expect(page.locator(".tiles")).toContainText("west");
});

test("someone else's model asks for its labels, and then runs on tract", async ({ page, host }, testInfo) => {
  await page.goto(`${host.url}#/listen`);
  await expect(page.locator(".tiles li")).toHaveCount(10);
  await page.getByLabel("Load a model").setInputFiles(windowModel(testInfo.outputPath("theirs.onnx")));
  await expect(page.getByRole("alert")).toContainText("load its labels too");
  const labels = { name: "labels.txt", mimeType: "text/plain", buffer: Buffer.from("\ufeff_silence_\r\nloud\r\n") };
  await page.getByLabel("Load a model").setInputFiles(labels);
  await expect(page.locator(".tiles li")).toHaveText(["loud"]);
  await page.getByLabel(/Drop an audio file/).setInputFiles(join(ROOT, "fixtures/left.wav"));
  await expect(page.locator(".mark")).toHaveText(["loud"]);
});

test("saving takes in the words that another tab has taught", async ({ page, context, host }, testInfo) => {
  const folder = join(takesOf("window", testInfo.outputPath("examples")), "window");
  for (const [tab, word] of [
    [page, "first"],
    [await context.newPage(), "second"],
  ]) {
    await tab.goto(`${host.url}#/teach`);
    await expect(tab.getByRole("button", { name: "Say it five times" })).toBeEnabled();
    await tab.getByLabel("The word", { exact: true }).fill(word);
    await tab.getByLabel("Use recordings").setInputFiles(readdirSync(folder).map((name) => join(folder, name)));
    await expect(tab.getByRole("button", { name: `Forget “${word}”` })).toBeVisible();
  }
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as a file" }).click();
  const { words } = JSON.parse(readFileSync(await (await saving).path()));
  expect(words.map(({ word }) => word)).toEqual(["first", "second"]);
});
