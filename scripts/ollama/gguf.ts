/** Encodes the subset of GGUF version 3 that the generated model and the converted one need. All numbers are little-endian. */

export interface Tensor {
  readonly name: string;
  /** The fastest-changing dimension first. */
  readonly shape: readonly number[];
  readonly values: Float32Array;
}

export interface TensorLayout extends Pick<Tensor, "name" | "shape"> {
  readonly type: keyof typeof TENSOR_TYPES;
}

interface GgufValue {
  readonly type: number;
  readonly bytes: Buffer;
}

const VERSION = 3;
const ALIGNMENT = 32;
const TENSOR_TYPES = { f32: 0, q8_0: 8 };
/** A Q8_0 block is a half-precision scale and this many signed bytes. */
const Q8_BLOCK_VALUES = 32;
const Q8_BLOCK_BYTES = 2 + Q8_BLOCK_VALUES;

const toBuffer = (array: ArrayBufferView) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const packUint32 = (value: number) => toBuffer(Uint32Array.of(value));
const packUint64 = (value: number) => toBuffer(BigUint64Array.of(BigInt(value)));
const packString = (value: string) => Buffer.concat([packUint64(Buffer.byteLength(value)), Buffer.from(value)]);
const alignLength = (length: number) => Math.ceil(length / ALIGNMENT) * ALIGNMENT;
const padToAlignment = (bytes: Buffer) => Buffer.concat([bytes], alignLength(bytes.length));

export const encodeUint32 = (value: number): GgufValue => ({ type: 4, bytes: packUint32(value) });
export const encodeInt32 = (value: number): GgufValue => ({ type: 5, bytes: toBuffer(Int32Array.of(value)) });
export const encodeFloat32 = (value: number): GgufValue => ({ type: 6, bytes: toBuffer(Float32Array.of(value)) });
export const encodeBoolean = (value: boolean): GgufValue => ({ type: 7, bytes: Buffer.of(Number(value)) });
export const encodeString = (value: string): GgufValue => ({ type: 8, bytes: packString(value) });
export const encodeArray = (items: readonly GgufValue[]): GgufValue => ({
  type: 9,
  bytes: Buffer.concat([packUint32(items[0]?.type ?? 0), packUint64(items.length), ...items.map(({ bytes }) => bytes)]),
});

function quantizeToQ8(values: Float32Array): Buffer {
  const bytes = Buffer.alloc((values.length / Q8_BLOCK_VALUES) * Q8_BLOCK_BYTES);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let start = 0, offset = 0; start < values.length; start += Q8_BLOCK_VALUES, offset += Q8_BLOCK_BYTES) {
    let maxMagnitude = 0;
    for (let index = start; index < start + Q8_BLOCK_VALUES; index++)
      maxMagnitude = Math.max(maxMagnitude, Math.abs(values[index] ?? 0));
    const scale = maxMagnitude / 127;
    const inverseScale = scale === 0 ? 0 : 1 / scale;
    view.setFloat16(offset, scale, true);
    for (let index = 0; index < Q8_BLOCK_VALUES; index++)
      bytes[offset + 2 + index] = Math.floor((values[start + index] ?? 0) * inverseScale + 128.5) - 128;
  }
  return bytes;
}

/** The bytes of one tensor, which follow the header and the earlier tensors. */
export const encodeTensorData = (type: TensorLayout["type"], values: Float32Array): Buffer =>
  padToAlignment(type === "f32" ? toBuffer(values) : quantizeToQ8(values));

export function encodeGgufHeader(
  metadata: Readonly<Record<string, GgufValue>>,
  layouts: readonly TensorLayout[],
): Buffer {
  const entries = Object.entries(metadata);
  const header = [Buffer.from("GGUF"), packUint32(VERSION), packUint64(layouts.length), packUint64(entries.length)];
  for (const [key, { type, bytes }] of entries) header.push(packString(key), packUint32(type), bytes);
  let offset = 0;
  for (const { name, shape, type } of layouts) {
    header.push(
      packString(name),
      packUint32(shape.length),
      ...shape.map(packUint64),
      packUint32(TENSOR_TYPES[type]),
      packUint64(offset),
    );
    const valueCount = shape.reduce((product, size) => product * size, 1);
    offset += alignLength(type === "f32" ? 4 * valueCount : (valueCount / Q8_BLOCK_VALUES) * Q8_BLOCK_BYTES);
  }
  return padToAlignment(Buffer.concat(header));
}

export const encodeGguf = (metadata: Readonly<Record<string, GgufValue>>, tensors: readonly Tensor[]): Buffer =>
  Buffer.concat([
    encodeGgufHeader(
      metadata,
      tensors.map((tensor) => ({ ...tensor, type: "f32" })),
    ),
    ...tensors.map(({ values }) => encodeTensorData("f32", values)),
  ]);
