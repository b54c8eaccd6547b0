/**
 * An untrained Llama model, for testing protocols and timing on a real server. Its layers hold low-amplitude noise,
 * so they cost real computation without affecting the output. Its output matrix maps each token to its successor, so the
 * last token of the prompt determines the whole reply.
 */
import {
  encodeArray,
  encodeBoolean,
  encodeFloat32,
  encodeGguf,
  encodeInt32,
  encodeString,
  encodeUint32,
  type Tensor,
} from "./gguf.ts";

/** Each of these is one token with the space before it. Other text costs a token for each character. */
export const WORDS = "the cat sat one two six red hen dug pit for its egg but saw few men who ran off".split(" ");

/** The tool call that the `tools` template produces. */
export const GENERATED_CALL = { name: "look_up", arguments: { word: "cat" } };

const END_TOKEN = "</s>";
const TOOL_CALL_TOKENS = ["<tool_call>", JSON.stringify(GENERATED_CALL), "</tool_call>"];
/** A token has only one successor, so a long reply needs a distinct token at each index. */
const PARAGRAPH_TOKENS = Array.from(
  { length: 150 },
  (_, index) => `▁${WORDS[index % WORDS.length]}${WORDS[Math.floor(index / WORDS.length)]}s`,
);
const SEQUENCES = [
  ["<|paragraph|>", ...PARAGRAPH_TOKENS, END_TOKEN],
  ["<|answer|>", "The", "▁cat", "▁sat", ".", END_TOKEN],
  ["<|ponder|>", "<think>", "hmm", "</think>", "The"],
  ["<|endless|>", "▁one", "▁two", "▁six", "▁one"],
  ["<|stuck|>", "▁red", "▁red"],
  ["<|call|>", ...TOOL_CALL_TOKENS, END_TOKEN],
];

const MESSAGES_TEMPLATE = "{{ range .Messages }}<|{{ .Role }}|>{{ .Content }}{{ end }}";

/** Ollama infers a model's capabilities from its template. */
export const TEMPLATES = {
  /** "The cat sat." */
  plain: `${MESSAGES_TEMPLATE}<|answer|>`,
  /** The same, after reasoning "hmm" if it is asked to think. */
  thinking:
    "{{ range .Messages }}<|{{ .Role }}|>{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}{{ end }}" +
    "{{ if .Think }}<|ponder|>{{ else }}<|answer|>{{ end }}",
  /** 150 tokens, as in the rewrite of a paragraph. */
  paragraph: `${MESSAGES_TEMPLATE}<|paragraph|>`,
  /** " one two six", repeated without end. */
  endless: `${MESSAGES_TEMPLATE}<|endless|>`,
  /** " red red red", until the server aborts the repetition. */
  stuck: `${MESSAGES_TEMPLATE}<|stuck|>`,
  /** Makes its one call when it is given tools, and answers once it has a result. */
  tools:
    '{{ .Tools }}{{ $last := "" }}{{ range .Messages }}{{ $last = .Role }}<|{{ .Role }}|>{{ .Content }}' +
    '{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name":"{{ .Function.Name }}","arguments":{{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}' +
    '{{ end }}{{ if and .Tools (ne $last "tool") }}<|call|>{{ else }}<|answer|>{{ end }}',
};

const TOKEN_TYPE = { normal: 1, unknown: 2, control: 3, userDefined: 4, byte: 6 };

function buildVocabulary(): Map<string, number> {
  const tokenTypes = new Map([
    ["<unk>", TOKEN_TYPE.unknown],
    ["<s>", TOKEN_TYPE.control],
    [END_TOKEN, TOKEN_TYPE.control],
  ]);
  for (let byte = 0; byte < 256; byte++)
    tokenTypes.set(`<0x${Buffer.of(byte).toString("hex").toUpperCase()}>`, TOKEN_TYPE.byte);
  for (let code = 0x21; code < 0x7f; code++) tokenTypes.set(String.fromCharCode(code), TOKEN_TYPE.normal);
  // The tokenizer builds a word by merging, so every prefix of it must be a token too.
  for (const word of WORDS)
    for (let end = 0; end <= word.length; end++) tokenTypes.set(`▁${word.slice(0, end)}`, TOKEN_TYPE.normal);
  for (const token of [...SEQUENCES.flat(), "<|system|>", "<|user|>", "<|assistant|>", "<|tool|>"]) {
    if (!tokenTypes.has(token))
      tokenTypes.set(token, token.startsWith("<") ? TOKEN_TYPE.userDefined : TOKEN_TYPE.normal);
  }
  return tokenTypes;
}

function buildWeights(tokens: readonly string[], width: number, layers: number): Tensor[] {
  let state = 1;
  const nextRandom = () => (state = (state * 48_271) % 2_147_483_647) / 2 ** 30 - 1;
  const createMatrix = (name: string, columns: number, rows: number, scale: number): Tensor => ({
    name: `${name}.weight`,
    shape: [columns, rows],
    values: new Float32Array(columns * rows).map(() => nextRandom() * scale),
  });
  const createNorm = (name: string): Tensor => ({
    name: `${name}.weight`,
    shape: [width],
    values: new Float32Array(width).fill(1),
  });

  // Random embeddings are nearly orthogonal, so an output row parallel to one is activated by that token only.
  const embedding = createMatrix("token_embd", width, tokens.length, 1);
  const output = createMatrix("output", width, tokens.length, 0);
  const getRow = ({ values }: Tensor, token: string) =>
    values.subarray(tokens.indexOf(token) * width).subarray(0, width);
  const transitions = SEQUENCES.flatMap((sequence) => sequence.slice(1).map((next, index) => [sequence[index], next]));
  for (const [token = "", next = ""] of transitions) {
    const [from, to] = [getRow(embedding, token), getRow(output, next)];
    to.set(to.map((value, axis) => value + 4 * (from[axis] ?? 0)));
  }

  const noiseScale = 0.005;
  const createLayer = (index: number) => [
    ...["attn_norm", "ffn_norm"].map((part) => createNorm(`blk.${index}.${part}`)),
    ...["q", "k", "v", "output"].map((part) => createMatrix(`blk.${index}.attn_${part}`, width, width, noiseScale)),
    ...["gate", "up"].map((part) => createMatrix(`blk.${index}.ffn_${part}`, width, 3 * width, noiseScale)),
    createMatrix(`blk.${index}.ffn_down`, 3 * width, width, noiseScale),
  ];
  return [
    embedding,
    createNorm("output_norm"),
    output,
    ...Array.from({ length: layers }, (_, index) => createLayer(index)).flat(),
  ];
}

export interface GeneratedModelSize {
  /** A multiple of 64. */
  readonly width?: number;
  readonly layers?: number;
  readonly context?: number;
}

/** Returns the model as a GGUF file. Larger sizes give the same replies, and take measurably long to read a prompt. */
export function generateModel({ width = 64, layers = 1, context = 65_536 }: GeneratedModelSize = {}): Buffer {
  const tokenTypes = buildVocabulary();
  const tokens = [...tokenTypes.keys()];
  const headWidth = 64;
  const metadata = {
    "general.architecture": encodeString("llama"),
    "general.file_type": encodeUint32(0),
    "llama.context_length": encodeUint32(context),
    "llama.embedding_length": encodeUint32(width),
    "llama.block_count": encodeUint32(layers),
    "llama.feed_forward_length": encodeUint32(3 * width),
    "llama.attention.head_count": encodeUint32(width / headWidth),
    "llama.attention.head_count_kv": encodeUint32(width / headWidth),
    "llama.attention.layer_norm_rms_epsilon": encodeFloat32(1e-5),
    "llama.rope.dimension_count": encodeUint32(headWidth),
    "llama.vocab_size": encodeUint32(tokens.length),
    "tokenizer.ggml.model": encodeString("llama"),
    "tokenizer.ggml.tokens": encodeArray(tokens.map(encodeString)),
    "tokenizer.ggml.scores": encodeArray(tokens.map((token) => encodeFloat32(token.length))),
    "tokenizer.ggml.token_type": encodeArray([...tokenTypes.values()].map(encodeInt32)),
    "tokenizer.ggml.unknown_token_id": encodeUint32(tokens.indexOf("<unk>")),
    "tokenizer.ggml.bos_token_id": encodeUint32(tokens.indexOf("<s>")),
    "tokenizer.ggml.eos_token_id": encodeUint32(tokens.indexOf(END_TOKEN)),
    "tokenizer.ggml.add_bos_token": encodeBoolean(true),
    "tokenizer.ggml.add_space_prefix": encodeBoolean(false),
  };
  return encodeGguf(metadata, buildWeights(tokens, width, layers));
}

/** Generates about `charCount` characters from `WORDS`, four per token. Texts with different seeds diverge in their first words. */
export function generateVocabularyText(charCount: number, seed = 1): string {
  let state = seed;
  const word = () => WORDS[(state = (state * 48_271) % 2_147_483_647) % WORDS.length];
  return Array.from({ length: Math.ceil(charCount / 4) }, () => ` ${word()}`).join("");
}
