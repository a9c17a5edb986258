// A worker that starts one engine. It posts after its first step, and then a step's time in microseconds.

const STEPS = 500;
const BATCHES = 6;

/** @param {number} length */
const noise = (length) => Float32Array.from({ length }, () => Math.random() / 10);
const model = fetch("recognizer/model.onnx").then(async (response) => new Uint8Array(await response.arrayBuffer()));
/** @param {string} name Beside this file only once `browser.js` has put it there. */
const load = (name) => import(`./${name}`);

/** @param {number} rate */
async function sayso(rate) {
  const { default: init, Spotter } = await load("recognizer/sayso_kws_wasm.js");
  await init();
  const [spotter, samples] = [new Spotter(await model, true), noise(rate / 25)];
  return () => void spotter.push(samples, rate);
}

async function peer() {
  const { env, InferenceSession, Tensor } = await load("ort.wasm.bundle.min.mjs");
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(await model, { freeDimensionOverrides: { frames: 4 } });
  /** @type {{name: string, shape: number[]}[]} */
  const states = session.inputMetadata.slice(1);
  /** @type {Record<string, unknown>} */
  const inputs = { features: new Tensor(noise(160), [1, 4, 40]) };
  for (const { name, shape } of states)
    inputs[name] = new Tensor(new Float32Array(shape.reduce((a, b) => a * b)), shape);
  const wanted = ["scores", ...states.map(({ name }) => `next_${name}`)];
  return async () => {
    const outputs = await session.run(inputs, wanted);
    for (const { name } of states) inputs[name] = outputs[`next_${name}`];
  };
}

self.onunhandledrejection = ({ reason }) => reportError(reason);

self.onmessage = async ({ data: engine }) => {
  const step = engine === "peer" ? await peer() : await sayso(engine === "sayso48" ? 48000 : 16000);
  await step();
  postMessage("started");
  let best = Infinity;
  for (let batch = 0; batch < BATCHES; batch++) {
    const start = performance.now();
    for (let count = 0; count < STEPS; count++) await step();
    best = Math.min(best, performance.now() - start);
  }
  postMessage((best / STEPS) * 1000);
};
