import { utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { generateModel, TEMPLATES, type GeneratedModelSize } from "./generated-model.ts";
import { findOllama } from "./install.ts";
import { serveOllama } from "./serve.ts";

/**
 * Starts a real Ollama with one generated model per key of `TEMPLATES`. The returned `model` is listed first, and
 * replies "The cat sat."
 */
export async function startOllama(size?: GeneratedModelSize) {
  await using onFailure = new AsyncDisposableStack();
  const server = onFailure.use(await serveOllama(await findOllama()));
  const file = join(server.modelsDirectory, "generated.gguf");
  await writeFile(file, generateModel(size));
  for (const [name, template] of Object.entries(TEMPLATES)) {
    // Multiple threads busy-wait for each other, which is many times slower on a busy machine.
    await server.createModel(name, `FROM "${file}"\nPARAMETER num_thread 1\nTEMPLATE """${template}"""`);
  }
  // Ollama sorts its model list by the manifests' modification times, in whole seconds.
  const futureTime = new Date(Date.now() + 2000);
  await utimes(
    join(server.modelsDirectory, "manifests/registry.ollama.ai/library/plain/latest"),
    futureTime,
    futureTime,
  );
  onFailure.move();
  return { ...server, model: "plain:latest" };
}
