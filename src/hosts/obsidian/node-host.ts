import { Platform } from "obsidian";
import type { NodeHost } from "../node/host.ts";

/** The plugin's only import of Node modules. Returns null on mobile, and in the desktop app's mobile emulation. */
export async function loadNodeHost(): Promise<NodeHost | null> {
  if (Platform.isDesktop && Platform.isDesktopApp) {
    const [fs, path, http, https, childProcess, os, nodeProcess] = await Promise.all([
      import("node:fs/promises"),
      import("node:path"),
      import("node:http"),
      import("node:https"),
      import("node:child_process"),
      import("node:os"),
      import("node:process"),
    ]);
    return {
      fs,
      path,
      http,
      https,
      childProcess,
      process: nodeProcess,
      timers: window,
      home: os.homedir(),
      env: nodeProcess.env,
    };
  }
  return null;
}
