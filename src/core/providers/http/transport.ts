import { isLoopbackHost } from "../base-url.ts";
import type { Connection } from "../connection.ts";

/** Whether to use Node's http if it is available. It ignores the system's proxy, so the default is loopback only. */
export const isStreamingEnabled = (connection: Connection): boolean => connection.stream ?? isLoopbackHost(connection);

/** The arguments of `fetch` as plain values. The SDKs send only string bodies. */
export function normalizeFetchArguments(input: string | URL | Request, init: RequestInit = {}) {
  return {
    url: typeof input === "string" ? input : "href" in input ? input.href : input.url,
    method: init.method ?? "GET",
    headers: Object.fromEntries(new Headers(init.headers)),
    body: typeof init.body === "string" ? init.body : undefined,
  };
}

const FORWARDED_HEADERS = ["content-type", "retry-after", "location"];
const NULL_BODY_STATUSES = [204, 205, 304];

export function createResponse(body: BodyInit, status: number, receivedHeaders: Record<string, unknown>): Response {
  const headers = Object.entries(receivedHeaders)
    .filter(([name]) => FORWARDED_HEADERS.includes(name.toLowerCase()))
    .map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(NULL_BODY_STATUSES.includes(status) ? null : body, { status, headers });
}
