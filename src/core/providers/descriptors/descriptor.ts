import type { ProviderClient, RequestContext } from "../clients/client.ts";
import type { Connection } from "../connection.ts";
import type { DownloadProgressListener, ModelInfo } from "../types.ts";

/**
 * Everything that differs between providers. Other code reads these properties and never compares `Connection.kind`.
 * Descriptors are evaluated when the plugin loads, so they reach their client, and its SDK, only through `import()`.
 */
export interface ProviderDescriptor {
  /** The values of a new connection. */
  readonly defaults: Pick<Connection, "name" | "baseUrl" | "model">;
  /** Further connections that the settings offer for this provider. Each `id` is unique across providers. */
  readonly presets: readonly Pick<Connection, "id" | "name" | "baseUrl">[];
  readonly url: BaseUrlRules;
  /** Null if the provider is a server that users run themselves, which usually needs no key. */
  readonly vendor: VendorApi | null;
  /** Sent with every request, besides `content-type`, `accept` and `authorization`. */
  readonly headers: Readonly<Record<string, string>>;
  /** The header in which some compatible servers expect the key. It is tried if `authorization` gets a 401. */
  readonly otherKeyHeader?: string;
  readonly maxTemperature: number;
  /** Whether a server on a loopback address may forward requests to a paid API without reporting it. */
  readonly mayBeGateway: boolean;
  /** Whether a server other than the vendor's may truncate the prompt and still report success. */
  readonly mayTruncatePrompt: boolean;
  /** Whether a working server may have no route that lists its models. */
  readonly isModelListOptional: boolean;
  /** The next step in an error message. */
  readonly advice: {
    /** One or more whole sentences. */
    readonly unreachable: string;
    /** A clause without final punctuation. */
    formatMissingModel(modelId: string): string;
  };
  /** Whether a request can reliably switch off the model's reasoning. If not, the output limit reserves tokens for it. */
  canDisableThinking(modelId: string): boolean;
  loadClient(isVendorHost: boolean): Promise<ProviderClient>;
  /**
   * Reads a model's metadata from the server. With a blank `modelId` it selects a default, or returns null if there is
   * none. Without this function, `Connection.model` is required and is used without a request.
   */
  readonly findModel?: (context: RequestContext, modelId: string) => Promise<ModelInfo | null>;
  /** Present if the server can download models. */
  readonly library?: ModelLibrary;
}

export interface BaseUrlRules {
  /** What the SDK appends to the base URL for a chat request. */
  readonly chatPath: string;
  /** Matches the part of an entered path that the SDK appends itself. It is removed. */
  readonly routeSuffix: RegExp;
  /** The path of a base URL that was entered without one. */
  readonly defaultPath: string;
  /** Hosts whose API is at another path than `defaultPath`. */
  readonly knownHosts: readonly { readonly hostname: RegExp; readonly path: string }[];
  /** The port of a private host that was entered without a scheme and a port. Blank: the scheme's default. */
  readonly defaultPort: string;
  /** The placeholder of the base URL field. */
  readonly example: string;
}

/** The provider's own hosted API, which requires a key. */
export interface VendorApi {
  /** Matches a whole origin, including the scheme. */
  readonly origin: RegExp;
  /** The environment variable that the command line reads the key from. */
  readonly keyVariable: string;
  /** Set if it differs from that of compatible servers. */
  readonly chatPath?: string;
  readonly acceptsTemperature: boolean;
}

export interface ModelLibrary {
  /** Where users can browse the models, without a scheme. */
  readonly address: string;
  /** `size` is the size of the download. */
  readonly suggestions: readonly { readonly id: string; readonly size: string; readonly description: string }[];
  /** Matches the server's error message for a model that is not in the library. */
  readonly notFoundMessage: RegExp;
  /** The shell command that downloads a model. */
  readonly command: string;
  downloadModel(context: RequestContext, modelId: string, onProgress: DownloadProgressListener): Promise<void>;
}
