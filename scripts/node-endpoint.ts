import type { Connection, Endpoint } from "../src/core/providers/connection.ts";
import { createDefaultConnection } from "../src/core/providers/descriptors/registry.ts";
import { createHttpEndpoint } from "../src/hosts/node/http-fetch.ts";
import { createNodeHost } from "./node-host.ts";

/** Creates an endpoint that uses `node:http`, for tests, benchmarks and the demo. */
export const createNodeEndpoint = (
  connection: Partial<Connection> & Pick<Connection, "kind" | "baseUrl">,
  key: string | null = null,
): Endpoint =>
  createHttpEndpoint(createNodeHost(""), { ...createDefaultConnection(connection.kind), ...connection }, key);
