import type { ProviderDescriptor } from "./descriptor.ts";

const PULL_COMMAND = "ollama pull";

const loadModelsClient = () => import("../clients/ollama-models.ts");

/** Ollama's native API. */
export const ollamaProvider: ProviderDescriptor = {
  defaults: { name: "Ollama", baseUrl: "http://127.0.0.1:11434", model: "" },
  presets: [],
  url: {
    chatPath: "/api/chat",
    routeSuffix: /\/(api(\/(chat|generate|tags))?|v1(\/chat\/completions)?)$/,
    defaultPath: "",
    knownHosts: [],
    defaultPort: "11434",
    example: "localhost:11434",
  },
  vendor: null,
  headers: {},
  maxTemperature: 2,
  // The server reports `remote_host` for every model that it forwards.
  mayBeGateway: false,
  // The client sends `truncate: false`.
  mayTruncatePrompt: false,
  isModelListOptional: false,
  advice: {
    unreachable: "Start Ollama (it is at ollama.com), or correct the base URL.",
    formatMissingModel: (modelId) => `Download it in the settings or with "${PULL_COMMAND} ${modelId}"`,
  },
  // gpt-oss takes a reasoning level, and ignores `think: false`.
  canDisableThinking: (modelId) => !modelId.includes("gpt-oss"),
  loadClient: async () => (await import("../clients/ollama.ts")).client,
  findModel: async (context, modelId) => (await loadModelsClient()).findModel(context, modelId),
  library: {
    address: "ollama.com/library",
    // Instruction-tuned models that answer without reasoning first.
    suggestions: [
      { id: "llama3.2:3b", size: "2.0 GB", description: "Quick on a laptop with 8 GB of memory" },
      { id: "qwen3:4b-instruct", size: "2.5 GB", description: "Follows long skills, and can call tools" },
      { id: "gemma3:4b", size: "3.3 GB", description: "Writes in many languages" },
      { id: "gemma3:12b", size: "8.1 GB", description: "Better prose, for 16 GB of memory or more" },
    ],
    notFoundMessage: /file does not exist|not found/,
    command: PULL_COMMAND,
    downloadModel: async (context, modelId, onProgress) =>
      (await loadModelsClient()).pullModel(context, modelId, onProgress),
  },
};
