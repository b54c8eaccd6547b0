import type { NodeHost } from "../hosts/node/host.ts";

/** The process APIs and build constants that the commands use. scripts/cli.ts supplies them. */
export interface Terminal {
  readonly node: NodeHost;
  readonly parseArgs: typeof import("node:util").parseArgs;
  /** The directory that contains the built plugin. */
  readonly packageDirectory: string;
  /** The default name of a vault's configuration directory. `--config-dir` overrides it. */
  readonly configDir: string;
  readonly version: string;
  readonly builtInSkills: Readonly<Record<string, string>>;
  /** Null when standard input is a terminal. */
  readonly openStdin: (() => AsyncIterable<Uint8Array>) | null;
  readonly isStdoutTty: boolean;
  /** Returns a signal that the next SIGINT, SIGTERM or SIGHUP aborts. Before this call, they end the process. */
  createInterruptSignal(): AbortSignal;
  writeStdout(text: string): void;
  writeStderr(text: string): void;
}
