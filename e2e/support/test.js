import { test as base, expect } from "@playwright/test";
import { onPath } from "./browsers.js";
import { injectMicrophone, startSoundServer, watchMicrophone } from "./microphones.js";
import { Sayso, staticHost } from "./servers.js";
import { Volunteer } from "./volunteer.js";

export { expect };

export const test = base.extend({
  soundServer: [Boolean(onPath("pulseaudio")), { option: true, scope: "worker" }],

  pulse: [
    async ({ soundServer }, use) => {
      const pulse = soundServer ? await startSoundServer() : undefined;
      await use(pulse);
      await pulse?.stop();
    },
    { scope: "worker" },
  ],

  browser: [
    async ({ playwright, browserName, channel, launchOptions, pulse }, use) => {
      const browser = await playwright[browserName].launch({ ...launchOptions, channel, env: pulse?.env });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],

  /** Every request that the page makes. An uncaught error in it, or a breach of its policy, fails the test. */
  requests: [
    async ({ page }, use) => {
      const [requests, errors] = [[], []];
      page.context().on("request", (request) => requests.push(request));
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && errors.push(line.text()));
      await use(requests);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],

  microphone: async ({ page, pulse }, use) => {
    const microphone = pulse ?? (await injectMicrophone(page));
    await watchMicrophone(page);
    await use(microphone);
  },

  volunteer: async ({ page, microphone }, use) => use(await Volunteer.at(page, microphone)),

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  sayso: async ({}, use, testInfo) => {
    const sayso = new Sayso(testInfo.outputPath("server"));
    await use(sayso);
    await sayso.stop();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  host: async ({}, use) => {
    const host = await staticHost();
    await use(host);
    host.close();
  },
});
