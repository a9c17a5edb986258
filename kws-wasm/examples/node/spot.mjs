// ffmpeg -i recording.mp3 -ac 1 -ar 16000 -f f32le - | node spot.mjs [taught-words.json]

import { buffer } from "node:stream/consumers";
import { Spotter } from "sayso";

const spotter = await Spotter.create({ taught: process.argv[2] });
const samples = new Float32Array(new Uint8Array(await buffer(process.stdin)).buffer);
for (const { word, timeMs } of [...spotter.push(samples, 16000), ...spotter.finish()]) console.log(`${word} ${timeMs}`);
