/** Remembers, as hashes only, the changes that the user has rejected. */
import * as z from "zod/mini";
import { computeSha256, encodeUtf8 } from "../../base/bytes.ts";
import type { DeviceStore } from "../../base/device-store.ts";
import { createSuccess, type Result } from "../../base/problem.ts";
import { createTaskQueue } from "../../base/task-queue.ts";
import { parseVersionedJson } from "../../base/versioned-json.ts";

const LOG_KEY = "terms/rejections";
const MAX_HASH_COUNT = 500;
const HASH_CHARS = 16;

const LOG_FORMAT = {
  versionKey: "version",
  version: 1,
  /** One entry for each rejection, oldest first. */
  schema: z.object({ version: z.literal(1), hashes: z.array(z.string()) }),
};

export interface RejectionLog {
  /** Adds one rejection of `changeText`, or takes one back. Resolves to the number that are then stored for it. */
  record(changeText: string, isRejected: boolean): Promise<Result<number>>;
}

export function createRejectionLog(store: DeviceStore): RejectionLog {
  const updates = createTaskQueue();
  return {
    record: (changeText, isRejected) =>
      updates.enqueue(async () => {
        const hash = (await computeSha256(encodeUtf8(changeText))).slice(0, HASH_CHARS);
        const stored = await store.read(LOG_KEY);
        if (!stored.ok) return stored;
        const log = parseVersionedJson(stored.value ?? "", LOG_FORMAT);
        if (log.status === "newer") return createSuccess(0);
        const previous = log.status === "valid" ? log.value.hashes : [];
        const lastIndex = previous.lastIndexOf(hash);
        const hashes = isRejected
          ? [...previous, hash].slice(-MAX_HASH_COUNT)
          : previous.filter((_, index) => index !== lastIndex);
        const written = await store.write(LOG_KEY, JSON.stringify({ version: LOG_FORMAT.version, hashes }));
        return written.ok ? createSuccess(hashes.filter((each) => each === hash).length) : written;
      }),
  };
}
