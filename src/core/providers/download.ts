import { createFailure, createSuccess, type Result } from "../base/problem.ts";
import type { Endpoint } from "./connection.ts";
import { getProvider } from "./descriptors/registry.ts";
import { executeRequest } from "./http/execute-request.ts";
import type { DownloadProgressListener } from "./types.ts";

interface ModelDownloadOptions {
  readonly signal: AbortSignal;
  readonly onProgress: DownloadProgressListener;
}

/** Makes the server download a model from its library. Fails with "stopped" if `signal` aborts. */
export async function downloadModel(
  endpoint: Endpoint,
  id: string,
  { signal, onProgress }: ModelDownloadOptions,
): Promise<Result<null>> {
  const modelId = id.trim();
  const { library, defaults } = getProvider(endpoint.connection.kind);
  if (!library) return createFailure("not-ollama", `${endpoint.connection.name} cannot download models.`);
  if (!modelId) return createFailure("no-model", "Type the name of the model to download.");
  // A buffering transport receives nothing until the download ends, so the timeout is switched off.
  const connection = endpoint.cancellable ? endpoint.connection : { ...endpoint.connection, timeoutSeconds: 0 };
  const result = await executeRequest({ ...endpoint, connection }, { signal, model: "" }, (context) =>
    library.downloadModel(context, modelId, onProgress),
  );
  if (result.ok) return createSuccess(null);
  if (result.problem.code === "server-error" && library.notFoundMessage.test(result.providerError?.message ?? "")) {
    const message = `${defaults.name}'s library has no model "${modelId}". Check the name at ${library.address}.`;
    return createFailure("model-missing", message);
  }
  return { ok: false, problem: result.problem };
}
