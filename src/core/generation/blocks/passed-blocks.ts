/**
 * Remembers, as hashes only, the blocks that a skill has passed: those of the model's results. An unchanged block is
 * its own result, and a changed one is in the note only once the user has accepted it.
 */
import * as z from "zod/mini";
import { computeSha256, encodeUtf8 } from "../../base/bytes.ts";
import type { DeviceStore } from "../../base/device-store.ts";
import { createWarning, type Problem } from "../../base/problem.ts";
import { createTaskQueue } from "../../base/task-queue.ts";
import { parseVersionedJson } from "../../base/versioned-json.ts";

export interface PassedBlocks {
  /** Returns those of `blockTexts` that have passed. A store that cannot be read has none. */
  find(scope: string, blockTexts: readonly string[]): Promise<Set<string>>;
  /** Returns a warning if the store could not be written. */
  update(scope: string, passedTexts: readonly string[], changedTexts: readonly string[]): Promise<Problem | null>;
}

/** A hash selects its bucket, so a run reads and writes a bounded amount however many blocks are stored. */
const BUCKET_COUNT = 64;
const MAX_BUCKET_HASHES = 1000;
const HASH_CHARS = 20;

const BUCKET_FORMAT = {
  versionKey: "version",
  version: 1,
  /** `hashes` starts with the least recently used. */
  schema: z.object({ version: z.literal(1), hashes: z.array(z.string()) }),
};

const getBucketKey = (hash: string) =>
  `blocks/${(parseInt(hash.slice(0, 2), 16) % BUCKET_COUNT).toString(16).padStart(2, "0")}`;

const computeHash = async (text: string) => (await computeSha256(encodeUtf8(text))).slice(0, HASH_CHARS);

async function hashBlocks(scope: string, blockTexts: readonly string[]): Promise<string[]> {
  const scopeHash = await computeHash(scope);
  return Promise.all(blockTexts.map((text) => computeHash(scopeHash + text)));
}

/** `scope` is all that a result depends on besides the block. Sessions that run side by side must share one instance. */
export function createPassedBlocks(store: DeviceStore): PassedBlocks {
  const updates = createTaskQueue();

  /** Null if the bucket must not be overwritten, because a later release wrote it. */
  async function readBucket(key: string): Promise<readonly string[] | null> {
    const stored = await store.read(key);
    if (!stored.ok || stored.value === null) return [];
    const bucket = parseVersionedJson(stored.value, BUCKET_FORMAT);
    return bucket.status === "valid" ? bucket.value.hashes : bucket.status === "newer" ? null : [];
  }

  async function updateBucket(key: string, added: readonly string[], removed: ReadonlySet<string>) {
    const stored = await readBucket(key);
    if (!stored) return null;
    const kept = stored.filter((hash) => !removed.has(hash));
    const hashes = [...kept, ...added.filter((hash) => getBucketKey(hash) === key)].slice(-MAX_BUCKET_HASHES);
    if (hashes.join() === stored.join()) return null;
    const result = await store.write(key, JSON.stringify({ version: BUCKET_FORMAT.version, hashes }));
    return result.ok ? null : result.problem;
  }

  const listBucketKeys = (hashes: readonly string[]) => [...new Set(hashes.map(getBucketKey))];

  return {
    async find(scope, blockTexts) {
      const hashes = await hashBlocks(scope, blockTexts);
      await updates.waitUntilIdle();
      const storedHashes = new Set((await Promise.all(listBucketKeys(hashes).map(readBucket))).flat());
      return new Set(blockTexts.filter((_, index) => storedHashes.has(hashes[index] ?? "")));
    },
    update: (scope, passedTexts, changedTexts) =>
      updates.enqueue(async () => {
        const added = await hashBlocks(scope, [...new Set(passedTexts)]);
        const removed = new Set([...added, ...(await hashBlocks(scope, changedTexts))]);
        const problems = await Promise.all(
          listBucketKeys([...removed]).map((key) => updateBucket(key, added, removed)),
        );
        const problem = problems.find(Boolean);
        return problem
          ? createWarning(problem.code, `The next run will send these blocks again. ${problem.message}`)
          : null;
      }),
  };
}
