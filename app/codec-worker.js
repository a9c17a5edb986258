// Loads `src/bin/codec.rs`, and answers each request on the port that comes with it.

import init, { answer } from "./codec.js";

const loading = init();

self.onmessage = async ({ data, ports: [reply] }) => {
  try {
    await loading;
    reply?.postMessage({ Ok: answer(data) });
  } catch (error) {
    reply?.postMessage({ Err: error instanceof Error ? error.message : String(error) });
  }
};
