/**
 * The stored form of a run: a summary for the list, and a record that is read only to search, resume or restore it.
 *
 * The schemas check what a run cannot do without, and keep every other field. Adding a field to `RunState` therefore
 * needs no new version, provided that its constructor has a default for it. Changing the meaning of one does.
 */
import * as z from "zod/mini";
import type { VersionedFormat } from "../../base/versioned-json.ts";
import { OUTPUT_KINDS } from "../../skills/output/kind.ts";
import { storedReviewSchema } from "./stored-review.ts";
import { textAnchorSchema } from "./text-anchor.ts";
import { createTextTableSchema } from "./text-table.ts";
import { replacementSchema } from "./written-edit.ts";

export const HISTORY_VERSION = 1;

const summarySchema = z.looseObject({
  version: z.literal(HISTORY_VERSION),
  /** Empty if the passage belongs to no note. */
  notePath: z.string(),
  skillName: z.nullable(z.string()),
  instruction: z.string(),
  excerpt: z.string(),
  /** The model of the selected attempt. Empty if no request was sent. */
  model: z.string(),
  attemptCount: z.number(),
  /** The start of the latest attempt, and the last save, in milliseconds since the epoch. */
  startedAt: z.number(),
  savedAt: z.number(),
  /** The number of writes and of changes that were accepted in the note. */
  appliedCount: z.number(),
  isRestorable: z.boolean(),
  isRestored: z.boolean(),
  /** The size of the record in UTF-8. */
  byteCount: z.number(),
});

const resultSchema = z.looseObject({
  generation: z.looseObject({ status: z.string(), text: z.string() }),
  durationMs: z.number(),
  review: storedReviewSchema,
  uneditedReview: z.optional(storedReviewSchema),
  discardedReview: z.optional(storedReviewSchema),
});

const attemptSchema = z.looseObject({
  options: z.looseObject({ followUps: z.array(z.looseObject({ instruction: z.string() })) }),
  startedAt: z.number(),
  result: resultSchema,
  otherResults: z.optional(z.partialRecord(z.enum(OUTPUT_KINDS), resultSchema)),
});

/** The result of `encodeRunState`. */
export const storedStateSchema = z.looseObject({
  input: z.looseObject({
    passage: z.looseObject({ text: z.string(), blockContext: z.string() }),
    instruction: z.string(),
    outputKind: z.enum(OUTPUT_KINDS),
  }),
  attempts: z.array(attemptSchema).check(z.minLength(1)),
  selectedIndex: z.number(),
  writes: z.optional(
    z.array(z.looseObject({ replacement: z.nullable(replacementSchema), insertion: z.optional(replacementSchema) })),
  ),
});

const recordSchema = z.object({
  presenterId: z.string(),
  location: z.object({
    /** The text in the note that the run belongs to. */
    anchor: textAnchorSchema,
    /** The passage's range when an editor last showed it, with any changes that were made inside it. */
    latestAnchor: z.optional(textAnchorSchema),
    /** The changes that were accepted in the note, as one replacement that keeps the user's own edits. */
    reviewReplacement: z.optional(replacementSchema),
    /** The comments and the gaps in the passage, which are never sent, as offsets from its start. */
    privateSpans: z.array(z.object({ from: z.number(), to: z.number() })),
  }),
  state: storedStateSchema,
});

export type StoredSummary = z.infer<typeof summarySchema>;
export type StoredResult = z.infer<typeof resultSchema>;
export type RunRecord = z.infer<typeof recordSchema>;

export const SUMMARY_FORMAT: VersionedFormat<StoredSummary> = {
  versionKey: "version",
  version: HISTORY_VERSION,
  schema: summarySchema,
};

export const RECORD_FORMAT: VersionedFormat<RunRecord> = {
  versionKey: "version",
  version: HISTORY_VERSION,
  schema: createTextTableSchema(HISTORY_VERSION, recordSchema),
};
