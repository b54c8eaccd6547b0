import { connectionSchema, PROVIDER_KINDS, type Connection, type ProviderKind } from "../connection.ts";
import { anthropicProvider } from "./anthropic.ts";
import type { ProviderDescriptor } from "./descriptor.ts";
import { ollamaProvider } from "./ollama.ts";
import { openAiProvider } from "./openai.ts";

const PROVIDERS: Readonly<Record<ProviderKind, ProviderDescriptor>> = {
  ollama: ollamaProvider,
  openai: openAiProvider,
  anthropic: anthropicProvider,
};

/** Used when the user has configured nothing. It needs no key and keeps text on this machine. */
export const DEFAULT_PROVIDER_KIND: ProviderKind = "ollama";

export const getProvider = (kind: ProviderKind): ProviderDescriptor => PROVIDERS[kind];

/** A connection with the provider's default values. Its `id` is `kind`. */
export const createDefaultConnection = (kind: ProviderKind): Connection =>
  connectionSchema.parse({ id: kind, kind, ...PROVIDERS[kind].defaults });

/** The connections that the settings offer to add: each provider's default, then each provider's presets. */
export const CONNECTION_PRESETS: readonly Connection[] = [
  ...PROVIDER_KINDS.map(createDefaultConnection),
  ...PROVIDER_KINDS.flatMap((kind) =>
    PROVIDERS[kind].presets.map((preset) => connectionSchema.parse({ ...preset, kind })),
  ),
];
