import { createDeviceStore, type DeviceStore } from "../../core/base/device-store.ts";
import { getErrorCode } from "../../core/base/problem.ts";
import { writeFileAtomically } from "./atomic-write.ts";
import type { NodeHost } from "./host.ts";

const FILE_EXTENSION = ".json";

/** `skill-runner` in `XDG_STATE_HOME`, or in the platform's usual directory. The XDG rules ignore a relative path. */
export function getStateDirectory({ env, home, path, process }: NodeHost): string {
  if (env.XDG_STATE_HOME && path.isAbsolute(env.XDG_STATE_HOME)) return path.join(env.XDG_STATE_HOME, "skill-runner");
  if (process.platform === "darwin") return path.join(home, "Library", "Application Support", "skill-runner");
  if (process.platform === "win32")
    return path.join(env.LOCALAPPDATA || path.join(home, "AppData", "Local"), "skill-runner");
  return path.join(home, ".local", "state", "skill-runner");
}

function ignoreMissingFile(error: unknown): null {
  if (getErrorCode(error) === "ENOENT") return null;
  throw error;
}

/** The command line's `DeviceStore`: one file for each key, in directories that only the user can open. */
export function createStateDirectoryStore(node: NodeHost): DeviceStore {
  const { fs, path } = node;
  const root = getStateDirectory(node);
  const getFilePath = (key: string) => path.join(root, key + FILE_EXTENSION);
  const read = (key: string) => fs.readFile(getFilePath(key), "utf8").catch(ignoreMissingFile);

  async function listKeys(directory: string): Promise<string[]> {
    const names = await fs.readdir(path.join(root, directory), { recursive: true }).catch(ignoreMissingFile);
    return (names ?? [])
      .filter((name) => name.endsWith(FILE_EXTENSION))
      .map((name) => `${directory}/${name.slice(0, -FILE_EXTENSION.length).replaceAll(path.sep, "/")}`)
      .sort();
  }

  return createDeviceStore(`the state directory "${root}"`, {
    read,
    async write(key, value) {
      await fs.mkdir(path.dirname(getFilePath(key)), { recursive: true, mode: 0o700 });
      await writeFileAtomically(node, getFilePath(key), value);
    },
    async delete(keys) {
      for (const key of keys) await fs.rm(getFilePath(key), { force: true });
    },
    listKeys,
    async readAll(directory) {
      const valuesByKey = new Map<string, string>();
      for (const key of await listKeys(directory)) {
        const value = await read(key);
        if (value !== null) valuesByKey.set(key, value);
      }
      return valuesByKey;
    },
    isFullError: (error) => getErrorCode(error) === "ENOSPC" || getErrorCode(error) === "EDQUOT",
  });
}
