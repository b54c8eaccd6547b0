import { diffArrays } from "diff";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { runChecks } from "../../src/core/checks/check.ts";
import { REWRITE_CHECKS } from "../../src/core/checks/rewrite-checks.ts";
import { applyChanges, type Change } from "../../src/core/diff/changes.ts";
import { diffWords } from "../../src/core/diff/diff.ts";
import { createRunRequest } from "../../src/core/generation/create-request.ts";
import { REWRITE_HANDLER } from "../../src/core/generation/outputs/rewrite.ts";
import { selectPassage } from "../../src/core/passage/passage.ts";
import type { ExpectedChange } from "../../src/core/skills/expected-changes.ts";
import { generateProse, generateRevision } from "./generated-text.ts";
import { formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";

interface RevisionPair {
  readonly before: string;
  readonly after: string;
}

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const segmentWords = (text: string) => Array.from(segmenter.segment(text), (entry) => entry.segment);

/** The baseline: one `diffArrays` over all the words. A deletion and the insertion beside it count as one change. */
function computeBaselineDiff(oldWords: string[], newWords: string[]): Change[] {
  const changes: Change[] = [];
  let offset = 0;
  for (const { value, added, removed } of diffArrays(oldWords, newWords)) {
    const text = value.join("");
    if (added || removed) {
      const adjacent = changes.at(-1)?.to === offset ? changes.pop() : undefined;
      const insert = (adjacent?.insert ?? "") + (added ? text : "");
      changes.push({ from: adjacent?.from ?? offset, to: removed ? offset + text.length : offset, insert });
    }
    if (!added) offset += text.length;
  }
  return changes;
}

function getWordBoundaries(words: readonly string[]): Set<number> {
  let offset = 0;
  return new Set([0, ...words.map((word) => (offset += word.length))]);
}

function countSplitWords(oldWords: readonly string[], newWords: readonly string[], changes: readonly Change[]): number {
  const [oldBoundaries, newBoundaries] = [getWordBoundaries(oldWords), getWordBoundaries(newWords)];
  let shift = 0;
  return changes.filter(({ from, to, insert }) => {
    const start = from + shift;
    shift += insert.length - (to - from);
    return !(
      oldBoundaries.has(from) &&
      oldBoundaries.has(to) &&
      newBoundaries.has(start) &&
      newBoundaries.has(start + insert.length)
    );
  }).length;
}

/** Checks that applying `changes` to `before` gives `after`, and that applying their inverse to `after` gives `before`. */
function isReversible({ before, after }: RevisionPair, changes: readonly Change[]): boolean {
  let shift = 0;
  const undo = changes.map(({ from, to, insert }) => {
    const start = from + shift;
    shift += insert.length - (to - from);
    return { from: start, to: start + insert.length, insert: before.slice(from, to) };
  });
  return applyChanges(before, changes) === after && applyChanges(after, undo) === before;
}

async function compareWithBaseline(
  name: string,
  revisions: readonly RevisionPair[],
  minSpeedup: number,
): Promise<void> {
  let words: (readonly [string[], string[]])[] = [];
  let baselineChanges: Change[][] = [];
  let actualChanges: Change[][] = [];
  const segmentMs = await measureMedianMs(
    () => (words = revisions.map((revision) => [segmentWords(revision.before), segmentWords(revision.after)])),
    1,
  );
  const baselineDiffMs = await measureMedianMs(
    () => (baselineChanges = words.map(([oldWords, newWords]) => computeBaselineDiff(oldWords, newWords))),
    1,
  );
  const actualMs = await measureMedianMs(
    () => (actualChanges = revisions.map((revision) => diffWords(revision.before, revision.after))),
    3,
  );
  const detail = `${formatMs(actualMs)} against ${formatMs(segmentMs)} to segment and ${formatMs(baselineDiffMs)} to diff`;
  reportMeasurement(`${name}, times faster`, (segmentMs + baselineDiffMs) / actualMs, detail, { atLeast: minSpeedup });

  const irreversibleCount = revisions.filter(
    (revision, index) => !isReversible(revision, actualChanges[index] ?? []),
  ).length;
  reportMeasurement("  pairs that break a law", irreversibleCount, "", { atMost: 0 });
  const splitWordCount = words.reduce(
    (sum, [oldWords, newWords], index) => sum + countSplitWords(oldWords, newWords, actualChanges[index] ?? []),
    0,
  );
  reportMeasurement("  changes that cut a word", splitWordCount, "", { atMost: 0 });
  const countMarkedChars = (changeLists: Change[][]) =>
    changeLists.flat().reduce((sum, change) => sum + change.to - change.from + change.insert.length, 0);
  const countChanges = (changeLists: Change[][]) => changeLists.flat().length;
  const hasTargets = revisions.length > 1;
  for (const [label, measure, atMost] of [
    ["characters marked", countMarkedChars, 1.1],
    ["changes", countChanges, 0.6],
  ] as const) {
    const totals = `${measure(actualChanges)} against ${measure(baselineChanges)}`;
    reportMeasurement(
      `  ${label}, ratio`,
      measure(actualChanges) / measure(baselineChanges),
      totals,
      hasTargets ? { atMost } : undefined,
    );
  }
}

/** Returns the bytes that `operation` allocates, including garbage: an upper bound on its peak usage. */
function measureAllocatedBytes(operation: () => unknown): number {
  const profiler = new GCProfiler();
  const start = getHeapStatistics().used_heap_size;
  profiler.start();
  operation();
  const end = getHeapStatistics().used_heap_size;
  const collected = profiler
    .stop()
    .statistics.map((gc) => gc.beforeGC.heapStatistics.usedHeapSize - gc.afterGC.heapStatistics.usedHeapSize);
  return collected.reduce((sum, bytes) => sum + bytes, end - start);
}

const repeatToLength = (unit: string, charCount: number) => unit.repeat(Math.ceil(charCount / unit.length));

const WORST_CASES: Record<string, (charCount: number) => RevisionPair> = {
  "Unrelated texts": (charCount) => ({ before: generateProse(charCount, 1), after: generateProse(charCount, 2) }),
  "One line repeated": (charCount) => ({
    before: repeatToLength("- [ ] Pay 12 to [[Ana]] today\n", charCount),
    after: repeatToLength("- [x] Pay 21 to Ana\n", charCount),
  }),
  "Three words in random order": (charCount) => ({
    before: generateProse(charCount, 3, 3),
    after: generateProse(charCount, 4, 3),
  }),
};

/** Selects the passage immediately, and returns the operation to measure: the diff and the checks. */
function createReviewOperation({ before, after }: RevisionPair): () => unknown {
  const { passage } = selectPassage(before, 0, before.length);
  // The checks remember a passage that they have parsed, so each round gets a copy.
  return () => runChecks(REWRITE_CHECKS, { passage: { ...passage }, changes: diffWords(passage.text, after) });
}

/** Compares everything between a finished reply and its findings with the baseline's diff. */
async function measureWholeReview(
  label: string,
  { before, after }: RevisionPair,
  target?: { atLeast: number },
): Promise<void> {
  const request = createRunRequest({ skill: null, passage: selectPassage(before, 0, before.length).passage });
  const reply = {
    status: "finished",
    text: after,
    reasoning: "",
    usage: null,
    problem: null,
    outputLimit: 0,
    warnings: [],
    calls: [],
  } as const;
  const baselineMs = await measureMedianMs(() => computeBaselineDiff(segmentWords(before), segmentWords(after)), 3);
  const actualMs = await measureMedianMs(() => {
    const passage = { ...request.passage };
    const { text } = REWRITE_HANDLER.parseReply({ ...request, passage }, reply);
    runChecks(REWRITE_CHECKS, { passage, changes: diffWords(passage.text, text) });
  }, 15);
  const detail = `${formatMs(actualMs)} against ${formatMs(baselineMs)}`;
  reportMeasurement(`  ${label}, times faster`, baselineMs / actualMs, detail, target);
}

async function readJsonLines<Row>(path: string): Promise<Row[]> {
  return (await readFile(path, "utf8"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Row);
}

/** Counts the findings on edits by people that keep the meaning. */
async function measureFalseAlarms(directory: string): Promise<void> {
  const report = (name: string, pairs: readonly RevisionPair[], expectedChanges: readonly ExpectedChange[]) => {
    const flagged = pairs.filter(({ before, after }) => {
      const { passage } = selectPassage(before, 0, before.length);
      return runChecks(REWRITE_CHECKS, { passage, changes: diffWords(before, after), expectedChanges }).length > 0;
    });
    reportMeasurement(
      `${name} with a finding, percent`,
      (100 * flagged.length) / pairs.length,
      `${flagged.length} of ${pairs.length}`,
    );
  };
  const edits = await readJsonLines<RevisionPair & { faithful: boolean }>(join(directory, "meaning.jsonl"));
  report(
    "Faithful rewordings",
    edits.filter(({ faithful }) => faithful),
    ["wording"],
  );
  for (const name of ["cweb", "jfleg"]) {
    const rows = await readJsonLines<{ text: string; references: string[] }>(join(directory, `${name}.jsonl`));
    const pairs = rows.flatMap(({ text, references }) => references.map((after) => ({ before: text, after })));
    report(
      `Corrections in ${name}`,
      pairs.filter(({ before, after }) => before !== after),
      [],
    );
  }
}

export async function runBenchmark([dataDirectory]: string[]): Promise<void> {
  if (dataDirectory) {
    const revisions = await readJsonLines<RevisionPair>(join(dataDirectory, "revisions.jsonl"));
    await compareWithBaseline(`${revisions.length} real revisions`, revisions, 3);
    await measureFalseAlarms(join(dataDirectory, "prose"));
  } else {
    const notes = Array.from({ length: 200 }, (_, seed) => generateProse(500 + seed * 40, seed));
    await compareWithBaseline(
      "200 generated revisions",
      notes.map((before) => ({ before, after: generateRevision(before) })),
      3,
    );
  }
  const note = generateProse(100_000, 5);
  await compareWithBaseline(
    "A revised note of 100,000 characters",
    [{ before: note, after: generateRevision(note) }],
    50,
  );
  const after = generateRevision(note);
  await measureWholeReview("with clean-up and checks", { before: note, after }, { atLeast: 25 });
  await measureWholeReview("the same with apostrophes to restore", {
    before: note.replaceAll("ta,", "ta’s,"),
    after: after.replaceAll("ta,", "ta's,"),
  });

  for (const [name, createRevision] of Object.entries(WORST_CASES)) {
    const [small, large] = [
      createReviewOperation(createRevision(20_000)),
      createReviewOperation(createRevision(200_000)),
    ];
    large();
    const [smallMs, largeMs] = [await measureMedianMs(small, 9), await measureMedianMs(large, 5)];
    reportMeasurement(
      `${name}, diff and check, time for 10 times the size`,
      largeMs / smallMs,
      `${formatMs(largeMs)} against ${formatMs(smallMs)}`,
      {
        atMost: 15,
      },
    );
    const [smallBytes, largeBytes] = [measureAllocatedBytes(small), measureAllocatedBytes(large)];
    const megabytes = [largeBytes, smallBytes].map((bytes) => `${(bytes / 1e6).toFixed(1)} MB`).join(" against ");
    reportMeasurement("  memory allocated", largeBytes / smallBytes, megabytes, { atMost: 15 });
  }
}
