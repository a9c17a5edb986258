import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { decode, measureHum, pitchOf } from "./sounds.js";

/** Someone at the review page, who knows a clip only by the sound that the page plays. */
export class Reviewer {
  #heard = 0;

  static async at(page, link, folder) {
    await page.addInitScript(() => {
      window.played = [];
      const addressOf = URL.createObjectURL;
      URL.createObjectURL = (blob) => window.played.push(blob) && addressOf(blob);
    });
    await page.goto(link);
    await expect(page.getByRole("button", { name: "Start reviewing" })).toBeFocused();
    await page.keyboard.press("Enter");
    return Object.assign(new Reviewer(), { page, folder });
  }

  /** Waits for the next sound, and gives the one of `words` that it is the hum of. */
  async hears(words) {
    await this.page.waitForFunction((heard) => window.played.length > heard, this.#heard);
    const bytes = await this.page.evaluate(async (heard) => [...(await window.played[heard].bytes())], this.#heard++);
    writeFileSync(join(this.folder, "played.wav"), Buffer.from(bytes));
    const { pitch } = measureHum(decode(join(this.folder, "played.wav")));
    return words.find((word) => Math.abs(pitch / pitchOf(word) - 1) < 0.01);
  }

  async types(text) {
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }
}
