/** The records of the plugin's batch. */
import * as z from "zod/mini";
import { OUTPUT_KINDS } from "../../skills/output/kind.ts";
import { storedStateSchema } from "../history/record-format.ts";

const jobSchema = z.object({
  skillName: z.nullable(z.string()),
  instruction: z.string(),
  outputKind: z.enum(OUTPUT_KINDS),
  /** The notes that accompany each request, as the user confirmed them. */
  sourceLinks: z.array(z.string()),
  /** The destination that the user confirmed. A later change of the default does not redirect the queue. */
  overrides: z.object({ connection: z.optional(z.string()), model: z.optional(z.string()) }),
});

const definitionSchema = z.object({
  job: jobSchema,
  scopeLabel: z.string(),
  destinationLabel: z.string(),
  entries: z.array(z.object({ path: z.string(), sizeBytes: z.number() })),
  isCancelled: z.boolean(),
  /** Names the undo journal, which outlives the batch. */
  journalId: z.string(),
});

const summarySchema = z.object({
  /** `conflict`: the result could not be written, usually because the note has changed. */
  status: z.enum(["ready", "unchanged", "skipped", "failed", "applied", "conflict"]),
  /** Whether the result has something to write. */
  canApply: z.boolean(),
  /** The verdict of `findReviewReason`. */
  isClean: z.boolean(),
  /** The size of the result, such as "3 changes". */
  label: z.string(),
  findingCount: z.number(),
  /** The first findings and problems, shortened. */
  messages: z.array(z.string()),
  /** Why the last write or undo left the note alone. */
  writeProblem: z.optional(z.string()),
});

const resultSchema = z.object({
  /** The note's content that the run read. */
  source: z.string(),
  state: storedStateSchema,
});

export type BatchJob = Readonly<z.infer<typeof jobSchema>>;
export type BatchDefinition = Readonly<z.infer<typeof definitionSchema>>;
/** What stays in memory about a finished note. Its size does not depend on the note's. */
export type NoteSummary = Readonly<z.infer<typeof summarySchema>>;

export const DEFINITION_FORMAT = { versionKey: "version", version: 1, schema: definitionSchema };
export const SUMMARY_FORMAT = { versionKey: "version", version: 1, schema: summarySchema };
export const RESULT_FORMAT = { versionKey: "version", version: 1, schema: resultSchema };
