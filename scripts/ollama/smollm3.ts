/** Converts SmolLM3's safetensors to GGUF with 8-bit weights. Ollama runs the architecture, but cannot import it. */
import { open, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as gguf from "./gguf.ts";

const WEIGHT_FILES = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"];

export const SMOLLM3_FILES = ["config.json", "tokenizer.json", ...WEIGHT_FILES];

/** ChatML with reasoning off, which needs `/no_think` in the system turn and an empty block in each assistant turn. */
export const SMOLLM3_TEMPLATE = `<|im_start|>system
## Metadata

Knowledge Cutoff Date: June 2025
Reasoning Mode: /no_think

## Custom Instructions

{{ .System }}

<|im_end|>
{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ if eq .Role "assistant" }}<think>

</think>
{{ end }}{{ .Content }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
<think>

</think>
`;

/** GGUF's name for each module of the checkpoint. */
const MODULE_NAMES: Readonly<Record<string, string>> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4 };
const FILE_TYPE_Q8_0 = 7;

type ModelConfig = Record<
  | `num_${"hidden_layers" | "attention_heads" | "key_value_heads"}`
  | `${"hidden" | "intermediate" | "vocab"}_size`
  | `${"bos" | "eos"}_token_id`
  | "max_position_embeddings"
  | "rope_theta"
  | "rms_norm_eps",
  number
>;

interface TokenizerFile {
  readonly model: { readonly vocab: Record<string, number>; readonly merges: readonly (string | string[])[] };
  readonly added_tokens: readonly { readonly id: number; readonly content: string; readonly special: boolean }[];
}

interface StoredTensor extends gguf.TensorLayout {
  readonly path: string;
  readonly start: number;
  readonly byteCount: number;
}

const readJson = async <T>(path: string) => JSON.parse(await readFile(path, "utf8")) as T;

async function readBytes(path: string, start: number, byteCount: number): Promise<Buffer> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(byteCount), 0, byteCount, start);
  if (bytesRead < byteCount)
    throw new Error(`"${path}" ends before byte ${start + byteCount}. Delete it and try again.`);
  return buffer;
}

/** A safetensors file has the length of its JSON header in 8 bytes, then the header, then the data. */
async function listTensors(path: string): Promise<StoredTensor[]> {
  const headerLength = Number((await readBytes(path, 0, 8)).readBigUInt64LE());
  const entries = JSON.parse(String(await readBytes(path, 8, headerLength))) as Record<
    string,
    { dtype: string; shape: number[]; data_offsets: [number, number] }
  >;
  delete entries.__metadata__;
  return Object.entries(entries).map(
    ([
      key,
      {
        dtype,
        shape,
        data_offsets: [from, to],
      },
    ]) => {
      const moduleName = MODULE_NAMES[key.split(".").at(-2) ?? ""];
      if (!moduleName || dtype !== "BF16") throw new Error(`Unexpected tensor "${key}" of type ${dtype} in "${path}".`);
      const layer = /\.layers\.(\d+)\./.exec(key)?.[1];
      const name = `${layer ? `blk.${layer}.` : ""}${moduleName}.weight`;
      const type = shape.length > 1 ? "q8_0" : "f32";
      return { name, shape: shape.toReversed(), type, path, start: 8 + headerLength + from, byteCount: to - from };
    },
  );
}

/** The checkpoint rotates the two halves of a query or key head, and GGUF adjacent rows, so those rows are interleaved. */
async function readValues(
  { name, shape, path, start, byteCount }: StoredTensor,
  headSize: number,
): Promise<Float32Array> {
  const source = new Uint16Array((await readBytes(path, start, byteCount)).buffer);
  const bits = new Uint32Array(source.length);
  const [width = 1, rowCount = 1] = shape;
  const isRotated = /attn_[qk]\./.test(name);
  for (let row = 0; row < rowCount; row++) {
    const rowInHead = row % headSize;
    const sourceRow = isRotated ? row - rowInHead + (rowInHead >> 1) + (rowInHead % 2) * (headSize / 2) : row;
    // A bfloat16 is the upper half of a float32.
    for (let column = 0; column < width; column++)
      bits[row * width + column] = (source[sourceRow * width + column] ?? 0) << 16;
  }
  return new Float32Array(bits.buffer);
}

function createMetadata(config: ModelConfig, { model, added_tokens }: TokenizerFile, headSize: number) {
  const tokens = Array.from({ length: config.vocab_size }, () => ({ text: "", type: TOKEN_TYPES.normal }));
  for (const [text, id] of Object.entries(model.vocab)) tokens[id] = { text, type: TOKEN_TYPES.normal };
  for (const { id, content, special } of added_tokens)
    tokens[id] = { text: content, type: special ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined };
  return {
    "general.architecture": gguf.encodeString("smollm3"),
    "general.file_type": gguf.encodeUint32(FILE_TYPE_Q8_0),
    "smollm3.block_count": gguf.encodeUint32(config.num_hidden_layers),
    "smollm3.context_length": gguf.encodeUint32(config.max_position_embeddings),
    "smollm3.embedding_length": gguf.encodeUint32(config.hidden_size),
    "smollm3.feed_forward_length": gguf.encodeUint32(config.intermediate_size),
    "smollm3.attention.head_count": gguf.encodeUint32(config.num_attention_heads),
    "smollm3.attention.head_count_kv": gguf.encodeUint32(config.num_key_value_heads),
    "smollm3.attention.layer_norm_rms_epsilon": gguf.encodeFloat32(config.rms_norm_eps),
    "smollm3.rope.freq_base": gguf.encodeFloat32(config.rope_theta),
    "smollm3.rope.dimension_count": gguf.encodeUint32(headSize),
    "smollm3.vocab_size": gguf.encodeUint32(config.vocab_size),
    "tokenizer.ggml.model": gguf.encodeString("gpt2"),
    "tokenizer.ggml.pre": gguf.encodeString("smaug-bpe"),
    "tokenizer.ggml.tokens": gguf.encodeArray(tokens.map(({ text }) => gguf.encodeString(text))),
    "tokenizer.ggml.token_type": gguf.encodeArray(tokens.map(({ type }) => gguf.encodeInt32(type))),
    "tokenizer.ggml.merges": gguf.encodeArray(model.merges.map((pair) => gguf.encodeString([pair].flat().join(" ")))),
    "tokenizer.ggml.bos_token_id": gguf.encodeUint32(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": gguf.encodeUint32(config.eos_token_id),
    "tokenizer.ggml.add_bos_token": gguf.encodeBoolean(false),
  };
}

/** Writes `model.gguf` beside the `SMOLLM3_FILES` in `directory`, one tensor at a time, and returns its path. */
export async function convertSmolLm3(directory: string): Promise<string> {
  const config = await readJson<ModelConfig>(join(directory, "config.json"));
  const tokenizer = await readJson<TokenizerFile>(join(directory, "tokenizer.json"));
  const headSize = config.hidden_size / config.num_attention_heads;
  const tensors = (await Promise.all(WEIGHT_FILES.map((name) => listTensors(join(directory, name))))).flat();
  async function* encodeFile() {
    yield gguf.encodeGgufHeader(createMetadata(config, tokenizer, headSize), tensors);
    for (const tensor of tensors) yield gguf.encodeTensorData(tensor.type, await readValues(tensor, headSize));
  }
  const outputPath = join(directory, "model.gguf");
  await writeFile(outputPath, encodeFile());
  return outputPath;
}
