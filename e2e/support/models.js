import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./servers.js";

/** Writes the shipped model to `file`, with some of its bytes replaced by as many others. */
export function changedModel(file, from, to) {
  writeFileSync(file, readFileSync(join(ROOT, "assets/model.onnx"), "latin1").replace(from, to), "latin1");
  return file;
}

/** It squeezes an axis that does not exist, which trips an assertion in tract. */
export const damagedModel = (file) => changedModel(file, "J\x08\x03\0\0\0\0\0\0\0", "J\x08\x37\0\0\0\0\0\0\0");

/** A sound graph with Sayso's metadata, but not of the shape that the small engine runs. */
export const unusualModel = (file) =>
  changedModel(file, new RegExp(`${String.fromCharCode(7)}Softmax`, "g"), "\x07Hardmax");

const varint = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...varint(number >> 7)]);

/** One field of a protocol buffer: a whole number, or else text, bytes or other fields. */
function field(tag, ...parts) {
  if (typeof parts[0] === "number") return Buffer.from([...varint(tag << 3), ...varint(parts[0])]);
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([...varint((tag << 3) | 2), ...varint(body.length)]), body]);
}

/** A classifier of one-second waveforms, with no metadata. Its second logit grows with the loudness. */
export function windowModel(file) {
  const FLOAT = 1;
  const node = (operator, inputs, output) =>
    field(1, ...inputs.map((name) => field(1, name)), field(2, output), field(4, operator));
  const constant = (name, shape, values) =>
    field(5, ...shape.map((size) => field(1, size)), field(2, FLOAT), field(8, name), field(9, values.buffer));
  const tensor = (tag, name, shape) => {
    const axes = shape.map((size) => field(1, field(1, size)));
    return field(tag, field(1, name), field(2, field(1, field(1, FLOAT), field(2, ...axes))));
  };
  const weights = Float32Array.from({ length: 2 * 16_000 }, (_, index) => (index % 2) * 0.1);
  const graph = [
    node("Abs", ["waveform"], "sizes"),
    node("MatMul", ["sizes", "weights"], "sums"),
    node("Add", ["sums", "bias"], "logits"),
    constant("weights", [16_000, 2], weights),
    constant("bias", [2], Float32Array.of(4, 0)),
    tensor(11, "waveform", [1, 16_000]),
    tensor(12, "logits", [1, 2]),
  ];
  writeFileSync(file, Buffer.concat([field(1, 8), field(7, ...graph), field(8, field(2, 17))]));
  return file;
}
