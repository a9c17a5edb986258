import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.js";
import { isMicrophoneOn } from "./support/microphones.js";
import { ROOT } from "./support/servers.js";
import { damagedVorbis, decode, joined, RATE, saying, silence, spoken } from "./support/sounds.js";
import { expect, test } from "./support/test.js";

const heard = async (page) => (await page.getByRole("log").locator("strong").allTextContents()).reverse();
const inTurn = (sounds) => joined(...sounds.flatMap((sound) => [silence(0.6), sound]), silence(0.6));

async function startListening(page, url) {
  await page.goto(`${url}#/listen`);
  await page.getByRole("button", { name: "Start listening" }).click();
  await expect(page.getByText(/Each 40 ms of audio takes \d/)).toBeVisible();
}

for (const where of ["sayso serve", "a static host"]) {
  test(`commands are recognised in order from ${where}, with no upload @everywhere`, async ({
    page,
    sayso,
    host,
    microphone,
    requests,
  }) => {
    await sayso.start();
    const { url } = where === "sayso serve" ? sayso : host;
    await startListening(page, url);
    await microphone.say(inTurn(["left", "left", "window", "yes", "stop"].map(spoken)));
    await expect.poll(() => heard(page)).toEqual(["left", "left", "yes", "stop"]);
    await expect(page.getByText(/^[1-9] stars?$/)).toBeVisible();
    expect(
      requests.filter((request) => request.method() !== "GET" || !request.url().includes(new URL(url).host)),
    ).toEqual([]);
    await page.getByRole("button", { name: "Stop listening" }).click();
    await expect.poll(() => isMicrophoneOn(page)).toBe(false);
  });
}

test("real speakers are recognised @everywhere", async ({ page, host, microphone }) => {
  test.skip(!process.env.SAYSO_CORPUS && !process.env.CI, "SAYSO_CORPUS is not set");
  const dataset = join(process.env.SAYSO_CORPUS, "commands");
  const clips = readFileSync(join(dataset, "validation_list.txt"), "utf8").split("\n");
  const words = ["right", "down", "no", "on", "go"];
  const sounds = words.map((word, index) =>
    decode(join(dataset, clips.filter((clip) => clip.startsWith(`${word}/`))[index * 7])),
  );
  await startListening(page, host.url);
  await microphone.say(inTurn(sounds));
  await expect.poll(() => heard(page)).toEqual(words);
});

test("a word lights up, and none is lost while the page is busy", async ({ page, host, microphone }) => {
  await page.addInitScript(() => {
    window.received = new Set();
    window.MessageChannel = class extends MessageChannel {
      constructor() {
        super();
        this.port1.addEventListener("message", ({ data }) => window.received.add(data?.constructor.name));
      }
    };
  });
  await startListening(page, host.url);
  await Promise.all([expect(page.locator(".lit")).toHaveText("yes"), microphone.say(spoken("yes"))]);
  const speaking = microphone.say(inTurn([spoken("down")]));
  await page.evaluate(() => {
    for (const end = performance.now() + 2500; performance.now() < end;);
  });
  await speaking;
  await expect.poll(() => heard(page)).toEqual(["yes", "down"]);
  // A block of samples would be a Float32Array.
  expect(await page.evaluate(() => [...window.received])).toEqual(["Object"]);
});

test("a word that listening was stopped on does not fire when it starts again", async ({ page, host, microphone }) => {
  await startListening(page, host.url);
  await microphone.say(saying("window", "yes"));
  await microphone.say(spoken("left").slice(0, 0.5 * RATE));
  await page.getByRole("button", { name: "Stop listening" }).click();
  const before = await heard(page);
  await page.getByRole("button", { name: "Start listening" }).click();
  await expect(page.getByText(/^Listening/)).toBeVisible();
  await microphone.say(inTurn([spoken("stop")]));
  await expect.poll(() => heard(page)).toEqual([...before, "stop"]);
  const times = await page.getByRole("log").locator("li > :first-child").allTextContents();
  expect(times, "the newest is first, and the clock goes on").toEqual(times.toSorted().reverse());
});

test("hold-to-talk hears only while the button is held", async ({ page, host, microphone }) => {
  await startListening(page, host.url);
  await page.getByLabel(/only while I hold/).check();
  await microphone.say(inTurn([spoken("yes")]));
  await page.getByRole("button", { name: "Hold to talk" }).focus();
  await page.keyboard.down("Space");
  await microphone.say(joined(silence(0.3), spoken("stop")));
  await page.keyboard.up("Space");
  await expect.poll(() => heard(page)).toEqual(["stop"]);
});

test("a dropped file shows its commands, and a bad one its cause @everywhere", async ({ page, host }, testInfo) => {
  const file = testInfo.outputPath("<b>orders.mp3");
  const input = Buffer.from(inTurn(["down", "window", "right"].map(spoken)).buffer);
  execFileSync(
    "ffmpeg",
    ["-v", "error", "-f", "f32le", "-ar", `${RATE}`, "-i", "-", "-ar", "44100", "-ac", "2", file],
    { input },
  );
  await page.goto(`${host.url}#/listen`);
  const chooser = page.getByLabel(/Drop an audio file/);
  await chooser.setInputFiles({ name: "notes.wav", mimeType: "audio/wav", buffer: Buffer.from("not a sound") });
  await expect(page.getByRole("alert")).toContainText("notes.wav could not be used: not audio");
  await chooser.setInputFiles({ name: "left.webm", mimeType: "audio/webm", buffer: damagedVorbis() });
  await expect(page.getByRole("alert")).toHaveText(/left.webm could not be used: the audio is damaged\.?$/);
  await chooser.setInputFiles(file);
  await expect(page.locator(".mark")).toHaveText(["down", "right"]);
  await expect(page.getByText("<b>orders.mp3: 2 commands")).toBeVisible();
});

test("a typed word becomes a tile, is heard, and goes into the link and the code", async ({
  page,
  host,
  microphone,
  requests,
}) => {
  const [box, tiles] = [page.getByLabel("Type an English word"), page.locator(".tiles li")];
  const type = async (text) => {
    await box.fill(text);
    await box.press("Enter");
  };
  const lazyFiles = () => requests.map((request) => /pronunciations|tract/.exec(request.url())?.[0]).filter(Boolean);
  await startListening(page, host.url);
  expect(lazyFiles()).toEqual([]);
  await type("window, Left, two, too");
  await expect(tiles).toHaveCount(13);
  expect(lazyFiles()).toEqual(["pronunciations"]);
  await expect(page.locator(".typed-words li").first()).toContainText(/heard as “win/);
  await expect(page.locator(".typed-words li").last()).toContainText("Sounds like “two”");
  await microphone.say(saying("window", "left"));
  await expect.poll(() => heard(page)).toEqual(["window", "left"]);

  await type("左");
  await expect(page.getByRole("alert")).toContainText("“左” could not be used");
  await page.getByRole("button", { name: "Remove “window”" }).click();
  await expect(tiles).toHaveCount(12);
  await page.getByRole("button", { name: "Change how “too” is said" }).click();
  await expect(page.getByLabel("Pronunciation")).toHaveValue("T UW");
  await page.getByLabel("Pronunciation").fill("W IH N D OW");
  await page.getByRole("button", { name: "Stop listening" }).click();
  await inspect(page, "listen-typed");
  await page.getByRole("button", { name: "Add" }).click();
  await expect(page).toHaveURL(/#\/listen\?words=two,too%3DW\+IH\+N\+D\+OW$/);
  await expect(page.locator(".embed code")).toContainText('["two", {"word":"too","pronunciation":"W IH N D OW"}]');

  const other = await page.context().newPage();
  await other.goto(`${page.url()}.`);
  await other.getByLabel(/Drop an audio file/).setInputFiles(join(ROOT, "fixtures/window.wav"));
  await expect(other.locator(".mark")).toHaveText("too");
});

test("the sample is heard with no microphone, and catches a star @everywhere", async ({
  page,
  host,
  microphone: _,
}) => {
  await page.goto(`${host.url}#/listen`);
  await page.getByRole("button", { name: "Play a sample" }).click();
  await expect.poll(() => heard(page)).toEqual(["left", "left", "stop", "up", "stop", "yes"]);
  await expect(page.getByText(/^[1-9] stars?$/)).toBeVisible();
  await expect(page.getByRole("button", { name: "Play a sample" })).toBeVisible();
  expect(await page.evaluate(() => window.tracks.length)).toBe(0);
});

test("a failed download is tried again, and a file waits for the recognizer", async ({ page, host }) => {
  await page.route("**/model.onnx", (route) => route.abort(), { times: 1 });
  await page.goto(`${host.url}#/listen`);
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  const held = new Promise((hold) => page.route("**/model.onnx", hold, { times: 1 }));
  await page.getByRole("button", { name: "Try again" }).click();
  const download = await held;
  await page.getByLabel(/Drop an audio file/).setInputFiles(join(ROOT, "fixtures/stop.wav"));
  await expect(page.getByText("Listening to the file")).toBeVisible();
  await download.continue();
  await expect(page.locator(".mark")).toHaveText("stop");
  await expect(page.getByRole("button", { name: "Start listening" })).toBeEnabled();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("listening keeps the screen on, and outlasts a muted microphone", async ({ page, host, microphone }) => {
  await page.addInitScript(() => {
    window.locks = 0;
    navigator.wakeLock.request = async () => {
      window.locks++;
      return Object.assign(new EventTarget(), { release: async () => window.locks-- });
    };
  });
  const tell = (event) => page.evaluate((event) => window.tracks.at(-1).dispatchEvent(new Event(event)), event);
  await startListening(page, host.url);
  expect(await page.evaluate(() => window.locks)).toBe(1);
  await tell("mute");
  await expect(page.getByRole("alert")).toContainText("muted");
  await tell("unmute");
  await microphone.say(saying("yes"));
  await expect.poll(() => heard(page)).toEqual(["yes"]);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.getByRole("button", { name: "Stop listening" }).click();
  await expect.poll(() => page.evaluate(() => window.locks)).toBe(0);
});

test("in Arabic a reason is translated, a label is over its mark, and a long word clears its bar", async ({
  page,
  host,
}) => {
  await page.addInitScript(() => localStorage.setItem("sayso_language", "ar"));
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto(`${host.url}#/listen?words=a+very+long+name+indeed%3DW+IH+N+D+OW`);
  const chooser = page.locator(".drop input");
  await chooser.setInputFiles({ name: "1.wav", mimeType: "audio/wav", buffer: Buffer.from("not a sound") });
  await expect(page.getByRole("alert")).toContainText("ليس صوتًا");
  await chooser.setInputFiles(join(ROOT, "fixtures/window.wav"));
  const box = (selector) => page.locator(selector).boundingBox();
  const [mark, label] = [await box(".mark"), await box(".mark span")];
  expect(Math.abs(label.x + label.width / 2 - mark.x)).toBeLessThan(4);
  const [word, bar] = [await box(".file .detections bdi"), await box(".file .meter")];
  expect(word.x).toBeGreaterThanOrEqual(bar.x + bar.width);
});

test("Home leads a developer to the code, and a phone to the game", async ({ page, host }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto(host.url);
  await page.getByRole("link", { name: /For developers/ }).click();
  await expect(page.locator(".embed code")).toBeInViewport();
  await page.getByRole("navigation").getByRole("link", { name: "Listen" }).click();
  await expect(page.getByRole("button", { name: "Go to the game" })).toBeInViewport();
  await page.getByRole("button", { name: "Go to the game" }).click();
  await expect(page.locator(".board")).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("button", { name: "Play by voice" })).toBeInViewport({ ratio: 1 });
});
