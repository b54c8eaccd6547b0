/** Direct access to the plugin's IndexedDB database in the stand-in host. The plugin must have used it once. */
import type { StandInHost } from "../host/launch.ts";

const runTransaction = <T>(host: StandInHost, sendRequests: string): Promise<T> =>
  host.page.evaluate(`new Promise((resolve, reject) => {
    const opening = indexedDB.open("skill-runner-" + app.loadLocalStorage("skill-runner-store-id"));
    opening.onerror = () => reject(opening.error);
    opening.onupgradeneeded = () => opening.result.createObjectStore("entries");
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("entries", "readwrite");
      const store = transaction.objectStore("entries");
      const values = {};
      ${sendRequests}
      transaction.oncomplete = () => resolve(values);
      opening.result.close();
    };
  })`);

export const readDeviceStore = (host: StandInHost): Promise<Record<string, string>> =>
  runTransaction(
    host,
    `store.openCursor().onsuccess = ({ target: { result: cursor } }) => {
      if (cursor) values[cursor.key] = cursor.value;
      cursor?.continue();
    };`,
  );

export const writeDeviceStore = (host: StandInHost, entries: Record<string, string>): Promise<unknown> =>
  runTransaction(host, `for (const [key, value] of ${JSON.stringify(Object.entries(entries))}) store.put(value, key);`);

export const countStoredRuns = async (host: StandInHost): Promise<number> =>
  Object.keys(await readDeviceStore(host)).filter((key) => key.startsWith("history/summaries/")).length;
