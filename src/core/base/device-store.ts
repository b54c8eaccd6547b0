import { createFailure, createSuccess, getErrorMessage, type Result } from "./problem.ts";

/**
 * Text that stays on this device, outside the vault and its sync.
 *
 * A key is a path whose segments each consist of 1 to 128 lowercase ASCII letters, digits and hyphens, such as
 * `history/runs/42`. No method rejects: a failure has the code `store-full` or `store-unavailable`.
 */
export interface DeviceStore {
  /** Resolves to null if `key` has no value. */
  read(key: string): Promise<Result<string | null>>;
  /** Atomic: after a crash or a failure, `key` has either its old value or `value`. */
  write(key: string, value: string): Promise<Result<null>>;
  /** Ignores a key that has no value. */
  delete(keys: readonly string[]): Promise<Result<null>>;
  /** The keys that start with `${directory}/`, in ascending order. */
  listKeys(directory: string): Promise<Result<string[]>>;
  /** The keys of `listKeys`, with their values. */
  readAll(directory: string): Promise<Result<Map<string, string>>>;
}

/** The operations that a host implements. They may reject. */
export interface DeviceStoreBackend {
  read(key: string): Promise<string | null>;
  write(key: string, value: string): Promise<unknown>;
  delete(keys: readonly string[]): Promise<unknown>;
  listKeys(directory: string): Promise<string[]>;
  readAll(directory: string): Promise<Map<string, string>>;
  isFullError(error: unknown): boolean;
}

/** Such a key is a valid relative path on every file system, including one that ignores case. */
const KEY_PATTERN = /^[a-z0-9-]{1,128}(\/[a-z0-9-]{1,128})*$/;

/** Adds key validation and error mapping to `backend`. `location` names the store in messages. */
export function createDeviceStore(location: string, backend: DeviceStoreBackend): DeviceStore {
  async function runOperation<T>(keys: readonly string[], operation: () => Promise<T>): Promise<Result<T>> {
    const invalidKey = keys.find((key) => !KEY_PATTERN.test(key));
    if (invalidKey !== undefined)
      return createFailure("store-unavailable", `Invalid key "${invalidKey}": expected segments of a-z, 0-9 and "-".`);
    try {
      return createSuccess(await operation());
    } catch (error) {
      return backend.isFullError(error)
        ? createFailure("store-full", `There is no space left in ${location}.`)
        : createFailure("store-unavailable", `Cannot use ${location}: ${getErrorMessage(error)}`);
    }
  }
  return {
    read: (key) => runOperation([key], () => backend.read(key)),
    write: (key, value) => runOperation([key], () => backend.write(key, value).then(() => null)),
    delete: (keys) => runOperation(keys, () => backend.delete(keys).then(() => null)),
    listKeys: (directory) => runOperation([directory], () => backend.listKeys(directory)),
    readAll: (directory) => runOperation([directory], () => backend.readAll(directory)),
  };
}
