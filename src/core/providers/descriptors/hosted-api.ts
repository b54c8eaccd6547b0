import type { ProviderDescriptor } from "./descriptor.ts";

/** Shared by hosted APIs whose protocol other servers also implement. Nothing is known about such a server. */
export const HOSTED_API_TRAITS = {
  mayBeGateway: true,
  mayTruncatePrompt: true,
  isModelListOptional: true,
  advice: {
    unreachable: "Check that the server is running, the base URL and your network.",
    formatMissingModel: () => "Check its name",
  },
  canDisableThinking: () => false,
} satisfies Partial<ProviderDescriptor>;
