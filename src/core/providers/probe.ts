import { createSuccess, type Result } from "../base/problem.ts";
import { completeChat } from "./complete.ts";
import type { Endpoint } from "./connection.ts";
import { resolveModel } from "./models.ts";
import type { ChatRequest, CompletionOptions, ModelInfo } from "./types.ts";

const PROBE_REQUEST: ChatRequest = {
  system: "Answer in one word.",
  messages: [{ role: "user", content: "Say OK." }],
  expectedTokens: 8,
};

/**
 * Tests a connection with a fixed chat request. Listing the models would not do: some servers list them without a key,
 * and some have no list.
 */
export async function probeConnection(endpoint: Endpoint, options: CompletionOptions): Promise<Result<ModelInfo>> {
  const model = await resolveModel(endpoint, options.signal);
  if (!model.ok) return model;
  const connection = { ...endpoint.connection, model: model.value.id };
  const { problem, status } = await completeChat({ ...endpoint, connection }, PROBE_REQUEST, options);
  return problem && status === "failed" ? { ok: false, problem } : createSuccess(model.value);
}
