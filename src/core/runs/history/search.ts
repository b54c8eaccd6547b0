import { formatCount } from "../../base/format.ts";
import { createWarning, type Problem } from "../../base/problem.ts";
import { createTaskQueue } from "../../base/task-queue.ts";
import { scheduleTimeout, type Timers } from "../../base/timers.ts";
import type { RunRecord } from "./record-format.ts";
import type { RunHistory, RunSummary } from "./run-history.ts";

/** The number of records that are parsed in one task. */
const BATCH_RECORD_COUNT = 50;

/** Ignores letter case and diacritics. */
const normalizeSearchText = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();

function getSearchText({ state: { input, attempts } }: RunRecord): string {
  const attemptTexts = attempts.flatMap(({ options, result }) => [
    ...options.followUps.map(({ instruction }) => instruction),
    result.review.proposedText,
  ]);
  return normalizeSearchText([...new Set([input.instruction, input.passage.text, ...attemptTexts])].join("\n"));
}

/** The passages, instructions and results of stored runs. A record is read once, and again only after it was saved. */
export function createSearchIndex(history: RunHistory, timers: Timers) {
  const queue = createTaskQueue();
  /** `text` is null if the record cannot be read. */
  const entriesById = new Map<string, { savedAt: number; text: string | null }>();

  const isStale = ({ id, savedAt }: RunSummary) => entriesById.get(id)?.savedAt !== savedAt;

  async function indexRuns(runs: readonly RunSummary[]): Promise<void> {
    const getRecord =
      runs.length > BATCH_RECORD_COUNT ? await history.readAllRecords() : (id: string) => history.readRecord(id);
    for (const [index, { id, savedAt }] of runs.entries()) {
      if (index > 0 && index % BATCH_RECORD_COUNT === 0)
        await new Promise<void>((resolve) => scheduleTimeout(timers, 0, resolve));
      const record = await getRecord(id);
      entriesById.set(id, { savedAt, text: record.ok ? getSearchText(record.value) : null });
    }
  }

  return {
    isStale,
    getText: (id: string): string => entriesById.get(id)?.text ?? "",
    /** Indexes `runs`. Resolves to a warning if some could not be read. */
    update: (runs: readonly RunSummary[]): Promise<Problem[]> =>
      queue.enqueue(async () => {
        await indexRuns(runs.filter(isStale));
        const count = runs.filter(({ id }) => entriesById.get(id)?.text === null).length;
        const message = `The text of ${formatCount(count, "run")} cannot be read, and was not searched.`;
        return count > 0 ? [createWarning("history-unsearched", message)] : [];
      }),
  };
}

/** Returns the runs that have every word of `query` in their note's path, their skill, their model or their text. */
export function filterRuns(runs: readonly RunSummary[], query: string, getText: (id: string) => string): RunSummary[] {
  const terms = normalizeSearchText(query).split(/\s+/).filter(Boolean);
  if (terms.length === 0) return [...runs];
  return runs.filter(({ id, notePath, skillName, model, instruction, excerpt }) => {
    const summaryText = normalizeSearchText([notePath, skillName, model, instruction, excerpt].join("\n"));
    return terms.every((term) => summaryText.includes(term) || getText(id).includes(term));
  });
}
