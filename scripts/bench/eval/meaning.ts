/** Scores the checks on the labelled edits of `prose/meaning.jsonl`. Even rows are for tuning, and odd rows are held out. */
import { createHash } from "node:crypto";
import type { ModelTarget } from "../../../src/core/generation/target.ts";
import { selectPassage } from "../../../src/core/passage/passage.ts";
import { judgeReview } from "../../../src/core/runs/meaning/judge-edits.ts";
import { createMeaningJudge } from "../../../src/core/runs/meaning/judge.ts";
import { createReview, type Review } from "../../../src/core/runs/review.ts";
import { createRequestScheduler } from "../../../src/core/runs/scheduler.ts";
import { DEFAULT_EXPECTED_CHANGES } from "../../../src/core/skills/expected-changes.ts";
import { reportMeasurement } from "../measure.ts";
import { readProseRows } from "./corrections.ts";

interface MeaningRow {
  readonly id: string;
  readonly before: string;
  readonly after: string;
  readonly faithful: boolean;
  readonly kind: string;
}

type ScoredRow = MeaningRow & { readonly isFlagged: boolean };

/** In a fixed random order. The hash is salted, since the plain hashes of the ids are not uniform across kinds. */
export async function readMeaningRows(dataDirectory: string, isHeldOut: boolean): Promise<MeaningRow[]> {
  const hashId = ({ id }: MeaningRow) => createHash("sha256").update(`sample ${id}`).digest("hex");
  const rows = await readProseRows<MeaningRow>(dataDirectory, "meaning");
  return rows.filter((_, index) => index % 2 === Number(isHeldOut)).sort((a, b) => (hashId(a) < hashId(b) ? -1 : 1));
}

export const createEditReview = (before: string, after: string): Review =>
  createReview(
    {
      passage: selectPassage(before, 0, before.length).passage,
      outputKind: "rewrite",
      expectedChanges: DEFAULT_EXPECTED_CHANGES,
    },
    after,
  );

export function reportDetection(
  label: string,
  rows: readonly ScoredRow[],
  targets: { minCaught: number; maxFalseAlarms: number },
): void {
  const countFlagged = (group: readonly ScoredRow[]) => group.filter(({ isFlagged }) => isFlagged).length;
  const formatShare = (group: readonly ScoredRow[]) => `${countFlagged(group)} of ${group.length}`;
  for (const isFaithful of [false, true]) {
    const group = rows.filter(({ faithful }) => faithful === isFaithful);
    const kinds = [...Map.groupBy(group, ({ kind }) => kind)].map(
      ([kind, members]) => `${kind} ${formatShare(members)}`,
    );
    reportMeasurement(
      `${label}, ${isFaithful ? "false alarms" : "changed meanings caught"}, in percent`,
      (100 * countFlagged(group)) / group.length,
      `${formatShare(group)}: ${kinds.sort().join(", ")}`,
      isFaithful ? { atMost: targets.maxFalseAlarms } : { atLeast: targets.minCaught },
    );
  }
}

/** Takes `count` faithful and `count` unfaithful edits. The model is not asked about one that has a finding already. */
export async function scoreMeaning(
  { endpoint, model }: ModelTarget,
  dataDirectory: string,
  { count, isHeldOut }: { count: number; isHeldOut: boolean },
): Promise<void> {
  const rows = await readMeaningRows(dataDirectory, isHeldOut);
  const sample = [...Map.groupBy(rows, ({ faithful }) => faithful).values()].flatMap((group) => group.slice(0, count));
  const judge = createMeaningJudge(createRequestScheduler(endpoint.timers));
  const { signal } = new AbortController();
  const results: ScoredRow[] = [];
  for (const row of sample) {
    const unjudged = createEditReview(row.before, row.after);
    const { review, problem } =
      unjudged.getFindings().length > 0
        ? { review: unjudged, problem: null }
        : await judgeReview({ judge, endpoint, signal }, unjudged);
    if (problem) throw new Error(problem.message);
    results.push({ ...row, isFlagged: review.getFindings().length > 0 });
  }
  reportDetection(`With ${model.id}`, results, { minCaught: 80, maxFalseAlarms: 8 });
}
