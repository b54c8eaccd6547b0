import type { Timers } from "../../core/base/timers.ts";

/**
 * The Node APIs of the desktop app and the command line, which mobile lacks. They are injected rather than imported, so
 * that evaluating a module of this directory never loads a Node module.
 */
export interface NodeHost {
  readonly fs: typeof import("node:fs/promises");
  readonly path: typeof import("node:path");
  readonly http: typeof import("node:http");
  readonly https: typeof import("node:https");
  readonly childProcess: typeof import("node:child_process");
  readonly process: Pick<typeof import("node:process"), "pid" | "kill" | "platform">;
  readonly timers: Timers;
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}
