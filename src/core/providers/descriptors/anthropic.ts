import type { ProviderDescriptor } from "./descriptor.ts";
import { HOSTED_API_TRAITS } from "./hosted-api.ts";

/** The API version that the installed SDK's types describe. */
export const ANTHROPIC_VERSION = "2026-10-21";

/** The Messages API, at Anthropic or on a compatible server. */
export const anthropicProvider: ProviderDescriptor = {
  ...HOSTED_API_TRAITS,
  defaults: { name: "Anthropic", baseUrl: "https://api.anthropic.com", model: "claude-sonnet-5-6" },
  presets: [],
  url: {
    chatPath: "/v1/messages",
    routeSuffix: /\/v1(\/(messages|models))?$/,
    defaultPath: "",
    knownHosts: [],
    defaultPort: "",
    example: "localhost:1234",
  },
  vendor: { origin: /^https:\/\/api\.anthropic\.com$/, keyVariable: "ANTHROPIC_API_KEY", acceptsTemperature: false },
  otherKeyHeader: "x-api-key",
  headers: { "anthropic-version": ANTHROPIC_VERSION },
  maxTemperature: 1,
  loadClient: async () => (await import("../clients/anthropic.ts")).client,
};
