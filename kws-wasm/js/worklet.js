// Copies the microphone to a port, in blocks. The first message that the node gets is that port.

/** About 21 ms: short enough to feel instant, and few enough messages. */
const BLOCK = 1024;
const RENDER_QUANTUM = 128;

class Capture extends AudioWorkletProcessor {
  /** @type {MessagePort | undefined} */
  #destination;
  #block = new Float32Array(BLOCK);
  #filled = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }) => {
      this.#destination = data;
    };
  }

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    if (!this.#destination) return true;
    // With nothing connected there is no channel; the block then keeps its zeros, and time goes on.
    this.#block.set(inputs[0]?.[0] ?? [], this.#filled);
    this.#filled += RENDER_QUANTUM;
    if (this.#filled === BLOCK) {
      this.#destination.postMessage(this.#block, [this.#block.buffer]);
      this.#block = new Float32Array(BLOCK);
      this.#filled = 0;
    }
    return true;
  }
}

registerProcessor("sayso-capture", Capture);
