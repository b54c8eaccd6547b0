/** Ollama's model routes: listing, metadata, loaded models and downloads. */
import { Ollama, type ModelResponse } from "ollama/browser";
import { ProviderError } from "../http/provider-error.ts";
import type { DownloadProgressListener, ModelInfo } from "../types.ts";
import type { RequestContext } from "./client.ts";

/** Fields that servers send and that the SDK's types lack or declare differently. */
interface OllamaModelMetadata {
  readonly capabilities?: readonly string[];
  readonly remote_host?: string;
  readonly thinking?: { readonly values?: ModelInfo["thinkingValues"] };
  readonly model_info?: Readonly<Record<string, unknown>>;
}
type OllamaModelEntry = ModelResponse & OllamaModelMetadata & { readonly context_length?: number };

export const createOllamaSdk = ({ base, fetch }: RequestContext): Ollama => new Ollama({ host: base, fetch });

/** Keyed by base URL and content digest, so no entry goes stale. `/api/show` is slow: it reads the model's file. */
const metadataCache = new Map<
  string,
  { model: Omit<ModelInfo, "id" | "local">; supportsChat: boolean; remote: boolean }
>();

const matchModelName = (id: string) => (entry: OllamaModelEntry) =>
  [id, `${id}:latest`].some((name) => name.toLowerCase() === entry.name.toLowerCase());

/** A proxy in front of Ollama may forward only the chat route. */
function ignoreUnsupportedRoute(error: unknown): null {
  if (error instanceof ProviderError && [404, 405, 501].includes(error.http?.status ?? 0)) return null;
  throw error;
}

async function describeModel(
  context: RequestContext,
  id: string,
  entry?: OllamaModelEntry,
): Promise<{ model: ModelInfo; supportsChat: boolean }> {
  const key = `${context.base} ${entry?.digest}`;
  let metadata = metadataCache.get(key);
  if (!metadata) {
    const showResponse = await createOllamaSdk(context).show({ model: id }).catch(ignoreUnsupportedRoute);
    const {
      capabilities,
      model_info: info,
      remote_host,
      thinking,
    }: OllamaModelMetadata = { ...entry, ...(showResponse as OllamaModelMetadata | null) };
    const contextLength = info?.[`${String(info["general.architecture"])}.context_length`];
    metadata = {
      model: {
        contextTokens: typeof contextLength === "number" && contextLength > 0 ? contextLength : null,
        tools: capabilities?.includes("tools") ?? null,
        ...(thinking?.values?.length && { thinkingValues: thinking.values }),
      },
      supportsChat: capabilities?.includes("completion") ?? !id.includes("embed"),
      remote: Boolean(remote_host),
    };
    if (showResponse && entry?.digest) metadataCache.set(key, metadata);
  }
  const local = context.isLocalModel(id) && !metadata.remote && !entry?.remote_host;
  return { model: { id, ...metadata.model, local }, supportsChat: metadata.supportsChat };
}

const listInstalledModels = async (context: RequestContext): Promise<OllamaModelEntry[]> => [
  ...(await createOllamaSdk(context).list()).models,
];

export async function listChatModels(context: RequestContext): Promise<ModelInfo[]> {
  const described = await Promise.all(
    (await listInstalledModels(context)).map((entry) => describeModel(context, entry.name, entry)),
  );
  return described.filter(({ supportsChat }) => supportsChat).map(({ model }) => model);
}

/** With a blank `id`, returns the first chat model. A cloud model is never selected automatically. */
export async function findModel(context: RequestContext, id: string): Promise<ModelInfo | null> {
  if (id) {
    const entries = await listInstalledModels(context).catch(ignoreUnsupportedRoute);
    const entry = entries?.find(matchModelName(id));
    // Throws if the server does not know the model. It may know a cloud model that it does not list.
    if (entries && !entry) await createOllamaSdk(context).show({ model: id });
    return (await describeModel(context, id, entry)).model;
  }
  for (const entry of await listInstalledModels(context)) {
    if (entry.remote_host) continue;
    const { model, supportsChat } = await describeModel(context, entry.name, entry);
    if (supportsChat) return model;
  }
  return null;
}

export interface LoadedModel {
  /** 0 if the model is not loaded, null if the server does not report it. */
  readonly contextSize: number | null;
  /** Whether it runs on the MLX engine, which takes safetensors and does not reload for a new context size. */
  readonly isMlx: boolean;
}

export async function getLoadedModel(context: RequestContext, id: string): Promise<LoadedModel> {
  const running = await createOllamaSdk(context).ps().catch(ignoreUnsupportedRoute);
  if (!Array.isArray(running?.models)) return { contextSize: null, isMlx: false };
  const entry: OllamaModelEntry | undefined = running.models.find(matchModelName(id));
  return { contextSize: entry ? (entry.context_length ?? null) : 0, isMlx: entry?.details?.format === "safetensors" };
}

/** Ollama resumes a download that was aborted. */
export async function pullModel(
  context: RequestContext,
  id: string,
  onProgress: DownloadProgressListener,
): Promise<void> {
  const files = new Map<string, { total: number; completed: number }>();
  const sumBytes = (field: "total" | "completed") => [...files.values()].reduce((sum, file) => sum + file[field], 0);
  const updates = await createOllamaSdk(context).pull({ model: id, stream: true });
  for await (const { status, digest, total, completed = 0 } of updates) {
    if (total) files.set(digest, { total, completed });
    onProgress(total ? "downloading" : status, total ? sumBytes("completed") / sumBytes("total") : null);
  }
}
