import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { CACHE_DIRECTORY, findOllama } from "./install.ts";
import { serveOllama, type PrivateOllama } from "./serve.ts";
import { convertSmolLm3, SMOLLM3_FILES, SMOLLM3_TEMPLATE } from "./smollm3.ts";

/** Hugging Face's SmolLM3-3B and SmolLM2 models (Apache-2.0), by their number of parameters. */
export const SMOLLM_SIZES = ["135M", "360M", "1.7B", "3B"] as const;

export type SmolLmSize = (typeof SMOLLM_SIZES)[number];

interface ModelRecipe {
  readonly repository: string;
  readonly model: string;
  readonly files: readonly string[];
  /** Returns the Modelfile's `FROM` path and template, and the flags of `ollama create`, for 8-bit weights. */
  prepareImport(directory: string): Promise<{ source: string; template: string; flags: string[] }>;
}

const SAMPLING_PARAMETERS = `PARAMETER stop <|im_end|>
PARAMETER stop <|im_start|>
PARAMETER temperature 0.2
PARAMETER repeat_penalty 1`;

/** ChatML, which the SmolLM2 models were tuned on. */
const CHATML_TEMPLATE = `{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

function getRecipe(size: SmolLmSize): ModelRecipe {
  if (size === "3B") {
    return {
      repository: "HuggingFaceTB/SmolLM3-3B",
      model: "smollm3:3b",
      files: SMOLLM3_FILES,
      prepareImport: async (directory) => ({
        source: await convertSmolLm3(directory),
        template: SMOLLM3_TEMPLATE,
        flags: [],
      }),
    };
  }
  return {
    repository: `HuggingFaceTB/SmolLM2-${size}-Instruct`,
    model: `smollm2:${size.toLowerCase()}`,
    files: ["config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "model.safetensors"],
    prepareImport: async (directory) => ({
      source: directory,
      template: CHATML_TEMPLATE,
      flags: ["--quantize", "q8_0"],
    }),
  };
}

async function downloadFile(url: string, file: string, log: (line: string) => void): Promise<void> {
  const response = await fetch(url).catch((cause: Error) => {
    throw new Error(`${url} could not be reached (${String(cause.cause ?? cause)}).`, { cause });
  });
  if (!response.ok || !response.body) throw new Error(`${url} returned HTTP status ${response.status}.`);
  const totalBytes = Number(response.headers.get("content-length"));
  const toMegabytes = (bytes: number) => Math.round(bytes / 1e6);
  const progressIntervalBytes = Math.max(totalBytes / 10, 50e6);
  let receivedBytes = 0;
  const body = Readable.from(response.body as unknown as AsyncIterable<Uint8Array>).on(
    "data",
    ({ length }: Uint8Array) => {
      const isDue =
        Math.floor((receivedBytes + length) / progressIntervalBytes) >
        Math.floor(receivedBytes / progressIntervalBytes);
      receivedBytes += length;
      if (isDue) log(`  ${toMegabytes(receivedBytes)}${totalBytes ? ` of ${toMegabytes(totalBytes)}` : ""} MB`);
    },
  );
  // Renames after completion, so that an interrupted download is never mistaken for `file`.
  await pipeline(body, createWriteStream(`${file}.part`));
  await rename(`${file}.part`, file);
}

/** Deletes blobs that no manifest references. An import leaves two unquantised copies, which Ollama prunes only much later. */
async function removeUnusedBlobs(modelsDirectory: string): Promise<void> {
  const entries = await readdir(join(modelsDirectory, "manifests"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  const manifests = await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), "utf8")));
  for (const blob of await readdir(join(modelsDirectory, "blobs"))) {
    if (!manifests.some((text) => text.includes(blob.replace("-", ":"))))
      await rm(join(modelsDirectory, "blobs", blob));
  }
}

async function importModel(
  server: PrivateOllama,
  { repository, model, files, prepareImport }: ModelRecipe,
  log: (line: string) => void,
): Promise<void> {
  const downloadDirectory = join(CACHE_DIRECTORY, "downloads", repository);
  await mkdir(downloadDirectory, { recursive: true });
  log(`Downloading ${repository} from huggingface.co`);
  for (const name of files.filter((fileName) => !existsSync(join(downloadDirectory, fileName)))) {
    await downloadFile(`https://huggingface.co/${repository}/resolve/main/${name}`, join(downloadDirectory, name), log);
  }
  log(`Importing it into Ollama as ${model}`);
  const { source, template, flags } = await prepareImport(downloadDirectory);
  await server.createModel(model, `FROM "${source}"\nTEMPLATE """${template}"""\n${SAMPLING_PARAMETERS}`, ...flags);
  await rm(downloadDirectory, { recursive: true });
  await removeUnusedBlobs(server.modelsDirectory);
}

/**
 * Starts a private Ollama that has a trained model. The first time, the model is downloaded from huggingface.co and
 * imported with 8-bit weights; it stays in the cache.
 */
export async function startTrainedOllama(
  size: SmolLmSize,
  log: (line: string) => void = () => {},
): Promise<PrivateOllama & { model: string }> {
  const recipe = getRecipe(size);
  const { model } = recipe;
  await using onFailure = new AsyncDisposableStack();
  const server = onFailure.use(await serveOllama(await findOllama(log), join(CACHE_DIRECTORY, "models")));
  const showResponse = await fetch(`${server.url}/api/show`, { method: "POST", body: JSON.stringify({ model }) });
  if (!showResponse.ok) await importModel(server, recipe, log);
  onFailure.move();
  return { ...server, model };
}
