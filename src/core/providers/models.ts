import { createFailure, createSuccess, type Result } from "../base/problem.ts";
import { isLocalModel, resolveBaseUrl } from "./base-url.ts";
import type { Endpoint } from "./connection.ts";
import { getProvider } from "./descriptors/registry.ts";
import { executeAdaptively } from "./http/adaptation.ts";
import { executeRequest } from "./http/execute-request.ts";
import type { ModelInfo } from "./types.ts";

/** The server's chat models. Fails with "no-model-list" if the server lacks an optional list route. */
export async function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<Result<ModelInfo[]>> {
  const { kind, name } = endpoint.connection;
  const provider = getProvider(kind);
  const result = await executeAdaptively(
    endpoint,
    { signal, model: "" },
    {
      run: async (context) => (await provider.loadClient(context.isVendorHost)).listModels(context),
    },
  );
  if (result.ok) return result;
  return result.problem.code === "not-found" && provider.isModelListOptional
    ? createFailure("no-model-list", `${name} has no list of models at this base URL. Type the model's name.`)
    : { ok: false, problem: result.problem };
}

/** The model that receives the connection's requests: `connection.model`, or the provider's default if it is blank. */
export async function resolveModel(endpoint: Endpoint, signal?: AbortSignal): Promise<Result<ModelInfo>> {
  const { connection } = endpoint;
  const { findModel, library } = getProvider(connection.kind);
  const id = connection.model.trim();
  if (findModel) {
    const result = await executeRequest(endpoint, { signal }, (context) => findModel(context, id));
    if (!result.ok) return { ok: false, problem: result.problem };
    if (result.value) return createSuccess(result.value);
    const advice = library ? ` Download one in the settings, or with "${library.command}".` : "";
    return createFailure("no-model", `${connection.name} has no chat model installed.${advice}`);
  }
  const base = resolveBaseUrl(connection);
  if (!base.ok) return base;
  if (!id) return createFailure("no-model", `No model is chosen for ${connection.name}. Choose one, or type its name.`);
  return createSuccess({ id, contextTokens: null, tools: null, local: isLocalModel(connection, id) });
}

/**
 * Whether a warm-up or a prefetch may be sent. Requires a cancellable transport and a local model that costs nothing.
 * A local server that has a key may be a gateway to a paid API.
 */
export const canSendSpeculativeRequest = ({ connection, key, cancellable }: Endpoint, model: ModelInfo): boolean =>
  cancellable && model.local && !(key && getProvider(connection.kind).mayBeGateway);
