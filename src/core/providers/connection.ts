import * as z from "zod/mini";
import type { Timers } from "../base/timers.ts";

/** The stored values of `Connection.kind`. `descriptors/registry.ts` maps each to its descriptor. */
export const PROVIDER_KINDS = ["ollama", "openai", "anthropic"] as const;

export type ProviderKind = (typeof PROVIDER_KINDS)[number];

export const connectionSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(PROVIDER_KINDS),
  /** As the user entered it. `resolveBaseUrl` normalises it. */
  baseUrl: z.string(),
  /** Blank: the default that the provider's `findModel` selects, if it has that function. */
  model: z._default(z.string(), ""),
  /** The name of the key in Obsidian's secret storage, never the key. Blank: the server needs none. */
  secretName: z._default(z.string(), ""),
  temperature: z._default(z.nullable(z.number()), null),
  /** In tokens. Null: `computeOutputLimit` derives it from the request. */
  outputLimit: z._default(z.nullable(z.number()), null),
  thinking: z._default(z.boolean(), false),
  timeoutSeconds: z._default(z.number(), 300),
  /** Requests in flight at once. Null: `getConcurrency` derives it from the host. */
  concurrency: z._default(z.nullable(z.number()), null),
  /** Whether to use Node's http, which can stream and cancel. Null: only for a loopback host. */
  stream: z._default(z.nullable(z.boolean()), null),
});

export type Connection = Readonly<z.infer<typeof connectionSchema>> & {
  /** A lower bound for the output limit of a retry after a reply was cut off. It is never stored. */
  readonly minOutputLimit?: number;
};

export type FetchFunction = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** A change to a connection's requests that avoids one refusal by its server. */
export type Adaptation =
  | {
      readonly type: "field";
      readonly field: string;
      /** The value that was rejected. */
      readonly value: unknown;
      /** Null to omit the field. Without `value`, the original value is sent under the new name. */
      readonly replacement: { readonly field: string; readonly value?: unknown } | null;
      /** Whether the server rejects it only in a request with tools. */
      readonly needsTools: boolean;
    }
  /** Prompt and output limit must fit `contextTokens`. `tokenRatio` is the server's prompt count over the estimate. */
  | { readonly type: "context"; readonly contextTokens: number; readonly tokenRatio: number }
  | { readonly type: "output-limit"; readonly maxTokens: number }
  | { readonly type: "system-role" | "key-header" };

/** A connection with its key and the host's transport. */
export interface Endpoint {
  readonly connection: Connection;
  readonly key: string | null;
  readonly fetch: FetchFunction;
  /** A fetch that never follows a redirect. Null on a phone, which has none. */
  readonly directFetch: FetchFunction | null;
  /** What servers have refused, by connection and model. The host decides how long it lives. */
  readonly adaptations: Map<string, readonly Adaptation[]>;
  readonly timers: Timers;
  /** Whether `fetch` streams the response and closes the socket on abort. */
  readonly cancellable: boolean;
}
