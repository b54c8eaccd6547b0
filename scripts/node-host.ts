import childProcess from "node:child_process";
import fs from "node:fs/promises";
import http from "node:http";
import https from "node:https";
import path from "node:path";
import type { NodeHost } from "../src/hosts/node/host.ts";

/** Creates the `NodeHost` for code that runs directly in Node: the command line, tests and benchmarks. */
export const createNodeHost = (home: string, env: NodeHost["env"] = {}): NodeHost => ({
  fs,
  path,
  http,
  https,
  childProcess,
  process,
  timers: globalThis,
  home,
  env,
});
