// The body is mono 32-bit floats at 48 kHz.

import { Spotter } from "sayso";

export async function POST(request) {
  const samples = new Float32Array(await request.arrayBuffer());
  const spotter = await Spotter.create({ words: ["left", "right", "window"] });
  try {
    return Response.json([...spotter.push(samples, 48000), ...spotter.finish()]);
  } finally {
    spotter.free();
  }
}
