// What the capture does for Contribute, with devices and interruptions that the sound server cannot make.

import { injectMicrophone, isMicrophoneOn } from "./support/microphones.js";
import { hum } from "./support/sounds.js";
import { expect, test } from "./support/test.js";

test("a muted track or a suspended context pauses the round, and says why", async ({ page, sayso, volunteer }) => {
  await sayso.start({ yes: 1, no: 1, up: 1 });
  await page.addInitScript(() => {
    const { createMediaStreamSource } = AudioContext.prototype;
    AudioContext.prototype.createMediaStreamSource = function (stream) {
      window.context = this;
      return createMediaStreamSource.call(this, stream);
    };
  });
  volunteer.answer = () => undefined;
  await volunteer.begin(sayso.url);
  const interruptions = [
    [() => window.tracks.at(-1).dispatchEvent(new Event("mute")), "The microphone is muted"],
    [() => void window.context.suspend(), "The sound was interrupted"],
  ];
  for (const [interrupt, why] of interruptions) {
    await expect(page.locator(".prompt")).not.toBeEmpty();
    await page.evaluate(interrupt);
    await expect(page.getByRole("alert")).toContainText(why);
    await expect.poll(() => isMicrophoneOn(page)).toBe(false);
    await volunteer.press("Resume");
  }
});

test("a microphone on one channel of a stereo input can be too loud", async ({ page, sayso }) => {
  await sayso.start();
  const microphone = await injectMicrophone(page);
  await page.addInitScript(() => {
    const { connect } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.connect = function (destination) {
      return connect.call(this, new ChannelMergerNode(this.context, { numberOfInputs: 2 }), 0, 1).connect(destination);
    };
  });
  await page.goto(`${sayso.url}#/contribute`);
  await page.getByRole("button", { name: "I agree" }).click();
  await expect(page.getByText("Say something")).toBeVisible();
  const clipped = hum("yes", 3).map((sample) => Math.max(-1, Math.min(1, sample)));
  await Promise.all([expect(page.getByText("That is very loud")).toBeVisible(), microphone.say(clipped)]);
});
