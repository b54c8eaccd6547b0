import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createMeaningScript, findMeaningQuestion } from "./meaning-replies.ts";
import {
  renderAnthropicAnswer,
  renderOllamaAnswer,
  renderOpenAiAnswer,
  renderResponsesAnswer,
  type ScriptedAnswer,
} from "./response-formats.ts";

export interface ScriptedResponse extends ScriptedAnswer {
  /** If `status` or `body` is set, the response is sent as given. An object is sent as JSON. */
  status?: number;
  body?: string | object;
  headers?: Record<string, string>;
  /** Delays the end of the response until this settles. A stream sends its text first. */
  until?: Promise<unknown>;
  /** Delays the whole response, including the headers, until this settles. */
  silentUntil?: Promise<unknown>;
  /** Sends one JSON body even if the request asks for a stream. */
  whole?: boolean;
  /** Writes the response this many bytes at a time. */
  bytesPerWrite?: number;
  /** Ends the stream with an error event that has this message. */
  error?: string;
  /** Closes the socket before the final lines. */
  drop?: boolean;
  /** Keeps the connection open after the final lines. */
  staysOpen?: boolean;
}

export interface RecordedRequest {
  path: string;
  headers: IncomingHttpHeaders;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- any JSON
  body: any;
  /** The client disconnected before the response was complete. */
  closed: boolean;
}

export interface ScriptedModel {
  id: string;
  contextTokens?: number;
  capabilities?: string[];
  cloud?: boolean;
}

const FORMATS = {
  "/api/chat": renderOllamaAnswer,
  "/chat/completions": renderOpenAiAnswer,
  "/responses": renderResponsesAnswer,
  "/v1/messages": renderAnthropicAnswer,
};
const MODELS_PER_PAGE = 2;

function sendJson(response: ServerResponse, status: number, body: string | object, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

async function sendScriptedResponse(
  script: ScriptedResponse,
  { path, body }: RecordedRequest,
  response: ServerResponse,
): Promise<void> {
  await script.silentUntil;
  const format = Object.entries(FORMATS).find(([suffix]) => path.replace(/\?.*/, "").endsWith(suffix))?.[1];
  const isRaw = script.status !== undefined || script.body !== undefined;
  const rendered = isRaw ? null : format?.(script, body.model);
  if (!rendered || script.whole || !(body.stream ?? format === renderOllamaAnswer)) {
    await script.until;
    return sendJson(response, script.status ?? 200, rendered?.jsonBody ?? script.body ?? {}, script.headers);
  }
  response.writeHead(200, { "content-type": rendered.contentType, ...script.headers }).flushHeaders();
  const writeLines = async (lines: string[]) => {
    for (const bytes of lines.map((line) => Buffer.from(line))) {
      const size = script.bytesPerWrite ?? bytes.length;
      for (let start = 0; start < bytes.length && !response.destroyed; start += size) {
        response.write(bytes.subarray(start, start + size));
        await nextTurn();
      }
    }
  };
  await writeLines(rendered.lines);
  await script.until;
  if (script.drop) return void response.socket?.end();
  await writeLines(script.error ? [rendered.formatErrorLine(script.error)] : rendered.ending);
  if (!script.staysOpen) response.end();
}

function createModelsResponse(
  { path, body }: RecordedRequest,
  models: ScriptedModel[],
  loaded: object[],
): ScriptedResponse {
  const url = new URL(path, "http://localhost");
  const getCloudFields = (model: ScriptedModel) => model.cloud && { remote_host: "https://ollama.com:443" };
  if (path.endsWith("/api/ps")) return { body: { models: loaded } };
  if (path.endsWith("/api/tags")) {
    return {
      body: {
        models: models.map((each) => ({ name: each.id, digest: JSON.stringify(each), ...getCloudFields(each) })),
      },
    };
  }
  if (path.endsWith("/api/show")) {
    const model = models.find(({ id }) => id === body.model);
    if (!model) return { status: 404, body: { error: `model '${body.model}' not found` } };
    const model_info = { "general.architecture": "llama", "llama.context_length": model.contextTokens ?? 131_072 };
    return {
      body: { capabilities: model.capabilities ?? ["completion", "tools"], model_info, ...getCloudFields(model) },
    };
  }
  if (!url.pathname.endsWith("/models")) return { status: 404, body: "404 page not found" };
  const afterId = url.searchParams.get("after_id") ?? url.searchParams.get("after");
  const start = models.findIndex(({ id }) => id === afterId) + 1;
  const data = models.slice(start, start + MODELS_PER_PAGE).map(({ id, contextTokens }) => ({
    id,
    max_input_tokens: contextTokens,
  }));
  const has_more = start + MODELS_PER_PAGE < models.length;
  return { body: { object: "list", data, has_more, first_id: data[0]?.id, last_id: data.at(-1)?.id } };
}

/** One loopback server that speaks Ollama's, OpenAI's and Anthropic's protocols, under any path prefix. */
export async function startScriptedServer(options: { models?: ScriptedModel[] } = {}) {
  const queue: ScriptedResponse[] = [];
  let loaded: object[] = [];
  const scripted = {
    url: "",
    /** The chat requests, excluding warm-ups and the meaning check. */
    requests: [] as RecordedRequest[],
    /** Chat requests for a single token. They take nothing from the queue. */
    warmUps: [] as RecordedRequest[],
    /** The requests of the meaning check. `meaningScript` answers them, and they take nothing from the queue. */
    meaningChecks: [] as RecordedRequest[],
    meaningScript: createMeaningScript() as (question: string, body: RecordedRequest["body"]) => ScriptedResponse,
    /** Every request, including the model routes. */
    all: [] as RecordedRequest[],
    models: options.models ?? [{ id: "scripted" }],
    /** Fixed responses by path suffix. They take precedence over the queue and the model routes. */
    routes: {} as Record<string, ScriptedResponse>,
    /** A server's own rules. A response that it returns for a chat request takes nothing from the queue. */
    validate: (() => undefined) as (request: RecordedRequest) => ScriptedResponse | undefined | false,
    warmUpScript: { text: "The", finish: "length" } as ScriptedResponse,
    /** Queues the answers to the next chat requests. A string is a finished reply. */
    reply(...scripts: (string | ScriptedResponse)[]) {
      queue.push(...scripts.map((script) => (typeof script === "string" ? { text: script } : script)));
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  function selectScript(received: RecordedRequest): ScriptedResponse {
    const { body } = received;
    const path = received.path.replace(/\?.*/, "");
    const route = Object.entries(scripted.routes).find(([suffix]) => path.endsWith(suffix));
    if (route) return route[1];
    if (!Object.keys(FORMATS).some((suffix) => path.endsWith(suffix))) {
      return createModelsResponse(received, scripted.models, loaded);
    }
    if (body.options) loaded = [{ name: body.model, context_length: body.options.num_ctx }];
    const question = findMeaningQuestion(body);
    if (question !== null) {
      scripted.meaningChecks.push(received);
      return scripted.meaningScript(question, body);
    }
    const isWarmUp = (body.options?.num_predict ?? body.max_tokens) === 1;
    (isWarmUp ? scripted.warmUps : scripted.requests).push(received);
    const refusal = scripted.validate(received);
    if (refusal) return refusal;
    if (isWarmUp) return scripted.warmUpScript;
    return queue.shift() ?? { status: 500, body: { error: "The test queued no reply for this request." } };
  }

  const server = createServer(async (request, response) => {
    const text = await readText(request).catch(() => null);
    if (text === null) return;
    const received = {
      path: request.url ?? "",
      headers: request.headers,
      body: JSON.parse(text || "null"),
      closed: false,
    };
    response.on("close", () => (received.closed = !response.writableEnded));
    scripted.all.push(received);
    await sendScriptedResponse(selectScript(received), received, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scripted.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return scripted;
}

export type ScriptedServer = Awaited<ReturnType<typeof startScriptedServer>>;
