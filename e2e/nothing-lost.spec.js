import { expect, test } from "./support/test.js";
import { expectTakeOf, Volunteer } from "./support/volunteer.js";

const words = (sayso) => sayso.clips().map((clip) => clip.word);

test("a reload mid-round and the network lost mid-send lose nothing @everywhere", async ({
  page,
  sayso,
  volunteer,
}) => {
  const campaign = { down: 1, go: 1, no: 1, up: 1 };
  await sayso.start(campaign);
  await volunteer.begin(sayso.url);
  await volunteer.hasRecorded(2);
  await page.reload();
  await volunteer.hasRecorded(2);
  await volunteer.press("Resume");
  await volunteer.sees("Review your takes");

  // The first clip arrives but its answer does not, and the rest get nowhere.
  await page.evaluate(() => {
    const fetch = window.fetch;
    let uploads = 0;
    window.fetch = async (address, options) => {
      if (options.method !== "PUT") return fetch(address, options);
      if (uploads++ === 0) await fetch(address, options);
      throw new TypeError("Failed to fetch");
    };
    window.reconnect = () => Object.assign(window, { fetch });
  });
  await volunteer.send();
  await expect(page.getByText("The server cannot be reached")).toBeVisible();
  await expect.poll(() => sayso.status().clips).toBe(1);

  // The network returns, but by then the server has crashed.
  await sayso.stop();
  const refused = page.waitForEvent("requestfailed");
  await page.evaluate(() => void window.reconnect());
  await refused;
  await sayso.start(campaign);

  await volunteer.sees("Thank you", 40_000);
  expect(words(sayso)).toEqual(["down", "go", "no", "up"]);
  expect(sayso.audioFiles()).toHaveLength(4);
  for (const { word, file } of sayso.clips()) expectTakeOf(word, file);
});

test("a denied microphone says what to do, and the round is kept @everywhere", async ({
  playwright,
  browserName,
  channel,
  launchOptions,
  pulse,
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1, no: 1 });
  const firefoxUserPrefs = { "permissions.default.microphone": 2, "network.dns.disabled": true };
  const args = browserName === "chromium" ? [...launchOptions.args, "--use-fake-device-for-media-stream"] : [];
  const refusing = await playwright[browserName].launch({
    ...launchOptions,
    channel,
    env: pulse?.env,
    args,
    firefoxUserPrefs,
  });
  const other = await (await refusing.newContext({ permissions: undefined })).newPage();
  await other.goto(`${sayso.url}#/contribute`);
  await other.getByRole("button", { name: "I agree" }).click();
  await expect(other.getByRole("alert")).toContainText("allow the microphone");
  await expect(other.getByRole("button", { name: "Switch the microphone on" })).toBeEnabled();
  await refusing.close();

  await volunteer.recordOneAndPause(sayso.url);
  for (const [name, advice] of [
    ["NotAllowedError", "is blocked"],
    ["NotFoundError", "Plug one in"],
    ["NotReadableError", "Another app"],
  ]) {
    await page.evaluate((name) => {
      navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", name));
    }, name);
    await volunteer.press("Resume");
    await expect(page.getByRole("alert")).toContainText(advice);
  }
  await volunteer.press("Review");
  await volunteer.send();
  await expect.poll(() => sayso.status().clips).toBe(1);
});

test("new terms, a removed word and an expired session keep the speaker and the takes", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1, no: 1 });
  await volunteer.recordAll(sayso.url);
  await sayso.start({ yes: 1 }, "My clips may be published anywhere.");
  await volunteer.send();
  await expect(page.getByText("published anywhere")).toBeVisible();
  expect(sayso.status().clips).toBe(0);

  await page.route("**/api/clips/*", (route) => route.fulfill({ status: 503 }));
  await volunteer.press("I agree");
  await expect(page.getByText("The server cannot be reached")).toBeVisible();
  sayso.sql("UPDATE consents SET agreed_at = agreed_at - 31 * 24 * 3600");
  await page.unrouteAll();
  await volunteer.sees("Thank you");
  expect(words(sayso)).toEqual(["no", "yes"]);
  expect(sayso.status()).toMatchObject({ speakers: 1, consented: 1 });
  expect(sayso.run("consents").match(/\d\dZ,.*/g)).toEqual(
    ["published.", "anywhere."].map((ending) => expect.stringContaining(ending)),
  );
  expect(sayso.sql("SELECT DISTINCT consent FROM clips JOIN terms ON version = consent_version")).toEqual([
    ["My clips may be published anywhere."],
  ]);
});

test("one refused take does not hold up the rest, and is not retried", async ({ page, sayso, volunteer, requests }) => {
  await sayso.start({ yes: 1, no: 1 });
  await volunteer.recordAll(sayso.url);
  await page.route(/word=no/, (route) =>
    route.continue({ url: route.request().url().replace("word=no", "word=never") }),
  );
  await volunteer.send();
  await expect(page.getByText(`"never" is not one of this campaign's words`)).toBeVisible();
  expect(words(sayso)).toEqual(["yes"]);
  expect(requests.filter((request) => request.method() === "PUT")).toHaveLength(2);
});

test("storage that is full or refused says so, and the earlier takes are kept", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1, no: 1 });
  await volunteer.recordOneAndPause(sayso.url);
  // A browser may refuse a write at once, or as it commits.
  for (const isAtOnce of [true, false]) {
    await page.evaluate((isAtOnce) => {
      const put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = function (...given) {
        IDBObjectStore.prototype.put = put;
        if (isAtOnce) throw new DOMException("full", "QuotaExceededError");
        const request = put.apply(this, given);
        request.addEventListener("success", () => this.transaction.abort());
        return request;
      };
    }, isAtOnce);
    await volunteer.press("Resume");
    await expect(page.getByRole("alert")).toContainText(isAtOnce ? "could not store your takes" : "AbortError");
    await volunteer.hasRecorded(1);
  }
  await volunteer.press("Resume");
  await expect(page.getByText("2 takes are on this device")).toBeVisible();

  await page.getByRole("link", { name: "Sayso" }).click();
  await page.evaluate(() => {
    indexedDB.open = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  await page.getByRole("navigation").getByRole("link", { name: "Contribute" }).click();
  await expect(page.getByRole("alert")).toContainText("leave private browsing");
  await page.reload();
  await expect(page.getByText("2 takes are on this device")).toBeVisible();
});

test("a microphone is unplugged, and the round goes on with one at another rate", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1, no: 1 });
  await page.addInitScript(() => {
    window.AudioContext = new Proxy(AudioContext, { construct: (Real) => new Real({ sampleRate: window.rate }) });
  });
  await volunteer.begin(sayso.url);
  await volunteer.hasRecorded(1);
  await page.evaluate(() => {
    window.rate = 32_000;
    window.tracks.at(-1).dispatchEvent(new Event("ended"));
  });
  await expect(page.getByRole("alert")).toContainText("The microphone was disconnected");
  await volunteer.hasRecorded(1);
  await volunteer.press("Resume");
  await volunteer.send();
  await volunteer.sees("Thank you");
  expect(words(sayso)).toEqual(["no", "yes"]);
  expect(words(sayso)).toEqual(["no", "yes"]);
  for (const { word, file } of sayso.clips()) expectTakeOf(word, file);
});

test("only one tab records, and the next speaker starts afresh", async ({
  page,
  context,
  microphone,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 });
  await volunteer.recordAll(sayso.url);
  const second = await Volunteer.at(await context.newPage(), microphone);
  await second.page.goto(`${sayso.url}#/contribute`);
  await expect(second.page.getByRole("alert")).toContainText("another tab");
  await page.close();
  await second.press("Try again");
  await expect(second.page.getByText("1 take is on this device")).toBeVisible();

  await second.pressAndConfirm("Not you?");
  await second.press("I agree");
  await second.sees("Check your microphone");
  expect(sayso.status()).toMatchObject({ consented: 2, clips: 0 });
});

test("a browser that cannot record is told so before the terms", async ({ page, sayso, volunteer }) => {
  await sayso.start();
  await page.addInitScript(() => Object.defineProperty(navigator, "userAgent", { value: "Android Instagram" }));
  await page.goto(`${sayso.url}#/contribute`);
  await expect(page.getByText("inside another app")).toBeVisible();
  await expect(page.getByRole("link", { name: "Open in your browser" })).toHaveAttribute("href", /^intent:/);

  await page.addInitScript(() => delete window.AudioWorkletNode);
  await page.reload();
  await volunteer.sees("Recording does not work here");
  await expect(volunteer.button("Copy the link")).toBeVisible();

  await page.addInitScript(() => Object.defineProperty(window, "isSecureContext", { value: false }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("https://");
  await expect(volunteer.button("I agree")).toHaveCount(0);
});

test("a round resumes with no network", async ({ context, sayso, volunteer }) => {
  await sayso.start({ yes: 1, no: 1 });
  await volunteer.recordOneAndPause(sayso.url);
  await context.setOffline(true);
  await volunteer.press("Resume");
  await expect(volunteer.button("Send 2 clips")).toBeVisible();
});

test("an answer that is not our server's neither counts as sent nor gives a take up", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 });
  await volunteer.recordAll(sayso.url);
  const statuses = [408, 429, 200, 403];
  await page.route("**/api/clips/*", (route) =>
    statuses.length ? route.fulfill({ status: statuses.shift(), body: "<h1>Back soon</h1>" }) : route.continue(),
  );
  await volunteer.send();
  await expect(page.getByRole("alert")).toContainText("HTTP 403");
  await volunteer.send();
  await volunteer.sees("Thank you");
  expect(words(sayso)).toEqual(["yes"]);
});

test("a new corpus at the same address takes the takes, once Send is pressed again", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 1 });
  await volunteer.recordAll(sayso.url);
  sayso.data += "-second";
  await sayso.start({ yes: 1 });
  await volunteer.send();
  await expect(page.getByRole("alert")).toContainText("no longer knows you");
  await volunteer.send();
  await volunteer.sees("Thank you");
  expect(words(sayso)).toEqual(["yes"]);

  sayso.data += "-third";
  await sayso.start({ yes: 1 });
  await page.reload();
  await expect(volunteer.button("I agree")).toBeVisible();
});

test("takes that were withdrawn on another device are forgotten here, and never sent again", async ({
  page,
  sayso,
  volunteer,
}) => {
  await sayso.start({ yes: 2, no: 2 });
  await volunteer.begin(sayso.url);
  await volunteer.hasRecorded(1);
  await volunteer.press("Review");
  const receipt = await volunteer.send();
  await expect(page.getByText(/Sent: (\d) of \1/)).toBeVisible();
  sayso.run("withdraw", receipt);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("forgotten its takes");
  await volunteer.press("I agree");
  await volunteer.sees("Check your microphone");
  expect(sayso.status()).toMatchObject({ clips: 0, withdrawn: 1, consented: 1 });
});

test("stopping a send while takes are being read and stored leaves them whole", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 2, no: 1 });
  await volunteer.recordAll(sayso.url);
  await page.route("**/api/clips/*", (route) => route.fulfill({ status: 503 }));
  for (const wait of [0, 1, 2, 3, 5, 8, 13]) {
    await volunteer.press(/^Send 3 clips$/);
    await volunteer.button(/now$/).evaluate(async (send, wait) => {
      send.click();
      await new Promise((resolve) => setTimeout(resolve, wait));
      const stop = () => [...document.querySelectorAll("button")].find((it) => it.textContent === "Stop sending");
      while (!stop()) await new Promise((resolve) => setTimeout(resolve));
      stop().click();
    }, wait);
  }
  // An upload that had begun before the last Stop is still refused.
  await page.waitForTimeout(1000);
  await page.unrouteAll();
  await volunteer.send();
  await volunteer.sees("Thank you");
  expect(words(sayso)).toEqual(["no", "yes", "yes"]);
});
