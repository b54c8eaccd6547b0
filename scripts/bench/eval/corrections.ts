/** Runs `proofread` on sentences of CWEB and JFLEG, and compares its results with their authors' corrections. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ModelTarget } from "../../../src/core/generation/target.ts";
import { reportMeasurement } from "../measure.ts";
import { createCaseRequest, runProduct } from "./attempts.ts";
import { createCase } from "./case.ts";
import { computeGleu, tokenizeSentence } from "./gleu.ts";

interface CorpusRow {
  readonly text: string;
  readonly references: readonly string[];
}

interface JflegRow extends CorpusRow {
  readonly tokens: string;
  readonly reference_tokens: readonly string[];
}

/** JFLEG's own figure for the unchanged sentences of its dev set. */
const PUBLISHED_UNCHANGED_GLEU = 38.2;

export async function readProseRows<Row>(dataDirectory: string, name: string): Promise<Row[]> {
  const lines = (await readFile(join(dataDirectory, "prose", `${name}.jsonl`), "utf8")).trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Row);
}

const scoreJfleg = (results: readonly { row: JflegRow; text: string }[]) =>
  computeGleu(
    results.map(({ row, text }) => ({
      source: row.tokens.split(" "),
      // The tokenizer only approximates the corpus's, so an unchanged sentence keeps the corpus's tokens.
      hypothesis: text === row.text ? row.tokens.split(" ") : tokenizeSentence(text),
      references: row.reference_tokens.map((tokens) => tokens.split(" ")),
    })),
  );

const leaveUnchanged = (row: JflegRow) => ({ row, text: row.text });

/** Takes `count` clean and `count` faulty rows of CWEB, and half as many of JFLEG. Odd rows are held out. */
export async function scoreCorrections(
  target: ModelTarget,
  dataDirectory: string,
  { count, isHeldOut, show }: { count: number; isHeldOut: boolean; show: boolean },
): Promise<void> {
  async function proofreadSample<Row extends CorpusRow>(rows: readonly Row[], sampleSize: number) {
    const candidates = rows.filter((_, index) => index % 2 === Number(isHeldOut));
    const results: { row: Row; text: string }[] = [];
    // The stride is coprime with the counts, and spreads a sample over the corpus's sources.
    for (let index = 0; index < Math.min(sampleSize, candidates.length); index++) {
      const row = candidates[(index * 37) % candidates.length];
      const request = row && (await createCaseRequest(createCase("proofread", row.text)));
      if (!row || !request) continue;
      const { finished, text } = await runProduct(request, target);
      results.push({ row, text: finished ? text : row.text });
      if (show)
        console.log(`  ${JSON.stringify(row.text)} -> ${text === row.text ? "unchanged" : JSON.stringify(text)}`);
    }
    return results;
  }

  const jfleg = await readProseRows<JflegRow>(dataDirectory, "jfleg");
  const deviation = Math.abs(scoreJfleg(jfleg.map(leaveUnchanged)) - PUBLISHED_UNCHANGED_GLEU);
  reportMeasurement("GLEU of unchanged JFLEG, distance from the published score", deviation, "", { atMost: 0.3 });

  const cweb = await readProseRows<CorpusRow & { kind: string }>(dataDirectory, "cweb");
  const clean = await proofreadSample(
    cweb.filter(({ kind }) => kind !== "error"),
    count,
  );
  const changedCount = clean.filter(({ row, text }) => text !== row.text).length;
  reportMeasurement("Clean CWEB sentences changed", changedCount / clean.length, `${changedCount} of ${clean.length}`, {
    atMost: 0.2,
  });
  const faulty = await proofreadSample(
    cweb.filter(({ kind }) => kind === "error"),
    count,
  );
  const exactCount = faulty.filter(({ row, text }) => row.references.includes(text)).length;
  reportMeasurement(
    "Faulty CWEB sentences equal to a reference",
    exactCount / faulty.length,
    `${exactCount} of ${faulty.length}`,
    { atLeast: 0.15 },
  );

  const learner = await proofreadSample(jfleg, count / 2);
  const unchangedGleu = scoreJfleg(learner.map(({ row }) => leaveUnchanged(row))).toFixed(1);
  reportMeasurement(
    "JFLEG, GLEU",
    scoreJfleg(learner),
    `${learner.length} sentences, which score ${unchangedGleu} unchanged`,
  );
}
