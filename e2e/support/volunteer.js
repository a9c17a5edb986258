import { expect } from "@playwright/test";
import { decode, HUM_SECONDS, hum, measureHum, pitchOf, RATE } from "./sounds.js";

/** Someone at the Contribute page, who answers each prompt as it appears. */
export class Volunteer {
  /** Every prompt that was shown, in order. */
  prompts = [];
  /** What they say to a prompt; nothing, if it gives `undefined`. */
  answer = (word) => hum(word);

  static async at(page, microphone) {
    const volunteer = Object.assign(new Volunteer(), { page });
    await page.exposeFunction("onPrompt", (word) => {
      volunteer.prompts.push(word);
      const sound = volunteer.answer(word);
      // A reload or the end of the test may cut them off.
      if (sound) microphone.say(sound).catch(() => {});
    });
    await page.addInitScript(() => {
      let shown = "";
      new MutationObserver(() => {
        const prompt = document.querySelector(".prompt")?.textContent ?? "";
        if (prompt && prompt !== shown) window.onPrompt(prompt);
        shown = prompt;
      }).observe(document, { childList: true, characterData: true, subtree: true });
    });
    return volunteer;
  }

  button(name) {
    return this.page.getByRole("button", { name });
  }

  press(name) {
    return this.button(name).click();
  }

  /** For what asks first. */
  async pressAndConfirm(name) {
    await this.press(name);
    await this.page.getByRole("dialog").getByRole("button", { name: "Go on" }).click();
  }

  sees(heading, timeout) {
    return expect(this.page.getByRole("heading", { level: 1, name: heading })).toBeAttached({ timeout });
  }

  hasRecorded(count) {
    return expect(this.page.locator(".progress")).toContainText(`${count} of`);
  }

  async begin(url) {
    await this.page.goto(`${url}#/contribute`);
    await this.press("I agree");
    await this.press("Start recording");
  }

  async recordOneAndPause(url) {
    await this.begin(url);
    await this.hasRecorded(1);
    await this.press("Pause");
  }

  async recordAll(url) {
    await this.begin(url);
    await this.sees("Review your takes", 60_000);
  }

  /** Gives the receipt that was shown first. */
  async send() {
    await this.press(/^Send \d+ clips?$/);
    await this.sees("Keep this receipt");
    const receipt = await this.page.locator(".receipt .code").textContent();
    await this.press(/^Send .* now$/);
    return receipt;
  }
}

/** The file is real Ogg Opus, lasts exactly 1.5 s, and holds that word's whole hum at its true pitch. */
export function expectTakeOf(word, file) {
  const samples = decode(file);
  const { pitch, seconds } = measureHum(samples);
  expect(samples.length, `the length of "${word}"`).toBe(1.5 * RATE);
  expect(Math.abs(pitch / pitchOf(word) - 1), `the pitch of "${word}"`).toBeLessThan(0.01);
  expect(Math.abs(seconds - HUM_SECONDS), `the sound of "${word}"`).toBeLessThan(0.1);
}
