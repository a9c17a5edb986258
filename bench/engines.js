// A worker that starts one engine. It posts after its first step, and then a step's time in microseconds.

/** A minute of speech. */
const STEPS = 1500;
const BATCHES = 3;

/** @param {string} name Beside this file only once `browser.js` has put it there. */
const load = (name) => import(`./${name}`);
/** @param {string} name */
const bytesOf = async (name) => (await fetch(name)).arrayBuffer();

/** @param {{rate: number, taught?: string, words?: string[]}} job */
async function sayso({ rate, taught, words }) {
  const spotter = await (await load("index.js")).Spotter.create({ taught });
  if (words) await spotter.setWords([...spotter.words, ...words]);
  postMessage("started");
  const length = rate / 25;
  const samples = new Float32Array(await bytesOf(`speech-${rate}.f32`));
  let start = 0;
  return () => {
    spotter.push(samples.subarray(start, start + length), rate);
    start = (start + length) % samples.length;
  };
}

async function peer() {
  const [runtime, model] = await Promise.all([load("ort.wasm.bundle.min.mjs"), bytesOf("model.onnx")]);
  const { env, InferenceSession, Tensor } = runtime;
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(model, { freeDimensionOverrides: { frames: 4 } });
  /** @type {{name: string, shape: number[]}[]} */
  const states = session.inputMetadata.slice(1);
  /** @type {Record<string, unknown>} */
  const inputs = { features: new Tensor(Float32Array.from({ length: 160 }, Math.random), [1, 4, 40]) };
  for (const { name, shape } of states)
    inputs[name] = new Tensor(new Float32Array(shape.reduce((a, b) => a * b)), shape);
  const wanted = ["scores", ...states.map(({ name }) => `next_${name}`)];
  const step = async () => {
    const outputs = await session.run(inputs, wanted);
    for (const { name } of states) inputs[name] = outputs[`next_${name}`];
  };
  await step();
  postMessage("started");
  return step;
}

self.onunhandledrejection = ({ reason }) => reportError(reason);

self.onmessage = async ({ data: job }) => {
  const step = job === "peer" ? await peer() : await sayso(job);
  let best = Infinity;
  for (let batch = 0; batch < BATCHES; batch++) {
    const start = performance.now();
    for (let count = 0; count < STEPS; count++) await step();
    best = Math.min(best, performance.now() - start);
  }
  postMessage((best / STEPS) * 1000);
};
