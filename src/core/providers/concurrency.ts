import { isLoopbackHost } from "./base-url.ts";
import type { Connection } from "./connection.ts";

export const MAX_REQUEST_CONCURRENCY = 64;

/** The number of requests in flight at once. By default 1 for a server on this machine, and 4 for any other. */
export const getConcurrency = (connection: Connection): number =>
  Math.min(
    MAX_REQUEST_CONCURRENCY,
    Math.max(1, Math.floor(connection.concurrency ?? (isLoopbackHost(connection) ? 1 : 4))),
  );
