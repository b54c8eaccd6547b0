import { createSuccess, type Result } from "../base/problem.ts";
import { resolveChatUrl } from "../providers/base-url.ts";
import type { Endpoint } from "../providers/connection.ts";
import { resolveModel } from "../providers/models.ts";
import type { ModelInfo } from "../providers/types.ts";

/** A resolved model and the endpoint that serves it. */
export interface ModelTarget {
  readonly endpoint: Endpoint;
  readonly model: ModelInfo;
}

/** A `ModelTarget` as plain data for display. It holds no API key. */
export interface RequestDestination {
  readonly connection: string;
  readonly connectionId: string;
  readonly model: string;
  readonly url: string;
  /** Whether the text stays on this machine. */
  readonly local: boolean;
  readonly temperature: number | null;
}

/** Pins the connection to one model, so that every request of an attempt goes to the model that is displayed. */
export async function resolveTarget(endpoint: Endpoint, signal?: AbortSignal): Promise<Result<ModelTarget>> {
  const model = await resolveModel(endpoint, signal);
  if (!model.ok) return model;
  return createSuccess({
    endpoint: { ...endpoint, connection: { ...endpoint.connection, model: model.value.id } },
    model: model.value,
  });
}

export function describeDestination({ endpoint: { connection }, model }: ModelTarget): RequestDestination {
  const url = resolveChatUrl(connection);
  const { id, name, temperature } = connection;
  return {
    connection: name,
    connectionId: id,
    model: model.id,
    url: url.ok ? url.value : "",
    local: model.local,
    temperature,
  };
}
