/** The Node modules that the desktop app lets a plugin require. */
import { callNode, recordMethodCalls } from "../bridge.ts";
import { createHttpModule } from "./http.ts";

function deserializeResult(value) {
  if (Array.isArray(value)) return value.map(deserializeResult);
  if (!value?.$kind) return value;
  const createKindPredicate = (kind) => () => value.$kind === kind;
  const times = "mtimeMs" in value ? { mtime: new Date(value.mtimeMs), ctime: new Date(value.ctimeMs) } : {};
  return {
    ...value,
    ...times,
    isFile: createKindPredicate("file"),
    isDirectory: createKindPredicate("directory"),
    isSymbolicLink: createKindPredicate("link"),
  };
}

const createBridgedMethods = (methods, ...prefix) =>
  Object.fromEntries(
    methods.map((name) => [name, async (...args) => deserializeResult(await callNode(...prefix, name, ...args))]),
  );

const FS_METHODS =
  `access appendFile chmod copyFile cp link lstat mkdir mkdtemp readFile readdir readlink realpath rename
  rm rmdir stat symlink unlink utimes writeFile`.split(/\s+/);

export const fs = {
  ...createBridgedMethods(FS_METHODS, "callFs"),
  constants: { F_OK: 0, R_OK: 4, W_OK: 2, O_RDONLY: 0, O_NONBLOCK: 2048, O_NOFOLLOW: 131072, COPYFILE_EXCL: 1 },
  async open(...args) {
    const fd = await callNode("callFs", "open", ...args);
    return {
      ...createBridgedMethods(["close", "readFile", "stat", "sync", "writeFile"], "callFileHandle", fd),
      async read(buffer, ...readArguments) {
        const result = await callNode("callFileHandle", fd, "read", buffer, ...readArguments);
        buffer.set(result.buffer);
        return { bytesRead: result.bytesRead, buffer };
      },
    };
  },
};

function normalizeSegments(path) {
  const segments = [];
  for (const part of path.split("/")) {
    if (part === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (part === ".." ? !path.startsWith("/") : part !== "" && part !== ".") segments.push(part);
  }
  return segments;
}

/** `path.posix`, with "/" as the working directory. */
export const path = {
  sep: "/",
  delimiter: ":",
  isAbsolute: (input) => input.startsWith("/"),
  normalize(input) {
    const body = (input.startsWith("/") ? "/" : "") + normalizeSegments(input).join("/") || ".";
    return input.endsWith("/") && body !== "/" ? `${body}/` : body;
  },
  join: (...parts) => path.normalize(parts.filter(Boolean).join("/")),
  resolve: (...parts) =>
    `/${normalizeSegments(parts.reduce((base, part) => (part.startsWith("/") ? part : `${base}/${part}`), "/")).join("/")}`,
  relative(from, to) {
    const [fromSegments, toSegments] = [from, to].map((input) => normalizeSegments(path.resolve(input)));
    let commonCount = 0;
    while (commonCount < fromSegments.length && fromSegments[commonCount] === toSegments[commonCount]) commonCount++;
    return [...fromSegments.slice(commonCount).fill(".."), ...toSegments.slice(commonCount)].join("/");
  },
  dirname: (input) => input.replace(/\/?[^/]*\/*$/, "") || (input.startsWith("/") ? "/" : "."),
  basename(input, suffix) {
    const name = input.replace(/\/+$/, "").split("/").at(-1);
    return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
  },
  extname: (input) => (path.basename(input) === ".." ? "" : (/.(\.[^.]*)$/.exec(path.basename(input))?.[1] ?? "")),
  parse(input) {
    const [base, ext] = [path.basename(input), path.extname(input)];
    const dir = input.includes("/") ? path.dirname(input) : "";
    return { root: input.startsWith("/") ? "/" : "", dir, base, ext, name: path.basename(base, ext) };
  },
};
path.posix = path;

/** Fails as `child_process` does when `program` is not installed. */
function failWithEnoent(program, ...rest) {
  const error = Object.assign(new Error(`spawn ${program} ENOENT`), { code: "ENOENT" });
  if (typeof rest.at(-1) !== "function") throw error;
  queueMicrotask(() => rest.at(-1)(error, "", ""));
}

export function createNodeModules(home, env) {
  const childProcess = { exec: failWithEnoent, execFile: failWithEnoent, spawn: failWithEnoent };
  return {
    "node:fs/promises": recordMethodCalls("fs", { ...fs }, [...FS_METHODS, "open"]),
    "node:path": path,
    "node:os": { homedir: () => home, platform: () => "linux" },
    "node:process": {
      pid: 1,
      kill: (pid) => pid === 1,
      env: { HOME: home, ...env },
      platform: "linux",
      arch: "x64",
      versions: {},
    },
    "node:child_process": recordMethodCalls("child_process", childProcess, Object.keys(childProcess)),
    "node:http": createHttpModule("http"),
    "node:https": createHttpModule("https"),
  };
}
