/**
 * Requests to OpenAI's APIs, with the SDK's types and its stream decoder. The SDK's client class is not used: it
 * constructs every resource, which adds 350 KB, and `context.fetch` already has the key, the timeout and the errors.
 */
import { Stream } from "openai/core/streaming";
import type { RequestContext } from "./client.ts";
import { isJsonResponse } from "./hosted-sdk.ts";

/** Returns the events of a streamed response, or else its JSON body. Some servers ignore `stream: true`. */
export async function postJson<Body, Event>(
  { base, fetch: sendRequest }: RequestContext,
  path: string,
  body: { readonly stream?: boolean | null },
): Promise<{ body: Body } | { events: AsyncIterable<Event> }> {
  const response = await sendRequest(base + path, { method: "POST", body: JSON.stringify(body) });
  if (!body.stream || isJsonResponse(response)) return { body: (await response.json()) as Body };
  return { events: Stream.fromSSEResponse<Event>(response, new AbortController()) };
}

interface ModelPage<Entry> {
  readonly data: readonly Entry[];
  readonly has_more?: boolean;
}

export async function* listModelPages<Entry extends { readonly id: string }>({
  base,
  fetch: sendRequest,
}: RequestContext): AsyncIterable<ModelPage<Entry>> {
  for (let query = ""; ;) {
    const page = (await (await sendRequest(`${base}/models${query}`, { method: "GET" })).json()) as Partial<
      ModelPage<Entry>
    >;
    const data = page.data ?? [];
    yield { data };
    const lastId = data.at(-1)?.id;
    if (!page.has_more || lastId === undefined) return;
    query = `?after=${encodeURIComponent(lastId)}`;
  }
}
