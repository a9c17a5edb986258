import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { ROOT } from "./support/servers.js";
import { joined, silence, spoken } from "./support/sounds.js";
import { expect, test } from "./support/test.js";

test("every screen fits a small phone, keeps its action in reach, and passes axe", async ({
  page,
  sayso,
  volunteer,
  microphone,
}) => {
  test.setTimeout(240_000);
  await sayso.start();
  await page.goto(sayso.url);
  await volunteer.sees("Help devices");
  await inspect(page, "home");
  await page.getByRole("navigation").getByRole("link", { name: "Contribute" }).press("Enter");
  await expect(page.getByRole("heading", { level: 1, name: "Speech commands" })).toBeFocused();
  await inspect(page, "consent", "I agree");
  await volunteer.button("I agree").press("Enter");
  await expect(page.getByText("Say something")).toBeVisible();
  await microphone.say(spoken("yes"));
  await expect(page.getByText("That sounds good")).toBeVisible();
  await inspect(page, "check", "Start recording");
  volunteer.answer = () => spoken("left");
  await volunteer.press("Start recording");
  await volunteer.hasRecorded(1);
  await expect(page.locator(".prompt")).not.toBeEmpty();
  await inspect(page, "round", "Pause");
  await volunteer.press("Skip word");
  await volunteer.press("Pause");
  await inspect(page, "paused", "Resume");
  await volunteer.press("Review");
  await inspect(page, "review", /^Send/);
  await volunteer.press(/^Send/);
  await inspect(page, "receipt", /now$/);
  await page.context().setOffline(true);
  await volunteer.press(/now$/);
  await expect(page.getByText("cannot be reached")).toBeVisible();
  await inspect(page, "sending", "Stop sending");
  await page.context().setOffline(false);
  await volunteer.press("Finish here");
  await inspect(page, "question", "Go on");
  await volunteer.press("Go on");
  await volunteer.sees("Thank you");
  await inspect(page, "thanks");
  const receipt = await page.locator(".receipt .code").textContent();
  await page.goto(`${sayso.url}#/withdraw`);
  await page.getByLabel("Your receipt").fill(receipt);
  await volunteer.press("Find my clips");
  await inspect(page, "withdraw", "Delete my clips");

  await page.goto(`${sayso.url}#/listen`);
  await volunteer.press("Start listening");
  await page.getByLabel(/Drop an audio file/).setInputFiles(join(ROOT, "fixtures/stop.wav"));
  await expect(page.getByText(/Each 40 ms/)).toBeVisible();
  await microphone.say(
    joined(...["down", "stop", "yes"].flatMap((word) => [silence(0.5), spoken(word)]), silence(0.3)),
  );
  await volunteer.press("Stop listening");
  await inspect(page, "listen");
});

test("the texts file has exactly the texts that the page asks for", () => {
  const texts = Object.keys(JSON.parse(readFileSync(join(ROOT, "assets/texts/en.json"))));
  const sources = readdirSync(join(ROOT, "app/src"), { recursive: true }).filter((name) => name.endsWith(".rs"));
  const paths = [
    ...sources.map((name) => `app/src/${name}`),
    "crates/campaign/src/draft/mod.rs",
    "crates/campaign/src/file.rs",
  ];
  const code = paths.map((path) => readFileSync(join(ROOT, path), "utf8")).join();
  const quoted = new Set([...code.matchAll(/"([a-z_]+(?:\.[a-z_]+)*)"/g)].map(([, key]) => key));
  const isUsed = (key) => key.startsWith("question.") || quoted.has(key.replace(/\.one$/, ""));
  expect(texts.filter((key) => !isUsed(key))).toEqual([]);
  const isFile = (key) => /\.(js|json|ogg|toml)$/.test(key);
  expect([...quoted].filter((key) => key.includes(".") && !isFile(key) && !texts.includes(key))).toEqual([]);
});
