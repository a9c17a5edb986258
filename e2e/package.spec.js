// The packed tarball, with no bundler: in a page and in Node.

import { isMicrophoneOn } from "./support/microphones.js";
import { damagedModel, unusualModel, windowModel } from "./support/models.js";
import { test, tool } from "./support/project.js";
import { staticHost } from "./support/servers.js";
import { joined, saying, silence, spoken, takesOf } from "./support/sounds.js";
import { expect } from "./support/test.js";

let host;
test.afterEach(() => host?.close());

/** The plain example, with the package as `window.sayso`. */
async function openPlain(page, example) {
  host = await staticHost(example("plain").folder);
  await page.goto(host.url);
  await page.evaluate(async () => {
    window.sayso = await import("./node_modules/sayso/index.js");
  });
}

/** Starts `window.mic`, which tells all that happens in `window.log`. */
const listen = (page, options = {}) =>
  page.evaluate(async (options) => {
    const log = { words: [], times: [], states: [], levels: [], errors: [] };
    window.log = log;
    window.mic = await window.sayso.listen({
      ...options,
      onWord: ({ word, timeMs }) => log.words.push(word) && log.times.push(timeMs),
      onState: (state) => log.states.push(state),
      onLevel: (level) => log.levels.push(level),
      onError: ({ code }) => log.errors.push(code),
    });
  }, options);

const logged = (page, what) => expect.poll(() => page.evaluate((what) => window.log[what], what));
const state = (page) => expect.poll(() => page.evaluate(() => window.mic?.state));
const fetched = (requests, name) => requests.filter((request) => request.url().includes(name)).length;

test("a plain page hears words, pauses, and lets the microphone go @everywhere", async ({
  page,
  microphone,
  example,
  requests,
}) => {
  await openPlain(page, example);
  await page.getByRole("button").click();
  await state(page).toBe("listening");
  await microphone.say(saying("left"));
  await expect(page.locator("output")).toHaveText("left");
  await page.evaluate(() => window.mic.pause());
  // The word must have left every buffer on its way to the page.
  await microphone.say(joined(saying("yes"), silence(1.5)));
  await page.evaluate(() => window.mic.resume());
  await microphone.say(saying("stop"));
  await expect(page.locator("output")).toHaveText("left stop");
  await page.evaluate(() => window.mic.stop());
  expect(await isMicrophoneOn(page)).toBe(false);
  expect(["model.onnx", "tract", "pronunciations"].map((name) => fetched(requests, name))).toEqual([1, 0, 0]);
});

test("the words change while it listens, and a bad list leaves them as they were", async ({
  page,
  microphone,
  example,
  requests,
}) => {
  await openPlain(page, example);
  await listen(page, { words: ["left"] });
  await state(page).toBe("listening");
  expect(fetched(requests, "pronunciations")).toBe(0);
  // The first has to wait for a download, and must not overtake the second.
  const lists = [["next"], ["left", { word: "fenêtre", pronunciation: "W IH N D OW" }]];
  await page.evaluate((lists) => Promise.all(lists.map(window.mic.setWords)), lists);
  await microphone.say(saying("yes", "window"));
  await logged(page, "words").toEqual(["fenêtre"]);

  await page.evaluate(() => window.mic.setWords(["window", "yes"]));
  const refusal = await page.evaluate(() => window.mic.setWords(["left", "左"]).catch((error) => error.message));
  expect(refusal).toContain("左");
  expect(await page.evaluate(() => window.mic.words)).toEqual(["window", "yes"]);
  await microphone.say(saying("left", "window", "yes"));
  await logged(page, "words").toEqual(["fenêtre", "window", "yes"]);
  expect(fetched(requests, "pronunciations")).toBe(1);
  expect(Math.max(...(await page.evaluate(() => window.log.levels)))).toBeGreaterThan(0.02);
});

test("a muted track and a suspended context show in the state, and time goes on after them", async ({
  page,
  microphone,
  example,
}) => {
  await page.addInitScript(() => {
    const { createMediaStreamSource } = AudioContext.prototype;
    AudioContext.prototype.createMediaStreamSource = function (stream) {
      window.context = this;
      return createMediaStreamSource.call(this, stream);
    };
  });
  const tell = (event) => page.evaluate((event) => window.tracks[0].dispatchEvent(new Event(event)), event);
  await openPlain(page, example);
  await listen(page);
  await state(page).toBe("listening");
  await microphone.say(saying("window", "left"));
  await logged(page, "words").toEqual(["left"]);
  await page.evaluate(() => window.log.states.splice(0));
  await tell("mute");
  await tell("unmute");
  await page.evaluate(() => window.context.suspend());
  await logged(page, "states").toEqual(["muted", "listening", "suspended", "listening"]);
  await microphone.say(saying("stop"));
  await logged(page, "words").toEqual(["left", "stop"]);
  const [first, second] = await page.evaluate(() => window.log.times);
  expect(second).toBeGreaterThan(first + 1000);
  await tell("ended");
  await state(page).toBe("stopped");
  await logged(page, "errors").toEqual(["microphone_lost"]);
});

test("preloading asks for no microphone, and a pending listen is cancelled", async ({
  page,
  microphone: _,
  example,
  requests,
}) => {
  await openPlain(page, example);
  await page.route("**/model.onnx", (route) => route.abort(), { times: 1 });
  expect(await page.evaluate(() => window.sayso.preload().catch((error) => error.message))).toContain("model.onnx");
  const progress = await page.evaluate(async () => {
    const seen = [];
    await window.sayso.preload({ onProgress: (progress) => seen.push(progress) });
    return seen;
  });
  expect(progress.at(-1).loaded).toBe(progress.at(-1).total);
  expect(progress.at(-1).total).toBeGreaterThan(300_000);
  expect(await page.evaluate(() => window.tracks.length)).toBe(0);

  for (const moment of ["loading", "opening"]) {
    const cancel = (moment) => {
      const leaving = new AbortController();
      const onState = (state) => state === moment && queueMicrotask(() => leaving.abort());
      return window.sayso.listen({ onWord() {}, onState, signal: leaving.signal }).catch((error) => error.name);
    };
    expect(await page.evaluate(cancel, moment)).toBe("AbortError");
  }
  await expect.poll(() => page.evaluate(() => window.tracks.map((track) => track.readyState))).toEqual(["ended"]);
  await expect.poll(() => page.workers().length).toBe(0);
  expect(fetched(requests, "model.onnx")).toBe(2);

  const unknownRequest = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      new Worker("node_modules/sayso/worker.js", { type: "module" }).postMessage({ name: "toString" }, [port2]);
      port1.onmessage = ({ data }) => resolve(data);
    });
  expect((await page.evaluate(unknownRequest)).Err.message).toBe("there is no request called toString");
});

test("the package loads from another origin @everywhere", async ({ page, microphone, example }) => {
  const project = example("plain");
  const cdn = await staticHost(project.path("node_modules/sayso"), { "access-control-allow-origin": "*" });
  host = await staticHost(project.folder);
  await page.goto(host.url);
  await page.evaluate(async (address) => {
    window.sayso = await import(address);
  }, `${cdn.url}index.js`);
  await page.locator("html").click();
  await listen(page, { words: ["window"] });
  await state(page).toBe("listening");
  await microphone.say(saying("window"));
  await logged(page, "words").toEqual(["window"]);
  cdn.close();
});

test("an app's user teaches a word by voice, and the app keeps the file", async ({ page, microphone, example }) => {
  await page.exposeFunction("prompted", (word) => void (word && microphone.say(saying(word))));
  await openPlain(page, example);
  const silent = await page.evaluate(async () => {
    const teacher = await window.sayso.Teacher.create();
    const record = (word) => teacher.record({ echoCancellation: false, onStart: () => window.prompted(word) });
    const silent = await record().catch((error) => error.code);
    await teacher.teach("fenêtre", [await record("window"), await record("window"), await record("window")]);
    window.file = teacher.file();
    return silent;
  });
  expect(silent).toBe("no_word");
  expect(await isMicrophoneOn(page)).toBe(false);
  const spot = async (samples) => {
    const spotter = await window.sayso.Spotter.create({ taught: window.file, words: ["fenêtre"] });
    return [...spotter.push(new Float32Array(samples), 48_000), ...spotter.finish()].map(({ word }) => word);
  };
  expect(await page.evaluate(spot, [...saying("yes", "window")])).toEqual(["fenêtre"]);
});

test("Node hears built-in and taught words, on either engine, and errors say what is wrong", ({ sayso, example }) => {
  const project = example("node");
  sayso.run("teach", takesOf("window", project.path("examples")), "--output", project.path("words.json"));
  const input = project.run("ffmpeg", "-v error -f f32le -ar 48000 -i - -ar 16000 -f f32le -".split(" "), {
    input: joined(saying("down"), spoken("window")),
    encoding: "buffer",
  });
  expect(project.run("node", ["spot.mjs", "words.json"], { input })).toMatch(/^down \d+\nwindow \d+\n$/);

  project.write("speech.f32", input);
  damagedModel(project.path("damaged.onnx"));
  unusualModel(project.path("unusual.onnx"));
  windowModel(project.path("window.onnx"));
  project.write(
    "try.js",
    `import { readFileSync } from "node:fs";
    import { listen, Spotter } from "sayso";
    const speech = new Float32Array(new Uint8Array(readFileSync("speech.f32")).buffer);
    const hear = async (options, samples = speech) => {
      const spotter = await Spotter.create(options);
      return [...spotter.push(samples, 16000), ...spotter.finish()].map(({ word }) => word).join();
    };
    const tries = {
      plain: hear({}),
      forced: hear({ engine: "tract" }),
      unusual: hear({ model: "unusual.onnx" }),
      window: hear({ model: "window.onnx", labels: ["_silence_", "loud"] }),
      unlabelled: hear({ model: "window.onnx" }),
      alike: Spotter.create({ words: ["two", "too"] }).then(({ warnings }) => warnings.map(({ kind }) => kind)),
      browserless: listen({ onWord() {} }),
      notOnnx: hear({ model: "words.json" }),
      damaged: hear({ model: "damaged.onnx" }),
      integers: hear({}, new Int16Array(9)),
      scale: hear({}, speech.map((sample) => sample * 32768)),
      oneString: hear({ words: "next,back" }),
      many: hear({ words: Array.from({ length: 101 }, (_, number) => "room " + number) }),
    };
    const outcomes = Object.entries(tries).map(async ([name, work]) => [name, await work.catch((e) => e.message)]);
    console.log(JSON.stringify(Object.fromEntries(await Promise.all(outcomes))));`,
  );
  const says = expect.stringContaining;
  expect(JSON.parse(project.run("node", ["try.js"]))).toEqual({
    plain: "down",
    forced: "down",
    unusual: "down",
    window: says("loud"),
    unlabelled: says("needs `labels`"),
    alike: expect.arrayContaining(["alike"]),
    browserless: says("needs a browser"),
    notOnnx: says("not ONNX"),
    damaged: expect.stringMatching(/is damaged|graph is wrong/),
    integers: says("Float32Array"),
    scale: says("32768"),
    oneString: says("must be an array"),
    many: says("100"),
  });
});

test("a word has the type of the words that were given", ({ example }) => {
  const project = example("node");
  project.write(
    "check.ts",
    `import { listen, Spotter, type Detection, type Listener } from "sayso";
    import { useListener } from "sayso/react";
    const any: Listener = await listen({ onWord: ({ word }: Detection) => word.length });
    const mic = await listen({
      words: ["next", { word: "back", pronunciation: "B AE K" }],
      onWord({ word }) {
        const known: "next" | "back" = word;
        // @ts-expect-error
        const wrong: "next" = word;
      },
    });
    await mic.setWords(["back"]);
    // @ts-expect-error
    await mic.setWords(["other"]);
    const found: "go"[] = (await Spotter.create({ words: ["go"] })).finish().map(({ word }) => word);
    useListener({ words: ["go"], onWord: ({ word }): "go" => word });
    // @ts-expect-error
    listen({ onWord() {}, words: 1 });`,
  );
  const strictly = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023"];
  project.run(tool("tsc"), ["--ignoreConfig", ...strictly, "check.ts"], { stdio: "inherit" });
});
