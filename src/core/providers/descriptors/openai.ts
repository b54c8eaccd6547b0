import type { ProviderDescriptor } from "./descriptor.ts";
import { HOSTED_API_TRAITS } from "./hosted-api.ts";

/** The Responses API at OpenAI, and Chat Completions on a compatible server. */
export const openAiProvider: ProviderDescriptor = {
  ...HOSTED_API_TRAITS,
  defaults: { name: "OpenAI", baseUrl: "https://api.openai.com/v1", model: "gpt-6.1-terra" },
  presets: [
    { id: "lm-studio", name: "LM Studio", baseUrl: "http://127.0.0.1:1234/v1" },
    { id: "llama-cpp", name: "llama.cpp", baseUrl: "http://127.0.0.1:8080/v1" },
    { id: "vllm", name: "vLLM", baseUrl: "http://127.0.0.1:8000/v1" },
    { id: "openrouter", name: "OpenRouter", baseUrl: "https://openrouter.ai/api/v1" },
    { id: "gemini", name: "Gemini", baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai" },
    { id: "deepseek", name: "DeepSeek", baseUrl: "https://api.deepseek.com/v1" },
    { id: "azure", name: "Azure OpenAI", baseUrl: "https://<resource>.openai.azure.com/openai/v1" },
    // `baseUrl` is blank, so that text meant for another server cannot reach OpenAI.
    { id: "compatible", name: "OpenAI-compatible server", baseUrl: "" },
  ],
  url: {
    chatPath: "/chat/completions",
    routeSuffix: /\/(chat\/completions|completions|responses|models)$/,
    defaultPath: "/v1",
    knownHosts: [
      { hostname: /^openrouter\.ai$/, path: "/api/v1" },
      { hostname: /^generativelanguage\.googleapis\.com$/, path: "/v1beta/openai" },
      { hostname: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/, path: "/openai/v1" },
    ],
    defaultPort: "",
    example: "localhost:1234",
  },
  // The optional subdomain is a region, such as "eu".
  vendor: {
    origin: /^https:\/\/([a-z]{2}\.)?api\.openai\.com$/,
    keyVariable: "OPENAI_API_KEY",
    chatPath: "/responses",
    acceptsTemperature: true,
  },
  otherKeyHeader: "api-key",
  headers: {},
  maxTemperature: 2,
  loadClient: async (isVendorHost) =>
    (await (isVendorHost ? import("../clients/openai-responses.ts") : import("../clients/openai.ts"))).client,
};
