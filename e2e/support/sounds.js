import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./servers.js";

export const RATE = 48_000;

/** Any audio file as mono samples, by a decoder that is not ours. */
export function decode(file) {
  const options = ["-v", "error", "-i", file, "-ac", "1", "-ar", `${RATE}`, "-f", "f32le", "-"];
  const raw = execFileSync("ffmpeg", options, { maxBuffer: Infinity });
  return new Float32Array(new Uint8Array(raw).buffer);
}

export const spoken = (word) => decode(join(ROOT, "fixtures", `${word}.wav`));

/** Writes `folder/word/*.wav`: the fixture at five paces. */
export function takesOf(word, folder) {
  mkdirSync(join(folder, word), { recursive: true });
  for (const pace of [0.85, 0.93, 1, 1.08, 1.15]) {
    const [from, to] = [join(ROOT, "fixtures", `${word}.wav`), join(folder, word, `${pace}.wav`)];
    execFileSync("ffmpeg", ["-v", "error", "-i", from, "-af", `atempo=${pace}`, to]);
  }
  return folder;
}

/** Vorbis with a wrong byte in its setup header, which trips an assertion in Symphonia. */
export function damagedVorbis() {
  const encoding = ["-bitexact", "-f", "webm", "-c:a", "libvorbis", "-"];
  const file = execFileSync("ffmpeg", ["-v", "error", "-i", join(ROOT, "fixtures/left.wav"), ...encoding]);
  file[file.indexOf("\x05vorbis") + 3123] = 0;
  return file;
}

export const silence = (seconds) => new Float32Array(seconds * RATE);

export const joined = (...sounds) => Float32Array.from(sounds.flatMap((sound) => [...sound]));

/** Each fixture on its own, with pauses. */
export const saying = (...words) => joined(...words.flatMap((word) => [silence(0.6), spoken(word)]), silence(0.6));

/** Three seconds in which plates are put down: each a click that rings at a few high pitches. */
export function clatter() {
  const ring = (time, pitch) => (time < 0 ? 0 : Math.exp(-25 * time) * Math.sin(2 * Math.PI * pitch * time));
  const plate = (time, size) => [2300, 3700, 5200].reduce((sum, pitch) => sum + 0.15 * ring(time, pitch / size), 0);
  let seed = 1;
  const hiss = () => {
    seed = (seed * 48271) % 2147483647;
    return 0.004 * (seed / 2147483647 - 0.5);
  };
  return Float32Array.from({ length: 3 * RATE }, (_, index) =>
    [0.5, 0.62, 0.8].reduce((sum, start) => sum + plate(index / RATE - start, start + 0.4), hiss()),
  );
}

export const HUM_SECONDS = 0.5;

/** Each word stands for a pitch of its own, so that a clip shows which prompt it answered. */
export function pitchOf(word) {
  return 200 + ([...word].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 997, 7) % 997);
}

export function hum(word, level = 0.3) {
  const length = HUM_SECONDS * RATE;
  const fade = (index) => Math.min(index / 500, (length - index) / 500, 1);
  return Float32Array.from(
    { length },
    (_, index) => level * fade(index) * Math.sin((2 * Math.PI * pitchOf(word) * index) / RATE),
  );
}

/** The pitch and the length of the one hum in a clip. */
export function measureHum(samples) {
  const isLoud = (sample) => Math.abs(sample) > 0.1;
  const body = samples.subarray(samples.findIndex(isLoud), samples.findLastIndex(isLoud));
  const rises = [...body.keys()].filter((index) => body[index] < 0 && body[index + 1] >= 0);
  // The median of ten periods at a time, so that one glitch in the sound server does not count.
  const spans = rises
    .slice(10)
    .map((rise, index) => rise - rises[index])
    .sort((a, b) => a - b);
  return { pitch: (10 * RATE) / spans[spans.length >> 1], seconds: body.length / RATE };
}
