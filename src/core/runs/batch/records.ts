/** Versioned JSON values in a `DeviceStore`. */
import type { DeviceStore } from "../../base/device-store.ts";
import { createFailure, createSuccess, type Result } from "../../base/problem.ts";
import { parseVersionedJson, type VersionedFormat } from "../../base/versioned-json.ts";

export function parseRecord<T>(key: string, text: string, format: VersionedFormat<T>): Result<T> {
  const parsed = parseVersionedJson(text, format);
  if (parsed.status === "valid") return createSuccess(parsed.value);
  const reason = parsed.status === "newer" ? "a later version of Skill Runner wrote it" : parsed.reason;
  return createFailure("unreadable-record", `Cannot read the stored record "${key}": ${reason}.`);
}

/** Resolves to null if `key` has no value. */
export async function readRecord<T>(
  store: DeviceStore,
  key: string,
  format: VersionedFormat<T>,
): Promise<Result<T | null>> {
  const text = await store.read(key);
  if (!text.ok) return text;
  return text.value === null ? createSuccess(null) : parseRecord(key, text.value, format);
}

export const writeRecord = (
  store: DeviceStore,
  key: string,
  { versionKey, version }: VersionedFormat<unknown>,
  value: object,
): Promise<Result<null>> => store.write(key, JSON.stringify({ [versionKey]: version, ...value }));
