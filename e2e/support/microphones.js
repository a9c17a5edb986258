// Two ways to speak into a page's microphone. Both give `say(samples)`, which ends with the sound.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { RATE } from "./sounds.js";

/** A PulseAudio server of our own, whose default source the browser takes for a real microphone. */
export async function startSoundServer() {
  const folder = mkdtempSync(join(tmpdir(), "sayso-pulse-"));
  const socket = join(folder, "socket");
  const env = { ...process.env, PULSE_SERVER: `unix:${socket}`, PULSE_RUNTIME_PATH: folder, PULSE_STATE_PATH: folder };
  const modules = [
    // With rewinds, an idle sink runs two seconds ahead, and takes them back when something plays.
    "module-null-sink sink_name=out rate=48000 norewinds=1",
    "module-null-sink sink_name=feed rate=48000 channels=1 format=float32le norewinds=1",
    "module-remap-source master=feed.monitor source_name=mic source_properties=device.description=Studio",
    `module-native-protocol-unix socket=${socket} auth-anonymous=1`,
  ];
  const options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--disable-shm=yes"];
  const server = spawn("pulseaudio", [...options, ...modules.flatMap((module) => ["-L", module])], {
    env,
    stdio: "ignore",
  });
  while (!existsSync(socket)) await setTimeout(20);
  execFileSync("pactl", ["set-default-sink", "out"], { env });
  execFileSync("pactl", ["set-default-source", "mic"], { env });
  return {
    env,
    async say(samples) {
      const format = ["--raw", "--format=float32le", `--rate=${RATE}`, "--channels=1", "--latency-msec=200"];
      const player = spawn("paplay", ["-d", "feed", ...format], { env, stdio: ["pipe", "ignore", "ignore"] });
      player.stdin.on("error", () => {}).end(Buffer.from(samples.buffer));
      await once(player, "exit");
    },
    async stop() {
      server.kill();
      await once(server, "exit");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Hands the page a stream of ours in place of a device. */
export async function injectMicrophone(page) {
  await page.addInitScript((rate) => {
    let context;
    let destination;
    if (!navigator.mediaDevices) return;
    navigator.mediaDevices.getUserMedia = async () => {
      context ??= new AudioContext();
      destination = context.createMediaStreamDestination();
      // An idle stream delivers no audio at all, unlike a quiet room.
      const room = new ConstantSourceNode(context, { offset: 0 });
      room.connect(destination);
      room.start();
      return destination.stream;
    };
    window.say = (base64) => {
      const samples = new Float32Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
      const buffer = context.createBuffer(1, samples.length, rate);
      buffer.copyToChannel(samples, 0);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(destination);
      source.start();
      return new Promise((ended) => source.addEventListener("ended", () => ended()));
    };
  }, RATE);
  return {
    say: (samples) => page.evaluate((base64) => window.say(base64), Buffer.from(samples.buffer).toString("base64")),
  };
}

/** Lets `isMicrophoneOn` see the tracks that the page was given. */
export function watchMicrophone(page) {
  return page.addInitScript(() => {
    window.tracks = [];
    const getUserMedia = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
    if (!getUserMedia) return;
    navigator.mediaDevices.getUserMedia = async (constraints) => {
      const stream = await getUserMedia(constraints);
      window.tracks.push(...stream.getTracks());
      return stream;
    };
  });
}

export const isMicrophoneOn = (page) => page.evaluate(() => window.tracks.some((track) => track.readyState === "live"));
