// Copies the microphone to a port, in blocks. Each message that the node gets is the next such port, or none.

/** About 21 ms: short enough to feel instant, and few enough messages. */
const BLOCK = 1024;
const RENDER_QUANTUM = 128;
/** What is left of a channel's energy after each quantum: it remembers about a second. */
const DECAY = 0.997;
/** Another channel is taken once it is this much (6 dB) stronger. */
const STRONGER = 4;

class Capture extends AudioWorkletProcessor {
  /** @type {MessagePort | undefined} */
  #destination;
  #block = new Float32Array(BLOCK);
  #filled = 0;
  /** @type {number[]} */
  #energies = [];
  #channel = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }) => {
      this.#destination = data;
      this.#block.fill(0);
      this.#filled = 0;
    };
  }

  /** @param {Float32Array[][]} inputs */
  process([channels = []]) {
    if (!this.#destination) return true;
    // With nothing connected there is no channel; the block then keeps its zeros, and time goes on.
    this.#block.set(this.#strongest(channels) ?? [], this.#filled);
    this.#filled += RENDER_QUANTUM;
    if (this.#filled === BLOCK) {
      this.#destination.postMessage(this.#block, [this.#block.buffer]);
      this.#block = new Float32Array(BLOCK);
      this.#filled = 0;
    }
    return true;
  }

  /**
   * A mean would halve a microphone that is on one channel, and so hide its clipping, and cancel an inverted pair.
   * @param {Float32Array[]} channels
   */
  #strongest(channels) {
    if (channels.length < 2) return channels[0];
    channels.forEach((samples, channel) => {
      let energy = (this.#energies[channel] ?? 0) * DECAY;
      for (const sample of samples) energy += sample * sample;
      this.#energies[channel] = energy;
    });
    const most = Math.max(...this.#energies);
    if (most > STRONGER * (this.#energies[this.#channel] ?? 0)) this.#channel = this.#energies.indexOf(most);
    return channels[this.#channel] ?? channels[0];
  }
}

registerProcessor("sayso-capture", Capture);
