import type { App } from "obsidian";
import { createDeviceStore, type DeviceStore } from "../../core/base/device-store.ts";

const DATABASE_ID_KEY = "skill-runner-store-id";
const DATABASE_VERSION = 1;
const OBJECT_STORE_NAME = "entries";

/** All vaults share one IndexedDB origin. Obsidian's local storage is per vault, so it holds the database's id. */
function getDatabaseName(app: App): string {
  const storedId: unknown = app.loadLocalStorage(DATABASE_ID_KEY);
  const id = typeof storedId === "string" ? storedId : crypto.randomUUID();
  if (id !== storedId) app.saveLocalStorage(DATABASE_ID_KEY, id);
  return `skill-runner-${id}`;
}

const openDatabase = (name: string) =>
  new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open(name, DATABASE_VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(OBJECT_STORE_NAME);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => {
      const isNewer = request.error?.name === "VersionError";
      reject(new Error(isNewer ? "a newer Skill Runner saved it. Update the plugin." : request.error?.message));
    };
  });

/** "0" is the character after "/". */
const getDirectoryRange = (directory: string) => IDBKeyRange.bound(`${directory}/`, `${directory}0`, false, true);

/** Opening a connection costs more than a transaction, so all users of a vault's database share one. */
const connections = new WeakMap<App, { userCount: number; database: Promise<IDBDatabase> | null }>();

/** The connection opens on the first call of `getDatabase`, and closes when its last user has called `release`. */
export function acquireConnection(app: App) {
  const connection = connections.get(app) ?? { userCount: 0, database: null };
  connections.set(app, connection);
  connection.userCount++;

  function closeDatabase(): void {
    void connection.database?.then((database) => database.close()).catch(() => {});
    connection.database = null;
  }

  async function openSharedDatabase(): Promise<IDBDatabase> {
    const database = await openDatabase(getDatabaseName(app));
    // The browser closes a connection when its data is cleared, and an open one would block an upgrade.
    database.onclose = database.onversionchange = closeDatabase;
    return database;
  }

  return {
    getDatabase: (): Promise<IDBDatabase> =>
      (connection.database ??= openSharedDatabase()).catch((error) => {
        closeDatabase();
        throw error;
      }),
    release(): void {
      if (--connection.userCount === 0) closeDatabase();
    },
  };
}

/**
 * The vault's `DeviceStore`. Creating it performs no I/O, and each operation releases its connection, so it needs no
 * disposal. Operations take effect in the order of the calls, across all instances.
 */
export function createIndexedDbStore(app: App): DeviceStore {
  /** Resolves to the value of `sendRequests` once the transaction has committed. */
  async function runTransaction<T>(mode: IDBTransactionMode, sendRequests: (store: IDBObjectStore) => T): Promise<T> {
    const connection = acquireConnection(app);
    try {
      const transaction = (await connection.getDatabase()).transaction(OBJECT_STORE_NAME, mode);
      const requests = sendRequests(transaction.objectStore(OBJECT_STORE_NAME));
      return await new Promise<T>((resolve, reject) => {
        transaction.oncomplete = () => resolve(requests);
        transaction.onabort = () => reject(transaction.error ?? new Error("the transaction was aborted."));
        // Saves the round trip that an automatic commit waits for.
        transaction.commit();
      });
    } finally {
      connection.release();
    }
  }

  return createDeviceStore("this device's storage (IndexedDB)", {
    async read(key) {
      const request = await runTransaction("readonly", (store) => store.get(key));
      return request.result === undefined ? null : String(request.result);
    },
    write: (key, value) => runTransaction("readwrite", (store) => store.put(value, key)),
    delete: (keys) => runTransaction("readwrite", (store) => keys.map((key) => store.delete(key))),
    listKeys: async (directory) =>
      (await runTransaction("readonly", (store) => store.getAllKeys(getDirectoryRange(directory)))).result as string[],
    async readAll(directory) {
      const range = getDirectoryRange(directory);
      const { keys, values } = await runTransaction("readonly", (store) => ({
        keys: store.getAllKeys(range),
        values: store.getAll(range),
      }));
      return new Map(keys.result.map((key, index) => [key as string, String(values.result[index])]));
    },
    isFullError: (error) => error instanceof DOMException && error.name === "QuotaExceededError",
  });
}
