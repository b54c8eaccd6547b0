import { createDeviceStore } from "../../src/core/base/device-store.ts";

/** A `DeviceStore` over `values`. A write fails with `store-full` if the values would exceed `limits.maxChars`. */
export function createMemoryDeviceStore(values = new Map<string, string>(), limits = { maxChars: Infinity }) {
  const listKeys = (directory: string) => [...values.keys()].filter((key) => key.startsWith(`${directory}/`)).sort();
  const store = createDeviceStore("the test's store", {
    read: async (key) => values.get(key) ?? null,
    async write(key, value) {
      const countOtherChars = () =>
        [...values].reduce((sum, [otherKey, text]) => sum + (otherKey === key ? 0 : text.length), 0);
      if (limits.maxChars < Infinity && countOtherChars() + value.length > limits.maxChars) throw new RangeError();
      values.set(key, value);
    },
    delete: async (keys) => keys.forEach((key) => values.delete(key)),
    listKeys: async (directory) => listKeys(directory),
    readAll: async (directory) => new Map(listKeys(directory).map((key) => [key, values.get(key) ?? ""])),
    isFullError: (error) => error instanceof RangeError,
  });
  return { ...store, values, limits };
}
