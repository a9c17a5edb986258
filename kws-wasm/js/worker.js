// Runs the recognizer off the main thread. A request is `{name: arguments}`, and is answered on the
// port that comes with it, with `{Ok: result}` or `{Err: message}`.

import init, { Spotter } from "./sayso_kws_wasm.js";

const STEP_MS = 40;
/** Browsers blur their clocks, so a step's time is only known as an average. */
const AUDIO_MS_PER_TIMING = 2000;

async function fetchModel() {
  const response = await fetch(new URL("model.onnx", import.meta.url));
  if (!response.ok) throw new Error(`the model could not be fetched (HTTP ${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

const loading = Promise.all([fetchModel(), init()]).then(([onnx]) => handlersFor(onnx));

/** @param {Uint8Array} onnx */
function handlersFor(onnx) {
  const live = new Spotter(onnx, true);
  /** @type {Spotter | undefined} */
  let forFiles;
  /** @type {MessagePort | undefined} */
  let microphone;
  let isMuted = false;

  return {
    load: () => ({ words: live.words, threshold: live.threshold }),

    /** @param {{threshold: number, muted: boolean}} settings */
    tune({ threshold, muted }) {
      live.threshold = threshold;
      isMuted = muted;
    },

    /** @param {{audio: MessagePort, events: MessagePort, sampleRate: number}} stream */
    listen({ audio, events, sampleRate }) {
      microphone?.close();
      microphone = audio;
      // Nothing from an earlier stream may fire in this one.
      live.finish();
      let [busyMs, audioMs] = [0, 0];
      audio.onmessage = (/** @type {MessageEvent<Float32Array>} */ { data: samples }) => {
        const start = performance.now();
        const detections = live.push(isMuted ? samples.fill(0) : samples, sampleRate);
        busyMs += performance.now() - start;
        audioMs += (samples.length / sampleRate) * 1000;
        const stepMs = audioMs >= AUDIO_MS_PER_TIMING ? (busyMs / audioMs) * STEP_MS : undefined;
        if (stepMs !== undefined) [busyMs, audioMs] = [0, 0];
        events.postMessage({ frames: live.frames(), detections, stepMs });
      };
    },

    /** @param {{samples: Float32Array}} recording At 16 kHz. */
    spot({ samples }) {
      forFiles ??= new Spotter(onnx, false);
      forFiles.threshold = live.threshold;
      const rate = 16000;
      const detections = [];
      // A second at a time, since WebAssembly memory never shrinks.
      for (let start = 0; start < samples.length; start += rate) {
        detections.push(...forFiles.push(samples.subarray(start, start + rate), rate));
      }
      return [...detections, ...forFiles.finish()];
    },
  };
}

self.onmessage = async ({ data, ports: [reply] }) => {
  try {
    /** @type {Record<string, (request: any) => unknown>} */
    const handlers = await loading;
    for (const [name, request] of Object.entries(data)) reply?.postMessage({ Ok: handlers[name]?.(request) });
  } catch (error) {
    reply?.postMessage({ Err: error instanceof Error ? error.message : String(error) });
  }
};
