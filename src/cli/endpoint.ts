import { createFailure, createSuccess, type Result } from "../core/base/problem.ts";
import { isVendorHost, resolveBaseUrl } from "../core/providers/base-url.ts";
import type { Endpoint } from "../core/providers/connection.ts";
import { createDefaultConnection, getProvider } from "../core/providers/descriptors/registry.ts";
import type { NodeHost } from "../hosts/node/host.ts";
import { createHttpEndpoint } from "../hosts/node/http-fetch.ts";
import type { CliArguments } from "./arguments.ts";

/** A vendor's key is read only for that vendor's own host. */
export function createCliEndpoint(node: NodeHost, { provider, values, numbers }: CliArguments): Result<Endpoint> {
  const defaults = createDefaultConnection(provider);
  const candidate = { ...defaults, baseUrl: values["base-url"] ?? defaults.baseUrl };
  const url = resolveBaseUrl(candidate);
  if (!url.ok) return url;
  const { vendor } = getProvider(provider);
  const isVendor = vendor !== null && isVendorHost(candidate);
  const connection = {
    ...candidate,
    // A compatible server is named by its host, so that its errors do not name the vendor.
    name: vendor && !isVendor ? new URL(url.value).host : defaults.name,
    model: values.model ?? defaults.model,
    temperature: numbers.temperature ?? null,
    outputLimit: numbers["output-limit"] ?? null,
    concurrency: numbers.concurrency ?? null,
    timeoutSeconds: numbers.timeout ?? defaults.timeoutSeconds,
  };
  const keyVariable = isVendor ? vendor.keyVariable : "SKILL_RUNNER_API_KEY";
  const key = node.env[keyVariable]?.trim() || null;
  if (isVendor && !key) return createFailure("no-key", `${defaults.name} needs a key. Set ${keyVariable}.`);
  return createSuccess(createHttpEndpoint(node, connection, key));
}
