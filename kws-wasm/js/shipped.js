// Where the package's own files are. Each address is spelt out, which is how bundlers know to take the file along.
// For those that do not, `scripts/package.js` writes another such module, which holds the bytes.

/** @satisfies {Record<string, () => URL | Promise<Uint8Array>>} */
export const shipped = {
  // Vite would otherwise make a small script a data: address, which strict pages refuse.
  "worker.js": () => new URL("./worker.js?no-inline", import.meta.url),
  "worklet.js": () => new URL("./worklet.js?no-inline", import.meta.url),
  "layers.js": () => new URL("./layers.js?no-inline", import.meta.url),
  "layers_bg.wasm": () => new URL("./layers_bg.wasm", import.meta.url),
  "tract.js": () => new URL("./tract.js?no-inline", import.meta.url),
  "tract_bg.wasm": () => new URL("./tract_bg.wasm", import.meta.url),
  "model.onnx": () => new URL("./model.onnx", import.meta.url),
  "pronunciations.bin": () => new URL("./pronunciations.bin", import.meta.url),
};
